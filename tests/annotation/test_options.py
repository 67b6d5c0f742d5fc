import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifthen import Graph
from ifthen.annotation import draw_sample
from ifthen.annotation.options import as_option
from ifthen.evaluation import Predictions
from ifthen.knowledge import Triple
from ifthen.text.tails import clean_tail
from tests.annotation.simulated import work

WRITTEN = ["to post it on X", "give her flowers", "Nan", "he wants to visit Turkey"]


@pytest.mark.parametrize(
    ("tail", "option"),
    [
        *((tail, tail) for tail in (*WRITTEN, "gen Z", "US visa", "I win", "up at 6 a.m.")),
        ("To  thank person y's mum.", "to thank PersonY's mum"),
        ("GO HOME!", "go home"),
        ("Call IT", "call IT"),
        ("Leave The US", "leave the US"),
        ("Call Bill", "call Bill"),
        ("...", "..."),
    ],
)
def test_judges_see_a_tail_without_its_authors_habits(tail, option):
    assert as_option(tail) == option


@given(st.lists(st.sampled_from("x Y z he She her his is wants to feels dont Nan $5".split())))
def test_no_word_is_added_dropped_or_changed(words):
    assert as_option(" ".join(words)).lower().split() == [word.lower() for word in words]


@pytest.fixture
def written(make_project):
    project = make_project("PersonX naps", workers=1)
    while task := project.next_task("ann"):
        tails = {name: WRITTEN if name == "xWant" else ["N/A"] for name in task.relations}
        project.submit("ann", task.key, tails=tails)
    return project


def test_tails_reach_the_judges_and_the_graph_as_they_were_written(written, tmp_path):
    written.validate(judges=1)
    assert not work(written, "ann")
    ((_, task),) = work(written, "bob")
    assert sorted(task.options) == sorted(WRITTEN)
    assert written.quality().validated_tails == len(WRITTEN)
    written.export(graph := Graph(tmp_path / "graph.db"))
    stored = graph.show("PersonX naps").relations
    assert sorted(tail.text for tail in stored["xWant"]) == sorted(WRITTEN)
    assert [tail.text for tail in stored["xNeed"]] == ["none"]


def test_tails_that_differ_only_in_case_are_judged_once_for_all_systems(make_project):
    project = make_project([])
    gold = draw_sample([Triple("PersonX naps", "xWant", tail) for tail in WRITTEN])
    tails = {pair: ["to post it on x", "wrong"] for pair in gold.references}
    project.compare(gold, [Predictions(name="ours", tails=tails)], judges=1)
    ((_, task),) = work(project, "ann")
    assert sorted(task.options) == sorted([*WRITTEN, "wrong"])
    assert [system.average.value for system in project.results().systems] == [50, 100]


def test_tasks_in_the_earlier_spelling_still_know_their_authors(written, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("ifthen.annotation.options.as_option", lambda t: clean_tail(t, "xWant"))
        patch.setattr("ifthen.annotation.judging.note_own_tasks", lambda *_: None)
        written.validate(judges=1)
    assert not work(written, "ann")
    ((_, task),) = work(written, "bob")
    assert "give their flowers" in task.options
    assert written.quality().validated_tails == len(WRITTEN)
