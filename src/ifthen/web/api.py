"""The routes under /v1. Each queues one call to the library, and answers with its JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse

from ifthen.errors import InputError
from ifthen.knowledge import GROUPS, RELATIONS_BY_NAME, Triple
from ifthen.reasoning.choose.results import Decisions
from ifthen.reasoning.reasoner import Reasoner
from ifthen.web import requests, responses
from ifthen.web.backend import Backend, reply
from ifthen.web.queueing import Pause

Document = dict[str, Any]

_TEXTS_PER_STEP = 8

router = APIRouter(
    prefix="/v1",
    responses={
        "4XX": {"model": responses.Error, "description": "The request cannot be used"},
        503: {"model": responses.Error, "description": "Busy: try again after Retry-After"},
    },
    generate_unique_id_function=lambda route: route.name,
)


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


Served = Annotated[Backend, Depends(_backend)]


@router.post(
    "/infer", response_model=responses.Inference | list[responses.Inference | responses.FailedRow]
)
async def infer(asked: requests.InferRequest, request: Request, backend: Served) -> Response:
    """Infer the causes, effects and feelings around a sentence, or around each of several."""
    if asked.texts is not None:
        work = partial(_rows, backend.reasoner, asked, asked.texts)
        return await reply(request, backend.queue.submit_in_steps(work))

    def infer_for_each_client(texts: Sequence[str]) -> list[Document]:
        return [found | {"row": 1} for found in _infer(backend.reasoner, asked, texts)]

    options = asked.model_dump_json(exclude={"text"})
    job = backend.queue.submit_to_batch(infer_for_each_client, asked.text or "", kind=options)
    return await reply(request, job)


@router.post("/score", response_model=list[responses.Score])
async def score(asked: requests.ScoreRequest, request: Request, backend: Served) -> Response:
    """Score how plausible tails of your own are."""

    def work() -> list[Document]:
        triples = [Triple(asked.text, asked.relation, tail) for tail in asked.tails]
        scores = backend.reasoner.score_many(triples, people=asked.people)
        return [{"row": found.row, "text": asked.text, **found.to_dict()} for found in scores]

    return await reply(request, backend.queue.submit(work))


@router.post("/choose", response_model=responses.Decisions)
async def choose(asked: requests.ChooseRequest, request: Request, backend: Served) -> Response:
    """Answer a multiple-choice question."""

    def work() -> Document:
        decision = backend.reasoner.choose(asked.context, asked.question, asked.choices)
        return Decisions(backend.reasoner.name, (decision,)).to_dict()

    return await reply(request, backend.queue.submit(work))


@router.post("/chain", response_model=responses.Chain | responses.Paths)
async def chain(asked: requests.ChainRequest, request: Request, backend: Served) -> Response:
    """Follow causes backward and effects forward, or find paths to a later event."""
    job = backend.queue.submit(lambda: backend.reasoner.chain(**dict(asked)).to_dict())
    return await reply(request, job)


@router.post("/story", response_model=responses.Story)
async def story(asked: requests.StoryRequest, request: Request, backend: Served) -> Response:
    """Give each character's motives, feelings and wants at each event of a story."""
    story = partial(backend.reasoner.story, **dict(asked))
    job = backend.queue.submit_in_steps(lambda pause: story(report=pause).to_dict())
    return await reply(request, job)


@router.get("/relations", response_model=responses.Relations)
async def relations(backend: Served) -> Response:
    """List the model's relations, and the groups that select them."""
    return JSONResponse(_described(backend.reasoner.relations))


@router.get("/graph/relations", response_model=responses.Relations)
async def graph_relations(request: Request, backend: Served) -> Response:
    """List the graph's relations, which need not be the model's."""
    graph = backend.graph()
    return await reply(request, backend.queue.submit(lambda: _described(graph.relations())))


@router.get("/graph/events", response_model=responses.Events)
async def graph_events(
    asked: Annotated[requests.PageQuery, Query()], request: Request, backend: Served
) -> Response:
    """Page through the graph's events."""
    graph = backend.graph()

    def work() -> Document:
        events = graph.events(limit=asked.limit + 1, offset=asked.offset)
        return {"events": events[: asked.limit], "more": len(events) > asked.limit}

    return await reply(request, backend.queue.submit(work))


@router.get("/graph/search", response_model=responses.Matches | responses.SimilarEvents)
async def graph_search(
    asked: Annotated[requests.SearchQuery, Query()], request: Request, backend: Served
) -> Response:
    """Find events and tails by their words, or events by their meaning."""
    graph, meaning = backend.graph(), await backend.meaning() if asked.meaning else None
    page: Document = {
        "relations": asked.relations or None, "limit": asked.limit, "offset": asked.offset,
    }  # fmt: skip

    def work() -> Document:
        if meaning is None:
            return graph.search(asked.query, within=asked.within, **page).to_dict()
        events = [event.to_dict() for event in meaning.search(asked.query, **page)]
        return {"query": asked.query, "model": meaning.label, "events": events}

    return await reply(request, backend.queue.submit(work))


@router.get("/graph/show", response_model=responses.Lookup)
async def graph_show(
    asked: Annotated[requests.ShowQuery, Query()], request: Request, backend: Served
) -> Response:
    """Show what people wrote for an event, and how many gave each tail."""
    show = partial(backend.graph().show, asked.text, relations=asked.relations or None)
    return await reply(request, backend.queue.submit(lambda: show().to_dict()))


def _infer(
    reasoner: Reasoner, asked: requests.InferRequest, texts: Sequence[str]
) -> list[Document]:
    options = asked.model_dump(exclude={"text", "texts"})
    return [inference.to_dict() for inference in reasoner.infer_many(texts, **options)]


def _rows(
    reasoner: Reasoner, asked: requests.InferRequest, texts: Sequence[str], pause: Pause
) -> list[Document]:
    """Answer a batch as the command line answers a file: a bad text fails its own row alone."""

    def answer(some: Sequence[str]) -> list[Document]:
        try:
            return _infer(reasoner, asked, some)
        except InputError as error:
            if len(some) == 1:
                return [{"row": 1, "text": some[0], "error": str(error)}]
        return [row for text in some for row in answer([text])]

    _infer(reasoner, asked, [])  # A bad option fails them all.
    rows: list[Document] = []
    for start in range(0, len(texts), _TEXTS_PER_STEP):
        rows += answer(texts[start : start + _TEXTS_PER_STEP])
        pause()
    return [found | {"row": row} for row, found in enumerate(rows, 1)]


def _described(names: Sequence[str]) -> Document:
    known = {name: asdict(relation) for name, relation in RELATIONS_BY_NAME.items()}
    groups = {group: [name for name in of if name in names] for group, of in GROUPS.items()}
    return {
        "relations": [known.get(name, {"name": name}) for name in names],
        "groups": {group: members for group, members in groups.items() if members},
    }
