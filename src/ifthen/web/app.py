"""The app that `ifthen serve` runs: the API, the explorer, and what operators need."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Response
from fastapi.routing import APIRoute

from ifthen.graph.store import Graph
from ifthen.reasoning.reasoner import Reasoner
from ifthen.version import __version__
from ifthen.web import api, explorer, responses
from ifthen.web.assets import mount_static
from ifthen.web.backend import Backend
from ifthen.web.guards import Access, guard
from ifthen.web.monitoring import Metrics, Monitor
from ifthen.web.queueing import WorkQueue

# The page holds no data, and must load before it can ask for the token.
_WITHOUT_TOKEN = r"/|/healthz|/openapi\.json|/static/.*"
_ANYONE_HERE = Access()


def create_app(
    reasoner: Reasoner,
    *,
    graph: Graph | None = None,
    access: Access = _ANYONE_HERE,
    workers: int = 2,
    queue: int = 64,
) -> FastAPI:
    """Serve one model and one graph. Up to `queue` requests may wait for the `workers`."""
    backend = Backend(reasoner, graph, WorkQueue(workers=workers, capacity=queue))
    metrics = Metrics(backend)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        await asyncio.to_thread(backend.close)

    app = FastAPI(
        title="ifthen",
        summary="Everyday commonsense reasoning: causes, effects and feelings for any sentence.",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # FastAPI's two pages of documentation load their scripts from a CDN.
        redoc_url=None,
    )
    app.state.backend = backend
    app.include_router(api.router)
    app.include_router(explorer.router)
    mount_static(app)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz", operation_id="health")
    async def health() -> responses.Health:
        """Answer at once, however busy the model is."""
        return responses.Health(
            status="ok", version=__version__, model=reasoner.name, graph=backend.has_graph
        )

    @app.get("/metrics", include_in_schema=False)
    async def expose_metrics() -> Response:
        return metrics.response()

    document = app.openapi()  # built once and kept, so that what is added here stays
    if access.token:
        _declare_token(document)
    routes = {*document["paths"], "/metrics", "/openapi.json"}
    routes |= {route.path for route in explorer.router.routes if isinstance(route, APIRoute)}
    guard(app, access, public=_WITHOUT_TOKEN)
    app.add_middleware(Monitor, metrics=metrics, routes=routes)
    return app


def _declare_token(document: dict[str, Any]) -> None:
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    document["paths"]["/healthz"]["get"]["security"] = []
