"""The routes under /v1. Each queues one call to the library, and answers with its JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from types import GenericAlias
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse

from ifthen.errors import InputError
from ifthen.graph.lookup import Lookup
from ifthen.graph.search import Matches
from ifthen.knowledge import FURTHER_RELATIONS, GROUPS, RELATIONS, Triple
from ifthen.reasoning.chain.results import Chain
from ifthen.reasoning.choose.results import Decisions
from ifthen.reasoning.infer.results import Inference
from ifthen.reasoning.rows import Failure
from ifthen.reasoning.score import Score
from ifthen.reasoning.story.results import Story
from ifthen.web import requests, responses
from ifthen.web.backend import Backend, reply
from ifthen.web.queueing import Pause
from ifthen.web.responses import schema_of

Document = dict[str, Any]

_TEXTS_PER_STEP = 8
_VECTOR_DIGITS = 5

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


_Row = schema_of(Inference) | schema_of(Failure)


@router.post("/infer", response_model=schema_of(Inference) | GenericAlias(list, _Row))
async def infer(asked: requests.InferRequest, request: Request, backend: Served) -> Response:
    """Infer the causes, effects and feelings around a sentence, or around each of several."""
    infer_many = partial(
        backend.reasoner.infer_many, **asked.model_dump(exclude={"text", "texts"}), errors="record"
    )

    def infer_in_steps(pause: Pause) -> list[Document]:
        found: list[Inference | Failure] = []
        for start in range(0, len(asked.texts or ()), _TEXTS_PER_STEP):
            found += infer_many(**asked.rows(slice(start, start + _TEXTS_PER_STEP)))
            pause()
        return [result.to_dict() | {"row": row} for row, result in enumerate(found, 1)]

    def infer_for_each_client(texts: Sequence[str]) -> list[Document]:
        return [_alone(result) for result in infer_many(texts)]

    if asked.text is None:
        return await reply(request, backend.queue.submit_in_steps(infer_in_steps))
    options = asked.model_dump_json(exclude={"text"})
    job = backend.queue.submit_to_batch(infer_for_each_client, asked.text, kind=options)
    return await reply(request, job)


@router.post("/score", response_model=GenericAlias(list, schema_of(Score)))
async def score(asked: requests.ScoreRequest, request: Request, backend: Served) -> Response:
    """Score how plausible tails of your own are."""

    def work() -> list[Document]:
        triples = [Triple(asked.text, asked.relation, tail) for tail in asked.tails]
        options = asked.model_dump(exclude={"text", "relation", "tails"})
        return [found.to_dict() for found in backend.reasoner.score_many(triples, **options)]

    return await reply(request, backend.queue.submit(work))


@router.post("/embed", response_model=responses.Vectors)
async def embed(asked: requests.EmbedRequest, request: Request, backend: Served) -> Response:
    """Give a vector for each text and relation, in the order asked."""
    reasoner = backend.reasoner

    def work() -> Document:
        vectors = reasoner.embed(**dict(asked)).astype(float).round(_VECTOR_DIGITS)
        relations = reasoner.select(asked.relations)
        return {"model": reasoner.name, "relations": relations, "vectors": vectors.tolist()}

    return await reply(request, backend.queue.submit(work))


@router.post("/choose", response_model=schema_of(Decisions))
async def choose(asked: requests.ChooseRequest, request: Request, backend: Served) -> Response:
    """Answer a multiple-choice question."""

    def work() -> Document:
        decision = backend.reasoner.choose(asked.context, asked.question, asked.choices)
        return Decisions(backend.reasoner.name, (decision,)).to_dict()

    return await reply(request, backend.queue.submit(work))


@router.post("/chain", response_model=schema_of(Chain))
async def chain(asked: requests.ChainRequest, request: Request, backend: Served) -> Response:
    """Follow causes backward and effects forward, or find paths to a later event."""
    chain = partial(backend.reasoner.chain, **dict(asked))
    job = backend.queue.submit_in_steps(
        lambda pause: chain(report=pause).to_dict(), is_long=asked.depth > 1
    )
    return await reply(request, job)


@router.post("/story", response_model=schema_of(Story))
async def story(asked: requests.StoryRequest, request: Request, backend: Served) -> Response:
    """Give each character's motives, feelings and wants at each event of a story."""
    story = partial(backend.reasoner.story, **dict(asked))
    job = backend.queue.submit_in_steps(
        lambda pause: story(report=pause).to_dict(), is_long=asked.is_long
    )
    return await reply(request, job)


@router.get("/relations", response_model=responses.Relations)
async def relations(backend: Served) -> Response:
    """List the model's relations, and the groups that select them."""
    return JSONResponse(_described(backend.reasoner.relations, backend.reasoner.all_relations))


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
        relations = asked.relations or None
        events = graph.events(relations=relations, limit=asked.limit + 1, offset=asked.offset)
        return {"events": events[: asked.limit], "more": len(events) > asked.limit}

    return await reply(request, backend.queue.submit(work))


@router.get("/graph/search", response_model=schema_of(Matches) | schema_of(responses.SimilarEvents))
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
            return graph.search(
                asked.query, within=asked.within, nearest=backend.nearest, **page
            ).to_dict()
        events = [event.to_dict() for event in meaning.search(asked.query, **page)]
        return {"query": asked.query, "model": meaning.label, "events": events}

    return await reply(request, backend.queue.submit(work))


@router.get("/graph/show", response_model=schema_of(Lookup))
async def graph_show(
    asked: Annotated[requests.ShowQuery, Query()], request: Request, backend: Served
) -> Response:
    """Show what people wrote for an event, and how many gave each tail."""
    show = partial(backend.graph().show, asked.text, relations=asked.relations or None)
    return await reply(request, backend.queue.submit(lambda: show().to_dict()))


def _alone(result: Inference | Failure) -> Document:
    if isinstance(result, Failure):
        raise InputError(result.error)
    return result.to_dict() | {"row": 1}


def _described(usual: Sequence[str], every: Sequence[str] = ()) -> Document:
    known = {
        relation.name: asdict(relation) for of in (RELATIONS, FURTHER_RELATIONS) for relation in of
    }
    further = [name for name in known if name in every and name not in usual]
    groups = {
        group: [name for name in of if name in (*usual, *further)] for group, of in GROUPS.items()
    }
    return {
        "relations": [known.get(name, {"name": name}) for name in usual],
        "further_relations": [known.get(name, {"name": name}) for name in further],
        "groups": {group: members for group, members in groups.items() if members},
    }
