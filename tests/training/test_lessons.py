import json
from random import Random

import pytest

import ifthen
from ifthen.training.compact.epochs import draw_epoch
from ifthen.training.compact.lessons import Lesson
from ifthen.training.compact.negatives import Spoiler
from ifthen.training.compact.rewriting import other_views
from ifthen.training.data import load_training_set
from ifthen.training.request import Request

ROW = {
    "context": "Ana was late.\nThe bus had gone.",
    "event": "Bo drove her to work.",
    "about": "Ana",
    "xWant": ["to thank Bo"],
}


def written(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_natural_text_is_learnt_as_infer_will_read_it(tmp_path):
    verdict = {name: ROW[name] for name in ("context", "event", "about")}
    verdict |= {"relation": "xwant", "tail": "to fire Bo", "label": 0}
    request = Request(
        train=(written(tmp_path / "train.jsonl", ROW),),
        verdicts=(written(tmp_path / "verdicts.jsonl", verdict),),
        output=tmp_path / "model",
    )
    data = load_training_set(request, None, needs_dev=False, as_readings=True)
    reading = "PersonX was late\nThe bus had gone\nPersonY drove PersonX to work"
    assert list(data.train) == [ifthen.Triple(reading, "xWant", "to thank PersonY")]
    assert data.verdicts == [(reading, "xWant", "to fire PersonY", False)]


def verdicts_in(folder, content, **options):
    (folder / "verdicts.csv").write_text(content)
    files = {"train": (written(folder / "t.jsonl", ROW),), "verdicts": (folder / "verdicts.csv",)}
    request = Request(output=folder / "model", **files, **options)
    return load_training_set(request, None, needs_dev=False, as_readings=True).verdicts


@pytest.mark.parametrize(
    "content",
    [
        "event,relation,tail,label\nAl ran.,xReact,fit,1.0\nAl ran.,xReact,idle,0.0\n",
        "Sentence;Dimension;Inference;Right\nAl ran.;xReact;fit;Yes\nAl ran.;xReact;idle;FALSE\n",
        "Al ran.\txReact\tfit\t1\nAl ran.\txReact\tidle\t0\n",
        'head,relation,tails,label\nAl ran.,xReact,"[""fit""]",1\nAl ran.,xReact,"[""idle""]",0\n',
    ],
)
def test_verdicts_come_in_the_layouts_of_other_triples(tmp_path, content):
    assert verdicts_in(tmp_path, content) == [
        ("PersonX ran", "xReact", "fit", True),
        ("PersonX ran", "xReact", "idle", False),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("event,relation,tail,label\n", "holds no verdicts"),
        ("event,relation,tail\nAl ran.,xReact,fit\n", "needs a column 'label'"),
        ("event,relation,tail,label\nAl ran.,xReact,fit,\n", "line 2: The label ''"),
    ],
)
def test_a_file_without_verdicts_is_refused(tmp_path, content, message):
    with pytest.raises(ifthen.InputError, match=message):
        verdicts_in(tmp_path, content)


@pytest.mark.parametrize("listed", ["Ana thanked Bo.", "PersonX thanked PersonY"])
def test_an_excluded_text_or_event_gives_no_verdict(tmp_path, listed):
    content = "event,relation,tail,label\nAna thanked Bo.,xReact,glad,1\nAl ran.,xReact,fit,1\n"
    exclude = (written(tmp_path / "listed.jsonl", {"text": listed}),)
    assert [verdict.tail for verdict in verdicts_in(tmp_path, content, exclude=exclude)] == ["fit"]


def test_a_model_that_cannot_use_a_view_says_so(cli, tmp_path):
    data = written(tmp_path / "train.jsonl", ROW)
    finished = cli("train", "--arch", "most-frequent", "--train", data, "--output", tmp_path / "m")
    assert finished.code == 2 and "'about'" in finished.stderr


def test_a_label_that_is_no_verdict_is_refused(cli, toy_triples, toy_bert, tmp_path):
    row = {"event": "PersonX runs", "relation": "xReact", "tail": "fit", "label": 2}
    options = ["--verdicts", written(tmp_path / "v.jsonl", row), "--output", tmp_path / "m"]
    finished = cli(
        "train", "--arch", "compact", "--base", toy_bert, "--train", toy_triples, *options
    )
    assert finished.code == 2 and "line 1: The label '2'" in finished.stderr


def test_verdicts_overturn_what_the_graph_taught(cli, toy_model, toy_triples, tmp_path):
    event = "PersonX runs a marathon"
    rows = [
        {"event": event, "relation": "xReact", "tail": tail, "label": label}
        for tail, label in [("tired", 0), ("proud", 1)]
    ]
    options = ["--verdicts", written(tmp_path / "v.jsonl", *rows), "--epochs", 40, "--threads", 1]
    adapted = tmp_path / "adapted"
    assert (
        cli(
            "train", "--from", toy_model, "--train", toy_triples, "--output", adapted, *options
        ).code
        == 0
    )
    before, after = (ifthen.load(folder, threads=1) for folder in (toy_model, adapted))
    assert [r.infer(event, k=1).relations["xReact"].tails[0].text for r in (before, after)] == [
        "tired",
        "proud",
    ]


@pytest.mark.parametrize(
    "wrong",
    [
        ("xWant", "to study"),  # the wrong side in time
        ("oReact", "sad"),  # the wrong person
        ("xReact", "happy"),  # the opposite
        ("xEffect", "fails the exam"),  # an echo
        ("xEffect", "passes the exam"),
        ("xNeed", "to get a plan"),  # a stock phrase
        ("xReact", "full"),  # another event's tail
    ],
)
def test_each_kind_of_wrong_answer_is_made_up(wrong):
    answers = [("xNeed", "to study"), ("xReact", "sad"), ("xEffect", "cries"), ("xWant", "to cry")]
    lesson = Lesson("PersonX failed the exam", dict.fromkeys(answers, 1))
    other = Lesson("PersonX eats", {("xReact", "full"): 1, ("oReact", "glad"): 1})
    made = Spoiler([lesson, other]).spoil(lesson, other, 20_000, Random(0))
    assert wrong in made and not set(made) & set(answers)


def test_other_views_part_the_variable_from_the_word_order():
    tails = {("xReact", "strict"): 1, ("oWant", "to sue PersonX"): 1}
    mirrored = {("oReact", "strict"): 1, ("xWant", "to sue PersonY"): 1}
    assert other_views("PersonX fires PersonY", tails) == [
        ("PersonY fires PersonX", mirrored),
        ("PersonX is fired by PersonY", mirrored),
        ("PersonY is fired by PersonX", tails),
    ]


def test_a_twins_answers_are_offered_as_wrong_more_often_than_a_strangers():
    lesson = Lesson("PersonX fires PersonY", {("xReact", "firm"): 1})

    def offered(reading):
        rival = Lesson(reading, {("xAttr", "jobless"): 1})
        spoiler = Spoiler([lesson, rival])
        return sum(spoiler.spoil(lesson, rival, 1, Random(n)) == [*rival.tails] for n in range(200))

    assert offered("It was Monday\nPersonY fired PersonX") > 2 * offered("PersonX bakes bread")


@pytest.mark.parametrize(("natural", "is_retold"), [(0, True), (40, False)])
def test_events_are_retold_only_where_natural_text_is_scarce(natural, is_retold):
    readings = [f"PersonX buys {n} eggs" for n in range(30)]
    readings += [f"PersonX sold {n} hens" for n in range(natural)]
    epoch = draw_epoch([Lesson(one, {("xReact", "glad"): 1}) for one in readings], Random(0))
    assert any("bought" in lesson.reading for lesson in epoch) == is_retold


@pytest.mark.parametrize(
    ("reading", "is_padded"), [("It rained\nPersonX ran", True), ("Al ran", False)]
)
def test_contexts_are_lengthened_where_the_data_has_any(reading, is_padded):
    lessons = [Lesson(f"{reading} {n} km", {("xReact", "tired"): 1}) for n in range(200)]
    epoch = draw_epoch(lessons, Random(0))
    assert any(lesson.reading.count("\n") > 2 for lesson in epoch) == is_padded
    assert all(
        lesson.reading.rpartition(" ")[0].rpartition(" ")[0].endswith(reading) for lesson in epoch
    )
