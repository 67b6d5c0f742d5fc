"""What a question asks for, and about whom."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ifthen.text.discourse.questions import CAUSE, EFFECT, kind_of
from ifthen.text.people import Binding, bind_together
from ifthen.text.people.variables import rename
from ifthen.text.tails.rendering import to_template

_LEAD_IN = re.compile(r"^(?:\w+ you )?tell me |\b(?:do|would) you (?=think|say|describe)", re.I)
# What follows these only repeats the context: "How would Ana feel after helping Sam?"
_ASIDE = re.compile(r"(?<=\w) (?:after|before|when|if|about|towards?|because) (?!that|this).*")
_SOMEONE = re.compile(r"Person[XYZ](?:'s (?P<owned>\w+))?|\b(?:she|he|they|i|we|others?)\b", re.I)
_STRANGER = re.compile(r"\b(?:the|his|her|their|my) (?!result|reason|motive|narrator)|.[A-Z]")
_PARTY = re.compile(r"\bthe (speaker|listener)\b", re.I)
_OWN = (
    "personality attitude behavior behaviour character mood reaction actions feelings emotions "
    "motive motives motivation goal intention purpose reason"
).split()


class Asked(NamedTuple):
    """A relation for PersonX, "cause" or "effect", or None for a question that fits none.

    `person` is a variable, or None for someone whom the context does not name.
    """

    kind: str | None
    person: str | None = "PersonX"


def understand(question: str, binding: Binding, relations: Sequence[str]) -> Asked:
    question = _LEAD_IN.sub("", question) or question
    plain = question.lower().strip(" ?.:")
    if named := next((name for name in relations if name.lower() == plain), None):
        return Asked(named)
    kind = kind_of(plain)
    if kind in (CAUSE, EFFECT):
        return Asked(kind)
    return Asked(kind, _person(_ASIDE.sub("", question), binding, kind))


def party_in(question: str, passage: str) -> str | None:
    """Return "speaker" or "listener", if that is whom a question asks about."""
    party = _PARTY.search(question)
    return party[1].lower() if party and party[1].lower() not in passage.lower() else None


def _person(question: str, binding: Binding, kind: str | None) -> str | None:
    match = _SOMEONE.search(to_template(_in_variables(question, binding), binding))
    if match and match[0].startswith("Person"):
        return match[0][:7] if match["owned"] in (None, *_OWN) else None
    if match:
        return None if match[0].lower().startswith("other") else "PersonX"
    return None if _STRANGER.search(question) and kind not in ("xIntent", "xNeed") else "PersonX"


def _in_variables(question: str, binding: Binding) -> str:
    """Read the question as the context's next sentence, so "he" and "her brother" are known."""
    told = bind_together(binding, question)
    variables = {who: variable for variable, who in binding.cast.items()}
    if told.cast.get("PersonX") not in variables:
        return question
    return rename(told.event, {v: variables.get(who, "someone") for v, who in told.cast.items()})
