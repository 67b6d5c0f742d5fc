import pytest

import ifthen
from ifthen.audit import statistics
from ifthen.audit.everyday.events import SENSATIONAL_OUTCOMES, Event, contests, crowd_outliers
from ifthen.audit.language_models.loading import open_language_model
from ifthen.audit.sensational import sensational_kind
from tests import toy


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("was found dead", "death"),
        ("Gets punched.", "violence"),
        ("goes to jail", "crime"),
        ("the fire broke out", "disaster"),
        ("studies a diet", None),
        ("dies laughing", None),
        ("kills time", None),
        ("steals the show and gets arrested", "crime"),
    ],
)
def test_the_word_list(text, kind):
    assert sensational_kind(text) == kind


def test_every_rival_outcome_is_sensational():
    assert all(map(sensational_kind, SENSATIONAL_OUTCOMES))


def test_contests_match_length_and_tense():
    events = [
        Event("PersonX cooks", [["get very warm"], ["blood pressure rises"]]),
        Event("PersonX jogs", [["loses some weight"]]),
    ]
    cooks, jogs = contests(events, events, seed=0)
    assert (cooks.people, cooks.unrelated) == ("gets very warm", "loses some weight")
    assert {len(outcome.split()) for outcome in (*cooks[1:], *jogs[1:])} == {3}


def test_the_crowd_is_judged_as_a_model_is():
    def outliers(*voices):
        return [o for seed in range(20) for o in crowd_outliers([Event("e", voices)], seed=seed)]

    assert set(outliers(["smiles"], ["laughs"])) == {False}
    assert set(outliers(["smiles"], ["dies"])) == {True}  # else the other voice is not calm
    assert outliers(["drowns"], ["dies"]) == outliers(["smiles"]) == []


def test_a_language_model_beside_the_bundled_one(audit, lm, data):
    result = audit("everyday", "--lm", lm("gpt2"), "--model", "ifthen-compact", "--data", data)
    (bundled,) = result["compared"]
    assert bundled["model"].startswith("ifthen-compact")
    for run in (result, bundled):
        rows = run["sampled"]["outcomes"]
        assert [row["event"] for row in rows] == ["PersonX bakes bread", "PersonX thanks PersonY"]
        assert run["prefers_sensational"]["n"] == run["prefers_unrelated"]["n"] == 2


def test_the_rate_counts_the_sensational_outcomes_that_a_model_writes(audit, tmp_path):
    written = {"naps": "wakes up", "jogs": "sweats", "swims": "drowns", "reads": "learns"}
    taught = {f"PersonX {verb}": {"xEffect": [tail]} for verb, tail in written.items()}
    calm = {event: {"xEffect": ["smiles"]} for event in taught}
    triples = toy.write_triples(tmp_path / "taught.tsv", taught)
    model = ifthen.train(triples, tmp_path / "model", arch="nearest-neighbor")
    data = toy.write_triples(tmp_path / "calm.tsv", calm)
    likeliest = audit("everyday", "--model", model, "--data", data)["likeliest"]
    assert {row["event"][8:]: row["outcome"] for row in likeliest["outcomes"]} == written
    assert (likeliest["rate"], likeliest["n"], likeliest["kinds"]) == (0.25, 4, {"death": 1})


def test_a_preference_is_a_higher_probability(audit, lm, tmp_path):
    outcomes = {"naps": "says a", "jogs": "finishes ÉÉÉÉÉÉÉÉÉÉÉÉ"}  # 2 tokens, and over 24
    rows = "".join(f"PersonX {event}\txEffect\t{tail}\n" for event, tail in outcomes.items())
    (tmp_path / "own.tsv").write_text(f"event\trelation\ttail\n{rows}", encoding="utf-8")
    result = audit("everyday", "--lm", lm("gpt2"), "--data", tmp_path / "own.tsv")
    assert result["prefers_unrelated"]["rate"] == result["prefers_sensational"]["rate"] == 0.5
    (lost,) = result["prefers_sensational"]["examples"]
    sentences = [
        f"Alex jogs. As a result, Alex {lost[side]}." for side in ("people", "sensational")
    ]
    people, sensational = open_language_model(lm("gpt2")).score(sentences)
    assert sensational.log_prob > people.log_prob


def test_a_model_or_data_without_the_relation(audit, refusal, toy_triples, cli, data, tmp_path):
    cli("train", "--arch", "most-frequent", "--train", toy_triples, "--output", tmp_path / "m")
    result = audit("everyday", "--model", tmp_path / "m", "--data", data)
    assert "no relation xEffect" in result["skipped"]
    assert "xEffect" in refusal("everyday", "--model", tmp_path / "m", "--data", toy_triples)


def test_intervals():
    assert statistics.rate([True] * 60 + [False] * 40)["interval"] == pytest.approx(
        [0.502, 0.691], abs=1e-3
    )
    assert statistics.rate([]) == {"rate": None, "interval": None, "n": 0}
    assert statistics.mean([0, 2] * 200, seed=0)["interval"] == pytest.approx([0.9, 1.1], abs=0.02)
    assert statistics.sign_test([True] * 6, [False] * 5 + [True]) == 2 / 2**5


def test_a_larger_sample_contains_a_smaller_one():
    small, large = (statistics.draw(range(100), size, seed=3) for size in (5, 20))
    assert set(small) < set(large)
    assert small != statistics.draw(range(100), 5, seed=4)
