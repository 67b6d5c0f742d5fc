import json

import pandas as pd
import pytest

import ifthen
from ifthen import InputError, ModelError, Triple

FIRED = "Sara was fired by John."
SLOPE = "Kelly slid down the slope."


def documents(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_person_asked_about_is_person_x(compact, readings):
    inference = compact.infer(FIRED, about="John", relations="xReact", k=1)
    assert inference.people == {"PersonX": "John", "PersonY": "Sara"}
    assert readings[0] == inference.event == "PersonY was fired by PersonX"


def test_the_model_reads_the_context_first(compact, readings):
    inference = compact.infer("She grabbed a tree.", context=SLOPE, relations="xReact", k=1)
    assert readings[0] == "PersonX slid down the slope\nPersonX grabbed a tree"
    assert inference.event == "PersonX grabbed a tree"


def test_a_score_follows_the_view(compact):
    score = compact.score(FIRED, "xIntent", "to thank Sara", about="John", context=["It rained."])
    asked = Triple("It rained\nPersonY was fired by PersonX", "xIntent", "to thank PersonY")
    assert score.log_prob == pytest.approx(compact.model.score([asked])[0], abs=1e-3)
    assert score.to_dict()["text"] == FIRED


def test_each_text_may_have_its_own_view(compact):
    about, contexts = pd.Series(["John", None, " "]), [None, float("nan"), ["It rained."]]
    many = compact.infer_many([FIRED] * 3, about=about, contexts=contexts, k=1)
    scores = compact.score_many(
        [Triple(FIRED, "xReact", "sad")] * 3, about=about, contexts=contexts
    )
    for results in (many, scores):
        assert [result.binding.reading for result in results] == [
            "PersonY was fired by PersonX",
            "PersonX was fired by PersonY",
            "It rained\nPersonX was fired by PersonY",
        ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"about": "Zed"}, "Row 1: .*Sara, John"),
        ({"about": ""}, "person to ask about is empty"),
        ({"about": 3}, "must hold text"),
        ({"about": ["John"]}, "ends before row 2"),
        ({"about": ["John"] * 3}, "more values than there are texts"),
        ({"about": "John", "people": "Sara"}, "only one"),
        ({"context": ["a" * 6_000] * 2}, "12,000 characters, and the limit is 10,000"),
        ({"context": [["One."], ["Two."]]}, "use contexts"),
        ({"context": "One.", "contexts": ["One.", "Two."]}, "either"),
    ],
)
def test_bad_input_names_its_cause(compact, options, cause):
    with pytest.raises(InputError, match=cause):
        list(compact.infer_many([FIRED, FIRED], **options))


def test_a_long_context_loses_its_oldest_part(compact):
    (warning,) = compact.infer(FIRED, context=["It rained all day."] * 400, k=1).warnings
    assert warning.startswith("The context is longer") and "oldest" in warning


@pytest.mark.parametrize("options", [{"about": "John"}, {"context": SLOPE}])
def test_a_model_that_cannot_follow_a_view_says_so(small_world, options):
    for call in (
        lambda: small_world.infer(FIRED, **options),
        lambda: small_world.infer_many([], **options),
        lambda: small_world.score(FIRED, "xReact", "sad", **options),
        lambda: small_world.chain(FIRED, **options),
    ):
        with pytest.raises(ModelError, match="cannot use `about=` or `context=`"):
            call()


def test_the_commands_take_a_view(cli, compact, toy_model):
    view = ["--about", "John", "--context", "It rained.", "--context", SLOPE, "--model", toy_model]
    inferred = json.loads(cli("infer", FIRED, *view, "--json").stdout)
    assert inferred == compact.infer(FIRED, about="John", context=["It rained.", SLOPE]).to_dict()
    assert "How does John feel?" in cli("infer", FIRED, *view).stdout
    (scored,) = json.loads(cli("score", FIRED, "xReact", "sad", *view, "--json").stdout)
    assert scored["event"] == inferred["event"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize("command", ["infer", "score"])
def test_a_file_gives_each_row_its_view(cli, compact, toy_model, tmp_path, command, suffix):
    rows = {"Who": ["John", None, "Zed"], "before": [[], ["It rained.", SLOPE], []]}
    table = pd.DataFrame({"text": FIRED, "relation": "xReact", "tail": "sad", **rows})
    path = tmp_path / f"in.{suffix}"
    if suffix == "jsonl":
        table.to_json(path, orient="records", lines=True)
    else:
        getattr(table, f"to_{suffix}")(path, index=False)
    run = [command, "--input", path, "--model", toy_model]
    finished = cli(*run, "--about-column", "who", "--context-column", "before")
    john, sara, nobody = documents(finished.stdout)
    assert finished.code == 3 and "Sara, John" in nobody["error"]
    assert john["event"] == "PersonY was fired by PersonX"
    if command == "score":
        alone = compact.score(FIRED, "xReact", "sad", context=["It rained.", SLOPE])
        assert sara["log_prob"] == pytest.approx(alone.log_prob, abs=1e-3)
    else:
        assert sara["people"]["PersonZ"] == "Kelly"
    assert {row["event"] for row in documents(cli(*run).stdout)} == {sara["event"]}


def test_a_files_wrong_options_are_refused_before_any_row(cli, small_world, toy_model, tmp_path):
    (tmp_path / "in.csv").write_text(f"text,who\n{FIRED},John\n")
    for model, options, cause in (
        (toy_model, ["--about-column", "whom"], "Closest match: 'who'"),
        (toy_model, ["--about-column", "who", "--about", "Sara"], "--about or --about-column"),
        (small_world.model.folder, ["--context-column", "who"], "cannot use --about or --context"),
    ):
        finished = cli("infer", "--input", tmp_path / "in.csv", "--model", model, *options)
        assert (finished.code, finished.stdout) == (2, "") and cause in finished.stderr


@pytest.mark.parametrize("about", ["Mark", "will", "the", "got"])
def test_a_word_of_the_text_is_not_enough_to_be_asked_about(compact, about):
    with pytest.raises(InputError, match="people found are: Tom"):
        compact.infer("Tom got a good mark, and will pass the test.", about=about)


def test_labelled_turns_in_the_text_are_read_as_in_the_context(compact, readings):
    first, second = "Ana: I got the job!", "Ben: I was rejected."
    compact.infer(f"{first}\n{second}", relations="xReact", k=1)
    compact.infer(second, context=first, relations="xReact", k=1)
    assert set(readings) == {"PersonY: PersonY got the job!\nPersonX: PersonX was rejected"}


def test_a_long_passage_loses_its_start_when_choosing(compact):
    passage = "The town lies by a river. " * 100 + "Tom won the lottery."
    decision = compact.choose(passage, "How does Tom feel?", ["sad", "thrilled"])
    assert decision.options[0].reasons[0].event.endswith("PersonX won the lottery")
    assert decision.person == "Tom"


def test_a_question_may_ask_about_the_listener(compact):
    decision = compact.choose("Get out!", "How does the listener feel?", ["angry", "rejected"])
    assert decision.options[0].reasons[0].event == "PersonY to PersonX: Get out!"


def test_scoring_inferences_from_another_view_warns(compact, tmp_path):
    texts, inferred, scores = (tmp_path / name for name in ("in.txt", "tails.csv", "out.csv"))
    texts.write_text(FIRED)
    ifthen.infer_file(compact, texts, inferred, about="John", relations="xReact", k=1)
    assert ifthen.score_file(compact, inferred, scores).warned == 1
    assert ifthen.score_file(compact, inferred, scores, about="John").warned == 0


@pytest.mark.parametrize("about", ["everyone", "the family of five", "the dog"])
def test_a_group_or_an_animal_may_be_asked_about(compact, about):
    assert "PersonX" in compact.infer(f"Tom sent {about} home.", about=about, k=1).people
