"""The explorer's page, and the answers as it shows them. Its routes are no part of the API."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from ifthen.reasoning.followups import can_be_context, next_event, question_for, retold, time_of
from ifthen.web.api import Document, Served
from ifthen.web.assets import STATIC
from ifthen.web.backend import reply
from ifthen.web.queueing import Pause
from ifthen.web.requests import SceneRequest, StoryRequest

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page() -> Response:
    return FileResponse(STATIC / "explorer" / "index.html")


@router.get("/explorer/abilities")
async def abilities(backend: Served) -> dict[str, Any]:
    return {"graph": backend.has_graph, "views": backend.reasoner.model.manifest.reads_context}


@router.post("/explorer/scene")
async def scene(asked: SceneRequest, request: Request, backend: Served) -> Response:
    """Give an inference, the questions with names in them, and the event after each tail."""
    reasoner = backend.reasoner

    def work() -> Document:
        inference = reasoner.infer(**dict(asked))
        binding = inference.binding
        assert binding is not None
        return {
            "inference": inference.to_dict(),
            "questions": {name: question_for(binding, name) for name in reasoner.all_relations},
            "can_be_context": can_be_context(binding),
            "times": {name: time_of(name) for name in inference.relations},
            "sequels": {
                name: [next_event(binding, name, tail).to_dict() for tail in answer.tails]
                for name, answer in inference.relations.items()
            },
        }

    return await reply(request, backend.queue.submit(work))


@router.post("/explorer/story")
async def story(asked: StoryRequest, request: Request, backend: Served) -> Response:
    """Give a story, and each of its events as a sentence that can stand alone."""

    def work(pause: Pause) -> Document:
        story, sentences = backend.reasoner.story(**dict(asked), report=pause), []
        for event in story.events:
            assert event.binding is not None
            sentences.append(retold(event.text, event.binding).to_dict())
            pause()
        return {"story": story.to_dict(), "sentences": sentences}

    return await reply(request, backend.queue.submit_in_steps(work, is_long=asked.is_long))
