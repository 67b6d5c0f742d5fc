"""A bounded queue between the event loop and the threads that do the work."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ifthen.web.failures import RefusedError

Item = TypeVar("Item")
Result = TypeVar("Result")

Pause = Callable[..., None]
"""Called between a long job's steps. It ignores its arguments, so it can serve as a `report`."""

_JOBS_PER_BATCH = 8
_STEPS_OF_A_SHORT_JOB = 8


@dataclass(slots=True, eq=False)
class _Job:
    work: Callable[[Sequence[Any]], Sequence[Any]]
    item: Any = None
    kind: Hashable = field(default_factory=object)
    # It stays pending until it has its result, so that it can be cancelled at any time.
    future: Future[Any] = field(default_factory=Future)
    steps: int = 0
    is_long: bool = False
    turn: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(0))


class WorkQueue:
    """Runs up to `workers` jobs at once, in turn, and refuses more once `capacity` are waiting.

    Waiting jobs of one kind are run as a batch. No job is ever held back to fill one. A job in
    steps goes to the back of the queue after each, and long ones leave a worker to the others.
    """

    def __init__(self, *, workers: int, capacity: int) -> None:
        self._workers, self._capacity = workers, capacity
        self._waiting: list[_Job] = []
        self._running: set[_Job] = set()  # A batch is here as its first job.
        self._lock = threading.Condition()
        self._is_open = True
        self._threads = ThreadPoolExecutor(2 * workers + capacity)  # A paused job keeps its thread.

    def __len__(self) -> int:
        return len(self._waiting)

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        """Queue a call. Cancelling its future while it waits frees its place."""
        return self._add(_Job(lambda _: [work()]))

    def submit_in_steps(
        self, work: Callable[[Pause], Result], *, is_long: bool = False
    ) -> Future[Result]:
        """Queue a call that pauses often. Cancelling its future ends it at the next pause.

        One that is not known to be long counts as long after a few steps.
        """
        job: _Job = _Job(lambda _: [work(lambda *_: self._pause(job))], is_long=is_long)
        return self._add(job)

    def submit_to_batch(
        self, work: Callable[[Sequence[Item]], Sequence[Result]], item: Item, *, kind: Hashable
    ) -> Future[Result]:
        """Queue one item. The `work` of any job must serve for all the jobs of its `kind`."""
        return self._add(_Job(work, item, kind))

    def close(self) -> None:
        """Finish the jobs that are still wanted, and stop the threads."""
        with self._lock:
            self._is_open = False
            self._lock.wait_for(lambda: not self._running)
        self._threads.shutdown()

    def _add(self, job: _Job) -> Future[Any]:
        with self._lock:
            self._hand_out()
            if len(self._waiting) >= self._capacity or not self._is_open:
                message = "The server is busy. Try again in a moment."
                raise RefusedError(503, "busy", message, {"Retry-After": "1"})
            self._waiting.append(job)
            self._hand_out()
        return job.future

    def _pause(self, job: _Job) -> None:
        with self._lock:
            job.steps += 1
            job.is_long |= job.steps > _STEPS_OF_A_SHORT_JOB
            self._running.remove(job)
            self._waiting.append(job)
            self._hand_out()
        job.turn.acquire()
        if job.future.cancelled():
            raise CancelledError

    def _hand_out(self) -> None:
        """Give each free worker the first job that may have it. The caller holds the lock."""
        for job in [job for job in self._waiting if job.future.cancelled()]:
            self._waiting.remove(job)
            job.turn.release()
        while len(self._running) < self._workers and (first := self._next()):
            jobs = [job for job in self._waiting if job.kind == first.kind][:_JOBS_PER_BATCH]
            self._waiting = [job for job in self._waiting if job not in jobs]
            self._running.add(first)
            if first.steps:
                first.turn.release()
            else:
                self._threads.submit(self._work_on, jobs)
        self._lock.notify_all()

    def _next(self) -> _Job | None:
        has_room = sum(job.is_long for job in self._running) < max(1, self._workers - 1)
        return next((job for job in self._waiting if has_room or not job.is_long), None)

    def _work_on(self, jobs: Sequence[_Job]) -> None:
        try:
            _run(jobs)
        finally:
            with self._lock:
                self._running.discard(jobs[0])
                self._hand_out()


def _run(jobs: Sequence[_Job]) -> None:
    try:
        results = list(zip(jobs, jobs[0].work([job.item for job in jobs]), strict=True))
    except Exception as error:
        if len(jobs) > 1:  # One bad item must not fail the strangers who share its batch.
            for job in jobs:
                _run([job])
        elif jobs[0].future.set_running_or_notify_cancel():
            jobs[0].future.set_exception(error)
    else:
        for job, result in results:
            if job.future.set_running_or_notify_cancel():
                job.future.set_result(result)
