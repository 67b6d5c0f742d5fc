"""Where a file's rows are reasoned about: here, or on workers that each load the model once."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any

from ifthen.batch.mapping import Executor, InProcess
from ifthen.errors import InputError, ModelError
from ifthen.models.threads import MOST_THREADS, usable_cores
from ifthen.reasoning.reasoner import Reasoner, restore
from ifthen.reasoning.references import ModelReference
from ifthen.version import __version__

Work = Callable[[Reasoner, Sequence[Any]], list[dict[str, Any]]]
"""Gives a document for each item. It is pickled for workers, without the reasoner."""

_loading = threading.Lock()  # a worker may run several chunks at once


def executor_for(
    reasoner: Reasoner,
    work: Work,
    *,
    workers: int | None,
    scheduler: str | None,
    threads: int | None,
) -> AbstractContextManager[Executor]:
    if workers is None and scheduler is None:
        return nullcontext(InProcess(partial(_sparing_good_rows, work, reasoner)))

    from ifthen.batch.cluster import open_cluster

    threads = threads or min(MOST_THREADS, max(1, usable_cores() // workers if workers else 1))
    model = ModelReference.to(reasoner.model, threads)
    return open_cluster(partial(_on_worker, work, model), workers=workers, scheduler=scheduler)


def _on_worker(work: Work, model: ModelReference, items: Sequence[Any]) -> list[dict[str, Any]]:
    if __version__ != model.version:
        raise ModelError(
            f"A worker runs ifthen {__version__}, and this machine {model.version}. "
            "Install the same version everywhere."
        )
    with _loading:
        reasoner = restore(model)
    return _sparing_good_rows(work, reasoner, items)


def _sparing_good_rows(
    work: Work, reasoner: Reasoner, items: Sequence[Any]
) -> list[dict[str, Any]]:
    """Work on a batch. If it is refused, halve it until the rows at fault stand alone."""
    try:
        return work(reasoner, items)
    except InputError as error:
        if len(items) == 1:
            return [{"error": str(error)}]
    halves = items[: len(items) // 2], items[len(items) // 2 :]
    return [result for half in halves for result in _sparing_good_rows(work, reasoner, half)]
