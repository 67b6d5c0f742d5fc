import json
import zipfile

import pytest

from ifthen.datasets.questions import BadRow, Question, read_questions
from ifthen.errors import InputError

RAIN = Question("It rained.", "effect", ("I got wet.", "I got a tan."), 0)
SOCIAL = {"context": "Ana won.", "question": "Why?", "answerA": "a", "answerB": "b", "answerC": "c"}
WON = Question("Ana won.", "Why?", ("a", "b", "c"), 1)


def read(tmp_path, content, name="questions.txt"):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return read_questions(tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        '{"context": "It rained.", "question": "effect", '
        '"choices": ["I got wet.", "I got a tan."], "label": 0}',
        "premise,question,choice1,choice2,label\nIt rained.,effect,I got wet.,I got a tan.,0",
        "Context;Question;Choices;Answer\nIt rained.;effect;I got wet. | I got a tan.;A",
        "text\tquestion\toptions\tanswer\n"
        "It rained.\teffect\t['I got wet.', 'I got a tan.']\ti got wet",
        "context,question,choice1,choice2,choice3,label\n"
        "It rained.,effect,I got wet.,I got a tan.,,0.0",
        "context,question,Option A,Option B,Correct answer\n"
        "It rained.,effect,I got wet.,I got a tan.,(A)",
        "context,question,answerA,answerB,label\nIt rained.,effect,I got wet.,I got a tan.,0",
        'context,question,choices,label\nIt rained.,effect,"I got wet.\nI got a tan.",0',
        'context,question,choices,label\nIt rained.,effect,"[I got wet., I got a tan.]",0',
        '{"context": "It rained.", "question": "effect", "answerKey": "A", '
        '"choices": {"label": ["A", "B"], "text": ["I got wet.", "I got a tan."]}}',
    ],
)
def test_layouts_give_the_same_question(tmp_path, content):
    assert read(tmp_path, content) == [RAIN]


def test_copa_xml_counts_from_one(tmp_path):
    item = '<item id="7" asks-for="effect" most-plausible-alternative="1">'
    texts = "<p>It rained.</p><a1>I got wet.</a1><a2>I got a tan.</a2>"
    (question,) = read(tmp_path, f"<copa-corpus>{item}{texts}</item></copa-corpus>")
    assert (question.choices, question.label, question.id) == (RAIN.choices, 0, "7")


def test_a_bad_item_in_xml_spares_the_others(tmp_path):
    item = '<item asks-for="{}"><p>It rained.</p><a1>a</a1><a2>b</a2></item>\n'
    bad, good = read(tmp_path, f"<copa>{item.format('colour')}{item.format('cause')}</copa>")
    assert "line 1: An item must ask for" in bad.error and good.question == "cause"


def test_no_choice_is_lost_or_garbled(tmp_path):
    assert read(tmp_path, json.dumps(SOCIAL | {"answerD": "d"}))[0].choices == tuple("abcd")
    (question,) = read(tmp_path, 'context,question,choices\nx,cause,"[""caf\\u00e9"", 2]"')
    assert question.choices == ("café", "2")


def test_social_iqa_in_both_layouts(tmp_path):
    assert read(tmp_path, json.dumps(SOCIAL | {"correct": "B"}), "v14.jsonl") == [WON]
    with zipfile.ZipFile(tmp_path / "release.zip", "w") as archive:
        archive.writestr("__MACOSX/data/._dev.jsonl", "decoy")
        for split, label in (("dev", 2), ("train", 3)):
            archive.writestr(f"data/{split}.jsonl", json.dumps(SOCIAL))
            archive.writestr(f"data/{split}-labels.lst", f"{label}\n")
        archive.extractall(tmp_path / "unpacked")
    for source in ("release.zip", "unpacked", "unpacked/data/dev.jsonl"):
        assert read_questions(tmp_path / source) == [WON]
    assert read_questions(tmp_path / "release.zip", split="train")[0].label == 2
    with pytest.raises(InputError, match="splits are: dev, train"):
        read_questions(tmp_path / "release.zip", split="test")


def test_labels_that_do_not_line_up_are_refused(tmp_path):
    (tmp_path / "dev-labels.lst").write_text("1\n2\n")
    with pytest.raises(InputError, match="1 questions, but the list of labels beside it has 2"):
        read(tmp_path, json.dumps(SOCIAL), "dev.jsonl")


@pytest.mark.parametrize(("given", "read_as"), [("12", [0, 1]), ("01", [0, 1]), ("11", [1, 1])])
def test_labels_count_from_one_only_where_they_must(tmp_path, given, read_as):
    rows = "".join(f"It rained.,effect,a|b,{label}\n" for label in given)
    questions = read(tmp_path, f"context,question,choices,label\n{rows}")
    assert [question.label for question in questions] == read_as


def test_a_bad_row_names_its_line_and_spares_the_others(tmp_path):
    bad, good = read(tmp_path, "context,question,choices,label\nx,cause,a|b,7\ny,cause,a|b,\n")
    assert isinstance(bad, BadRow) and "line 2: The label '7'" in bad.error
    assert good == Question("y", "cause", ("a", "b"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("context,question,label\na,b,0\n", "needs a column 'choices'"),
        ("context,choices\na,b|c\n", "no column 'question'"),
        ("context,question,choices\n", "holds no questions"),
    ],
)
def test_an_unusable_file_names_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)


def test_the_public_layouts_agree(shared):
    folder = shared / "data/socialiqa"
    first = read_questions(folder / "socialiqa-train-dev.zip")
    assert len(first) == 1954 and first == read_questions(folder / "socialIQa_v1.4_dev.jsonl")


def test_labels_that_may_count_from_either_get_a_warning_and_an_option(tmp_path, caplog):
    path = tmp_path / "q.csv"
    path.write_text("context,question,choices,label\nA.,cause,a|b|c,1\nB.,cause,a|b|c,2\n")
    assert [question.label for question in read_questions(path, first_label=1)] == [0, 1]
    assert not caplog.text
    assert [question.label for question in read_questions(path)] == [1, 2]
    assert "`first_label=`" in caplog.text
