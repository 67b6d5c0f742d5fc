import threading
from concurrent.futures import CancelledError

import pytest

from ifthen.web.queueing import WorkQueue

PATIENCE = 60


class Endless:
    """A job that takes steps until it is told to finish, or is cancelled."""

    def __init__(self):
        self.is_long, self.may_finish, self.has_ended = (threading.Event() for _ in range(3))

    def __call__(self, pause):
        steps = 0
        try:
            while not self.may_finish.wait(0.001):
                pause()
                if (steps := steps + 1) > 20:
                    self.is_long.set()
        finally:
            self.has_ended.set()
        return "finished"


@pytest.mark.parametrize("workers", [1, 2])
def test_long_jobs_take_turns_with_each_other_and_with_short_ones(workers):
    queue, works = WorkQueue(workers=workers, capacity=8), [Endless() for _ in range(3)]
    kept, *abandoned = [queue.submit_in_steps(work) for work in works]
    try:
        assert all(work.is_long.wait(PATIENCE) for work in works)
        assert queue.submit(lambda: "short").result(PATIENCE) == "short"
        assert all(job.cancel() for job in abandoned)
        assert all(work.has_ended.wait(PATIENCE) for work in works[1:])
        assert not works[0].has_ended.is_set()
    finally:
        for work in works:
            work.may_finish.set()
    assert kept.result(PATIENCE) == "finished"
    with pytest.raises(CancelledError):
        abandoned[0].result()
    queue.close()


@pytest.mark.parametrize("is_known", [False, True])
def test_long_jobs_leave_a_worker_free_however_slow_their_steps(is_known):
    queue, is_stuck, gate = WorkQueue(workers=2, capacity=8), threading.Event(), threading.Event()
    together = threading.Barrier(2)

    def work(pause):
        if not is_known:
            for _ in range(8):
                pause()
            together.wait(PATIENCE)
            pause()
        is_stuck.set()
        return gate.wait(PATIENCE)

    jobs = [queue.submit_in_steps(work, is_long=is_known) for _ in range(2)]
    assert is_stuck.wait(PATIENCE)
    assert queue.submit(gate.is_set).result(PATIENCE) is False
    gate.set()
    queue.close()
    assert [job.result() for job in jobs] == [True, True]
