"""What the routes work with: a model, perhaps a graph, and the queue in front of both."""

import asyncio
import contextlib
import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from ifthen.graph.database import MissingGraphError
from ifthen.graph.store import Graph
from ifthen.models.protocol import Model
from ifthen.reasoning.evidence import MeaningSearch
from ifthen.reasoning.reasoner import Reasoner
from ifthen.web.failures import RefusedError
from ifthen.web.queueing import Result, WorkQueue

_SECONDS_TO_WAIT_FOR_VECTORS = 3


class Backend:
    """Shared by all requests, for as long as the server runs."""

    def __init__(self, reasoner: Reasoner, graph: Graph | None, queue: WorkQueue) -> None:
        self.reasoner, self.queue = reasoner, queue
        self._graph = graph
        self._meaning = _MeaningIndex(graph, reasoner.model) if graph else None

    @property
    def has_graph(self) -> bool:
        return self._graph is not None and self._graph.path.exists()

    def graph(self) -> Graph:
        if self._graph is None or not self.has_graph:
            raise _no_graph()
        return self._graph

    async def meaning(self) -> MeaningSearch:
        if self._meaning is None or not self.has_graph:
            raise _no_graph()
        return await self._meaning.when_ready()

    def nearest(self, text: str) -> list[str]:
        """For a worker's thread. While the index is being prepared, there are none."""
        with contextlib.suppress(TimeoutError):
            if self._meaning:
                return self._meaning.search.result(_SECONDS_TO_WAIT_FOR_VECTORS).nearest(text)
        return []

    def close(self) -> None:
        self.queue.close()
        if self._meaning:
            self._meaning.close()


async def reply(request: Request, job: Future[Result]) -> Response:
    """Answer with a job's result as JSON. If the client hangs up first, the job is cancelled."""
    result = asyncio.wrap_future(job)
    hung_up = asyncio.create_task(_until_disconnected(request))
    try:
        either: list[asyncio.Future[Any]] = [result, hung_up]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        return JSONResponse(result.result()) if result.done() else Response(status_code=499)
    finally:
        hung_up.cancel()
        result.cancel()
        job.cancel()


async def _until_disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


def _no_graph() -> RefusedError:
    message = "This server has no graph. Start it with --graph."
    return RefusedError(404, MissingGraphError.code, message)


class _MeaningIndex:
    """Places a graph's events in the background, since a large graph takes a minute at first."""

    def __init__(self, graph: Graph, model: Model) -> None:
        self._share_done = 0.0
        self._closing = threading.Event()
        self._thread = ThreadPoolExecutor(1)
        self.search = self._thread.submit(MeaningSearch, graph, model, report=self._report)

    async def when_ready(self) -> MeaningSearch:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_WAIT_FOR_VECTORS):
                return await asyncio.wrap_future(self.search)
        message = f"Search by meaning is being prepared: {self._share_done:.0%} done."
        raise RefusedError(503, "preparing", message, {"Retry-After": "2"})

    def close(self) -> None:
        self._closing.set()
        self._thread.shutdown()

    def _report(self, done: int, total: int | None) -> None:
        if self._closing.is_set():
            raise CancelledError
        self._share_done = done / (total or 1)
