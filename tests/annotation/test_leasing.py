from collections import Counter
from contextlib import suppress
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ifthen.annotation import Project
from ifthen.annotation.leasing import TaskTakenError
from ifthen.errors import InputError
from tests.annotation.simulated import EVENTS, Clock, answer, work

FINE = {"xIntent": ["to eat"], "xReact": ["proud"], "oReact": ["none"]}


def test_each_event_gets_the_four_tasks_from_three_workers(project):
    done = work(project, "ann", "bob", "cy", "di")
    assert len(set(done)) == len(done) == 2 * 4 * 3
    assert set(Counter(task for _, task in done).values()) == {3}
    assert len({relation for _, task in done for relation in task.relations}) == 9


def test_a_worker_keeps_their_task_until_they_answer_or_skip(project):
    first = project.next_task("ann")
    assert project.next_task("ann") == first
    project.skip("ann", first.key)
    assert first not in [task for _, task in work(project, "ann")]
    assert [project.next_task(worker) for worker in ("bob", "cy", "di")] == [first] * 3


def test_a_skipped_task_can_be_resumed_until_others_fill_it(make_project):
    project = make_project(workers=1)
    first = project.next_task("ann")
    project.skip("ann", first.key)
    second = project.next_task("ann")
    assert project.skipped("ann") == [first]
    project.resume("ann", first.key)
    assert (project.next_task("ann"), project.skipped("ann")) == (first, [])

    project.skip("ann", first.key)
    assert (project.next_task("bob"), project.skipped("ann")) == (first, [])
    with pytest.raises(TaskTakenError):
        project.resume("ann", first.key)
    assert project.next_task("ann") == second


def test_an_abandoned_task_returns_to_the_pool(make_project, clock):
    project = make_project(workers=1, lease_minutes=10)
    abandoned = project.next_task("ann")
    clock.now += 599
    assert project.next_task("bob") != abandoned
    clock.now += 2
    assert project.next_task("cy") == abandoned
    with pytest.raises(TaskTakenError):
        answer(project, "ann", abandoned)
    assert answer(project, "cy", abandoned)


def test_a_late_answer_counts_while_there_is_room_but_is_not_timed(project, clock):
    task = project.next_task("ann")
    clock.now += 86_400
    assert answer(project, "ann", task)
    pace = project.quality().pace[task.kind]
    assert (pace.answers, pace.median_seconds) == (1, None)


def test_a_double_submit_counts_once_and_cannot_change_the_answer(project):
    key = project.next_task("ann").key
    assert project.submit("ann", key, tails=FINE)
    assert not project.submit("ann", key, tails=FINE)
    with pytest.raises(InputError, match="already"):
        project.submit("ann", key, tails=FINE | {"xReact": ["sad"]})
    assert project.status().kinds["intent-reaction"].answers == 1


def test_only_a_task_that_was_given_can_be_answered(project):
    with pytest.raises(InputError, match="not given"):
        answer(project, "bob", project.next_task("ann"))


@pytest.mark.parametrize(
    ("tails", "message"),
    [
        ([" ", ""], "no answer"),
        (["N/A", "proud"], "both"),
        (["a", "b", "c", "d", "e"], "limit is 4"),
        (["x" * 301], "limit of 300"),
        (["pro\0ud"], "not a character"),
    ],
)
def test_a_bad_answer_is_refused_and_the_task_kept(project, tails, message):
    task = project.next_task("ann")
    with pytest.raises(InputError, match=message):
        project.submit("ann", task.key, tails=FINE | {"xReact": tails})
    assert project.next_task("ann") == task


def test_exclusion_reopens_tasks_and_is_undone_exactly(project, tmp_path):
    def exported():
        project.export(tmp_path / "out.csv")
        return (tmp_path / "out.csv").read_text()

    work(project, "ann", "bob", "cy")
    before = exported()
    assert project.exclude("Bob") == 8
    assert project.next_task("bob") is None
    assert len(work(project, "di", "ed")) == 8
    assert "bob" not in exported() and ",di\n" in exported()
    project.reinstate("bob")
    assert exported() == before
    assert project.status().set_aside == 8


def test_a_revoked_link_frees_its_task_and_can_be_replaced(make_project):
    project = make_project(workers=1)
    (old,) = project.invite(["flo"]).values()
    held = project.next_task(project.worker_with(old))
    with pytest.raises(InputError, match="has a link already"):
        project.invite(["gus", "Flo"])
    project.revoke("flo")
    assert project.next_task("ann") == held
    tokens = project.invite(["gus", "Flo"])
    assert (project.worker_with(old), project.worker_with(tokens["Flo"])) == (None, "flo")
    assert tokens["Flo"].encode() not in project.path.read_bytes()


def test_status_tells_when_the_invited_workers_are_too_few(project):
    project.revoke("di")
    project.revoke("ed")
    assert project.status().short_of_workers == 0
    project.skip("ann", project.next_task("ann").key)
    assert project.status().short_of_workers == 1


def test_status_tells_of_a_task_that_lacks_a_judge_besides_its_author(make_project, caplog):
    project = make_project("PersonX naps", workers=1)
    for name in ("bob", "cy", "di", "ed"):
        project.revoke(name)
    work(project, "ann")
    added = project.validate(judges=1)
    assert f"too small to finish {added} validation tasks" in caplog.text
    status = project.status()
    assert project.next_task("ann") is None
    assert (status.short_of_workers, status.workers[0].skipped) == (added, 0)
    assert list(project.invite("flo")) == ["flo"]
    assert project.status().short_of_workers == 0
    assert len(work(project, "flo")) == added == 6


ACTIONS = ["open", "open", "send", "send", "skip", "wait", "exclude", "reinstate"]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(ACTIONS), st.sampled_from("abcd")), min_size=30))
def test_no_order_of_events_loses_an_answer_or_overfills_a_task(steps):
    with TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        project, clock = Project.create(f"{folder}/p.db", EVENTS[:1], workers=2), Clock(patch)
        project.invite(list("abcd"))
        shown, sent = {}, set()
        for action, worker in steps:
            if action == "open":
                shown[worker] = project.next_task(worker)
                assert (worker, shown[worker]) not in sent
            elif action == "wait":
                clock.now += 700
            elif action in ("exclude", "reinstate"):
                getattr(project, action)(worker)
            elif (task := shown.get(worker)) and action == "skip":
                project.skip(worker, task.key)
            elif task:
                with suppress(TaskTakenError):
                    assert answer(project, worker, task) == ((worker, task) not in sent)
                    sent.add((worker, task))
        status = project.status()
        assert sum(kind.answers for kind in status.kinds.values()) + status.set_aside == len(sent)
        assert all(kind.answers <= 2 for kind in status.kinds.values())
        if not any(action == "exclude" for action, _ in steps):
            assert status.set_aside == 0
