"""Chunks computed by Dask workers, on this machine or on several."""

import logging
import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from ifthen.batch.mapping import Executor, Function, packed_results
from ifthen.errors import IfThenError, InputError, needs_extra

logger = logging.getLogger(__name__)

MAX_WORKERS = 256
CONNECT_SECONDS = 10
NO_WORKERS_SECONDS = 30
_CHUNKS_PER_THREAD = 3
_POLL_SECONDS = 1
_SILENT = logging.CRITICAL + 1


class ClusterError(IfThenError):
    """A scheduler or its workers that cannot be reached, or that failed."""

    code = "cluster"


@contextmanager
def open_cluster(
    function: Function, *, workers: int | None = None, scheduler: str | None = None
) -> Iterator[Executor]:
    """Start `workers` processes on this machine, or join the `scheduler` at an address.

    The function is pickled with every chunk, so it should name what it needs and load that once.
    """
    if (workers is None) == (scheduler is None):
        raise InputError("Give either `workers=` or `scheduler=`, not both.")
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"`workers=` must be from 1 to {MAX_WORKERS}, not {workers}.")
    with needs_extra("cluster", "Running on several workers"):
        import distributed

    with ExitStack() as stack:
        stack.enter_context(_quiet_dask())
        target = scheduler if workers is None else stack.enter_context(_local_cluster(workers))
        try:
            client = distributed.Client(target, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {scheduler}: {str(error).rstrip('.')}. "
                "Check that it runs, at an address such as tcp://HOST:8786."
            ) from error
        stack.callback(client.close)
        yield _Workers(client, function)


def _local_cluster(workers: int) -> Any:
    from distributed import LocalCluster

    with _children_ignoring_ctrl_c():
        return LocalCluster(
            host="127.0.0.1",
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,  # Dask would pause a worker whose model takes its share of the memory
            silence_logs=_SILENT,
            # Dask serves health checks even with the dashboard off, by default on a fixed port.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        )


@contextmanager
def _children_ignoring_ctrl_c() -> Iterator[None]:
    """A terminal interrupts the workers too, with a traceback each. They are stopped from here."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, previous)
        yield


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs tracebacks for what `_Workers` reports in one line."""
    with ExitStack() as stack:
        for dask_logger in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(dask_logger.setLevel, dask_logger.level)
            dask_logger.setLevel(_SILENT)
        yield


class _Workers:
    """An `Executor` that notices workers coming and going. Dask redoes a lost worker's chunks."""

    def __init__(self, client: Any, function: Function) -> None:
        self._client, self._function = client, function
        self._address = client.scheduler.address
        self._threads: dict[str, int] = {}
        self._looked = self._staffed = time.monotonic()
        self._look()

    def capacity(self) -> int:
        if time.monotonic() - self._looked > _POLL_SECONDS:
            self._look()
        return _CHUNKS_PER_THREAD * max(1, sum(self._threads.values()))

    def submit(self, items: Sequence[Any]) -> Callable[[], list[bytes]]:
        # In one opaque object, for Dask would take a user's text for the name of a task.
        chunk = partial(packed_results, self._function, items)
        with self._connected():
            future = self._client.submit(chunk, key=f"ifthen-{uuid.uuid4().hex}")
        return lambda: self._wait(future)

    def _wait(self, future: Any) -> list[bytes]:
        while True:
            with self._connected():
                try:
                    return list(future.result(timeout=_POLL_SECONDS))
                except TimeoutError as error:
                    if future.status == "error":
                        raise self._failure(error) from error
                except Exception as error:
                    if future.status != "error" or isinstance(error, IfThenError):
                        raise
                    raise self._failure(error) from error
            self._look()
            if not self._threads and self._looked - self._staffed > NO_WORKERS_SECONDS:
                raise ClusterError(
                    f"The scheduler at {self._address} has had no workers for "
                    f"{NO_WORKERS_SECONDS} seconds. Start some with `dask worker`."
                )

    def _look(self) -> None:
        with self._connected():
            threads = self._client.nthreads(callback_timeout=NO_WORKERS_SECONDS)
        for lost in self._threads.keys() - threads.keys():
            logger.warning("Lost the worker at %s. Its unfinished rows will be redone.", lost)
        self._looked = time.monotonic()
        if threads or self._threads:
            self._staffed = self._looked
        self._threads = threads

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except IfThenError:
            raise
        except Exception as error:  # Dask raises many kinds, even bare Exception
            raise ClusterError(
                f"Lost the connection to the scheduler at {self._address}."
            ) from error

    def _failure(self, error: Exception) -> ClusterError:
        from distributed import KilledWorker

        if isinstance(error, KilledWorker):
            return ClusterError("Several workers died on the same rows: they may lack memory.")
        return ClusterError(f"A worker failed with {type(error).__name__}: {error}.")
