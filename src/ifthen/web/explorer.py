"""The explorer's page, and the grammar that it needs. Its routes are no part of the API."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from ifthen.errors import InputError
from ifthen.knowledge import RELATIONS_BY_NAME, VARIABLES, Tail, is_about_others
from ifthen.reasoning.reasoner import Reasoner
from ifthen.text.people import Binding, bind
from ifthen.text.people.addressing import about
from ifthen.text.tails.events import event_from_tail
from ifthen.text.tails.rendering import render
from ifthen.text.tails.sequels import sequel
from ifthen.web.api import Served
from ifthen.web.assets import STATIC
from ifthen.web.backend import reply
from ifthen.web.requests import SceneRequest

router = APIRouter(include_in_schema=False)

_VERBS = {"xNeed": "needs", "xAttr": "is", "xReact": "feels", "oReact": "feels"}


@router.api_route("/", methods=["GET", "HEAD"])
async def page() -> Response:
    return FileResponse(STATIC / "explorer" / "index.html")


@router.post("/explorer/scene")
async def scene(asked: SceneRequest, request: Request, backend: Served) -> Response:
    return await reply(request, backend.queue.submit(lambda: _scene(backend.reasoner, asked)))


def _scene(reasoner: Reasoner, asked: SceneRequest) -> dict[str, Any]:
    """Return an inference, its questions with names in them, and the event after each tail."""
    inference = reasoner.infer(asked.text, k=asked.k, people=asked.people)
    binding = bind(asked.text, asked.people)
    return {
        "inference": inference.to_dict(),
        "questions": {name: _question(name, binding) for name in inference.relations},
        "sequels": {
            name: [_next_event(binding, name, tail) for tail in answer.tails]
            for name, answer in inference.relations.items()
        },
    }


def _question(name: str, binding: Binding) -> str:
    if name not in RELATIONS_BY_NAME:
        return name
    question = RELATIONS_BY_NAME[name].question
    if is_about_others(name) and "PersonY" in binding.cast:
        singular = question.replace("do others", "does others").replace("others", "PersonX")
        return about(singular, binding.cast["PersonY"])
    return about(question, binding.cast.get("PersonX"))


def _next_event(binding: Binding, relation: str, tail: Tail) -> dict[str, Any]:
    """Every tail leads somewhere, also one that a chain would pass over as too rough."""
    if relation not in RELATIONS_BY_NAME:
        return {"text": tail.text}
    following = sequel(binding, relation, tail.template)
    text, people = (
        (following.text, following.people) if following else _roughly(binding, relation, tail)
    )
    try:
        return {"text": text, "people": bind(text, people).people}
    except InputError:  # The sentence calls someone by another word: "me" for "I".
        return {"text": text}


def _roughly(binding: Binding, relation: str, tail: Tail) -> tuple[str, list[str] | None]:
    """Return a sentence for any tail, and its people in the order in which it names them."""
    subject = "PersonY" if is_about_others(relation) else "PersonX"
    verb = _VERBS.get(relation, "gets" if relation.endswith("Effect") else "wants")
    event = event_from_tail(tail.template, relation) or f"{subject} {verb} {tail.template}"
    text = render(event, relation, binding)
    named = sorted((variable for variable in VARIABLES if variable in event), key=event.index)
    people = [binding.people.get(variable, "someone") for variable in named]
    return text[:1].upper() + text[1:], people or None
