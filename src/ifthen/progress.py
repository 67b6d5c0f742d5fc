"""How long work tells its caller how far it is. The library shows nothing itself."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Report = Callable[[int, int | None], None]
"""Is told the work done so far and, where it is known, the total. What it raises stops the work."""

Progress = Callable[[str], AbstractContextManager[Report]]
"""For work in several stages: opens a `Report` for each, given its description."""


def no_report(done: int, total: int | None) -> None:
    pass


@contextmanager
def no_progress(description: str) -> Iterator[Report]:
    yield no_report
