"""Results put into sentences, to show them to a reader or to ask about them next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ifthen.documents import Document
from ifthen.errors import InputError
from ifthen.knowledge import GROUPS, QUESTIONS, RELATIONS_BY_NAME, VARIABLES, Tail, is_about_others
from ifthen.reasoning.phrasing.events import event_from_tail
from ifthen.reasoning.phrasing.sequels import sequel
from ifthen.text.people import Binding, Person, bind
from ifthen.text.tails.rendering import about, render

_EARLIER = (*GROUPS["causes"], "isAfter", "xReason")
_LATER = (*GROUPS["effects"], "isBefore", "Causes")
_VERBS = {"xNeed": "needs", "xAttr": "is", "xReact": "feels", "oReact": "feels"}


@dataclass(frozen=True, slots=True)
class Followup(Document):
    """A text for `infer`. It has `people` only where the guess would be another."""

    text: str
    people: Mapping[str, str] = field(default_factory=dict)


def time_of(relation: str) -> Literal["earlier", "later"] | None:
    """Tell on which side of the event a relation's tails lie, if on either."""
    return "earlier" if relation in _EARLIER else "later" if relation in _LATER else None


def can_be_context(binding: Binding) -> bool:
    """After what is said to someone, the next event would be read as that person's reply."""
    return binding.listener is None


def question_for(binding: Binding, relation: str) -> str:
    """Return a relation's question with the people in it, or its name if it has none."""
    if relation not in RELATIONS_BY_NAME:
        return QUESTIONS.get(relation, relation)
    question = QUESTIONS[relation]
    if is_about_others(relation) and "PersonY" in binding.cast:
        singular = question.replace("do others", "does others").replace("others", "PersonX")
        return about(singular, binding.cast["PersonY"])
    return about(question, binding.cast.get("PersonX"))


def next_event(binding: Binding, relation: str, tail: Tail) -> Followup:
    """Every tail leads somewhere, also one that a chain would pass over as too rough."""
    if relation not in RELATIONS_BY_NAME:
        return Followup(tail.text)
    if following := sequel(binding, relation, tail.template):
        return _checked(following.text, list(following.people.values()))
    subject = "PersonY" if is_about_others(relation) else "PersonX"
    verb = _VERBS.get(relation, "gets" if relation.endswith("Effect") else "wants")
    event = event_from_tail(tail.template, relation) or f"{subject} {verb} {tail.template}"
    return _told(event, relation, binding)


def retold(text: str, binding: Binding) -> Followup:
    """Return a story's event with its characters in place of "he", "she" or a missing subject."""
    alone = set(map(_name, bind(text).cast.values()))
    if all(_name(who) in alone for v, who in binding.cast.items() if v in binding.event):
        return Followup(text)
    subject, space, rest = binding.event.partition(" ")
    rest = rest.replace("PersonX's", "their") if subject == "PersonX" else rest
    return _told(subject + space + rest, "xReact", binding)


def _name(who: Person) -> str | None:
    return None if who.kind == "pronoun" else who.called


def _told(event: str, relation: str, binding: Binding) -> Followup:
    text = render(event, relation, binding)
    named = sorted((variable for variable in VARIABLES if variable in event), key=event.index)
    people = [binding.people.get(variable, "someone") for variable in named]
    return _checked(text[:1].upper() + text[1:], people)


def _checked(text: str, people: list[str]) -> Followup:
    try:
        meant = bind(text, people or None).people
    except InputError:  # The sentence calls someone by another word: "me" for "I".
        return Followup(text)
    return Followup(text, {} if meant == bind(text).people else meant)
