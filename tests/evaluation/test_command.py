import json

import pytest

from ifthen.datasets.triples import read_triples
from ifthen.training.baselines import build_baseline

TRAIN = """\
event,relation,tail
PersonX bakes a pie,xWant,to eat it
PersonX bakes a pie,xAttr,homely
PersonX bakes a pie,xWant,none
PersonX climbs a hill,xWant,to rest
PersonX climbs a hill,xAttr,fit
PersonX swims a mile,xWant,to rest
PersonX swims a mile,xAttr,fit
"""
GOLD = """\
event,xAttr,xWant,split
PersonX bakes a loaf,"[""homely""]","[""to eat it"", ""to sell it""]",dev
PersonX bakes a loaf,[],"[""none""]",dev
PersonX climbs a wall,"[""brave""]","[""to rest""]",dev
PersonX hums,"[""cheerful""]","[""none""]",tst
"""


@pytest.fixture
def write(tmp_path):
    def call(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return call


@pytest.fixture
def model(tmp_path, write):
    def call(kind, train=TRAIN):
        (tmp_path / kind).mkdir()
        build_baseline(kind, read_triples(write("built.csv", train)), tmp_path / kind, name=kind)
        return tmp_path / kind

    return call


@pytest.fixture
def evaluate(cli, write):
    return lambda *options: cli("evaluate", "--gold", write("gold.csv", GOLD), *options)


@pytest.fixture
def scores(evaluate):
    def call(*options):
        finished = evaluate(*options, "--json")
        assert finished.code == 0, finished.stderr
        return json.loads(finished.stdout)

    return call


@pytest.fixture
def one_answer(write):
    row = {"head": "PersonX climbs a wall", "relation": "xWant", "generations": [" to rest"]}
    return write("[red]part.jsonl", json.dumps(row))


def test_a_model_gets_every_measure_by_relation(scores, model):
    result = scores("--model", model("nearest-neighbor"))
    assert (result["pairs"], result["coverage"], result["leaked_events"]) == (5, 1, 0)
    assert result["by_relation"]["xWant"]["hit_at_10"] == 100
    assert result["by_relation"]["xAttr"]["hit_at_10"] == pytest.approx(100 / 3)
    assert result["perplexity"] > 1
    assert "protocol=comet2019" in result["recipe"]


def test_the_bundled_model_is_the_default(scores):
    result = scores()
    assert result["name"].startswith("ifthen-compact@")
    assert (result["pairs"], result["tails"], result["none_rate"]) == (5, 10, 0)


@pytest.mark.parametrize("name", ["saved.jsonl", "saved.csv"])
def test_a_model_scores_the_same_as_its_saved_answers(cli, scores, model, write, tmp_path, name):
    folder, saved = model("nearest-neighbor"), tmp_path / name
    options = ("--column", "event", "-k", 10, "--model", folder)
    assert cli("infer", "--input", write("in.csv", GOLD), "--output", saved, *options).code == 0
    result = scores("--model", folder, "--predictions", saved)
    (from_file,) = result["compared"]
    assert from_file["bleu2"] == result["bleu2"] > 0
    assert from_file["difference"]["bleu2"]["interval"] == [0, 0]


def test_raw_keeps_none(scores, model):
    folder = model("most-frequent")
    plain, raw = scores("--model", folder), scores("--model", folder, "--raw")
    assert plain["none_rate"] == 0 < raw["none_rate"]
    assert plain["recipe"] != raw["recipe"]


def test_protocol_split_and_sample_choose_the_pairs(scores, evaluate, model):
    chosen = ("--model", model("most-frequent"))
    assert scores(*chosen, "--protocol", "sap2019")["pairs"] == 4
    assert scores(*chosen, "--split", "test")["pairs"] == 1
    sample = scores(*chosen, "--sample", 2)
    assert (sample["events"], sample["sampled_from"]) == (2, 3)
    assert "A sample of 2 of 3 events" in evaluate(*chosen, "--sample", 2).stdout


def test_a_graph_is_gold_like_its_file_and_mixed_splits_are_named(
    cli, scores, write, one_answer, tmp_path
):
    graph = tmp_path / "graph.db"
    assert cli("graph", "import", write("source.csv", GOLD), "--graph", graph).code == 0
    call = ("evaluate", "--gold", graph, "--predictions", one_answer, "--json")
    assert "mixes the splits dev, test" in cli(*call).stderr
    chosen = cli(*call, "--split", "dev")
    assert "mixes" not in chosen.stderr
    assert json.loads(chosen.stdout) == scores("--predictions", one_answer, "--split", "dev")


def test_a_model_that_lacks_a_relation_needs_an_explicit_choice(scores, evaluate, model):
    chosen = ("--model", model("most-frequent", TRAIN.replace("xAttr", "xNeed")))
    refused = evaluate(*chosen)
    assert (refused.code, refused.stdout) == (2, "")
    assert "lacks xAttr" in refused.stderr
    assert "It has: xNeed, xWant." in refused.stderr
    assert "relations=xWant " in scores(*chosen, "-r", "xWant")["recipe"]


def test_a_model_knows_its_own_leaks(evaluate, model):
    finished = evaluate("--model", model("nearest-neighbor", TRAIN.replace("a pie", "a loaf")))
    assert "1 of the 3 events scored are in the training data" in finished.stderr


def test_partial_predictions_show_their_coverage_everywhere(scores, evaluate, one_answer):
    result = scores("--predictions", one_answer)
    assert (result["pairs"], result["gold_pairs"], result["coverage"]) == (1, 5, 0.2)
    finished = evaluate("--predictions", one_answer)
    assert "covering only 20.0% of the gold pairs" in finished.stdout
    assert "covers only 1 of the 5 gold pairs" in finished.stderr


def test_training_data_adds_novelty_and_the_baseline(evaluate, one_answer, write):
    shown = evaluate("--predictions", one_answer, "--train", write("train.csv", TRAIN)).stdout
    assert all(word in shown for word in ("novel", "event-blind", "paired bootstrap", "[red]part"))


def test_training_data_of_other_relations_is_refused(evaluate, one_answer, write):
    other = write("train.csv", "event,relation,tail\nPersonX hums,Tool,a kazoo\n")
    finished = evaluate("--predictions", one_answer, "--train", other)
    assert finished.code == 2
    assert "The training data has no tails for xAttr, xWant" in finished.stderr


def test_the_suggested_relations_can_be_pasted_into_a_shell(cli, model, write):
    mine = "event,relation,tail\nPersonX hums,Tool needed,a kazoo\n"
    gold = write("mine.csv", mine + "PersonX hums,Risk,a complaint\n")
    refused = cli("evaluate", "--gold", gold, "--model", model("most-frequent", mine))
    assert "pass --relations 'Tool needed'" in refused.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--protocol", "comet"), "Closest match: 'comet2019'"),
        (("--predictions", "absent.jsonl"), "absent.jsonl"),
        (("--predictions", "absent.jsonl", "--raw"), "needs --model"),
        (("--sample", 0), "--sample"),
        (("-r", "oReact"), "Available: xAttr, xWant"),
    ],
)
def test_a_wrong_call_gets_one_line(evaluate, options, message):
    finished = evaluate("--split", "dev", *options)
    assert (finished.code, finished.stdout, finished.stderr.count("\n")) == (2, "", 1)
    assert message in finished.stderr


def test_the_protocol_keeps_the_published_number_of_dev_pairs(cli, shared, write):
    gold = shared / "data/atomic/v4_atomic_dev.csv"
    event = next(read_triples(gold)).event
    saved = write("one.csv", f'event,relation,tail\n"{event}",xReact,glad\n')
    finished = cli("evaluate", "--gold", gold, "--predictions", saved, "--json")
    assert json.loads(finished.stdout)["gold_pairs"] == 14_855
