"""Bind the event that a tail describes to the people of the event that it was inferred from."""

import re
from dataclasses import replace

from ifthen.knowledge import VARIABLES
from ifthen.reasoning.phrasing.events import event_from_tail
from ifthen.text.people import Binding, Person
from ifthen.text.people.variables import rename
from ifthen.text.tails.rendering import render, to_template
from ifthen.text.words import HER, HIM, agree

_STRANGERS = [Person(called, "role") for called in ("someone", "someone else", "another person")]
# Out of its context, nobody could tell what "eats it" means. "And" makes two events.
_NOT_ONE_EVENT = re.compile(r"\b(?:it|them|this|that|there|one|so|again|too|and)\b|___")


def sequel(before: Binding, relation: str, template: str) -> Binding | None:
    """Return the tail as a sentence with its subject as PersonX, or None if it makes none.

    People who drop out of the event stay in `cast`, for a later tail that speaks of them.
    """
    event = event_from_tail(to_template(template, before), relation)
    if event is None or _NOT_ONE_EVENT.search(event):
        return None
    known = before.cast.values()
    strangers = (stranger for stranger in _STRANGERS if stranger not in known)
    cast = {variable: before.cast.get(variable) or next(strangers) for variable in VARIABLES}
    subject = event.partition(" ")[0]
    order = dict(zip(dict.fromkeys([subject, *VARIABLES]), VARIABLES, strict=True))
    event = rename(event, order)
    cast = {new: cast[old] for old, new in order.items() if old in before.cast or new in event}
    people = {variable: cast[variable].called for variable in cast if variable in event}
    bound = Binding(event, event, event, people, cast)
    return replace(bound, text=_in_words(bound))


def _in_words(binding: Binding) -> str:
    """Turn "PersonX washes PersonX's hands" into "I wash my hands"."""
    _, verb, *rest = binding.event.split()
    who = binding.cast["PersonX"]
    predicate = render(" ".join([verb, *rest]).replace("PersonX's", "their"), "xEffect", binding)
    subject = who.pronouns.subject if who.kind == "pronoun" else who.called
    if who.plural or (who.kind == "pronoun" and who.pronouns not in (HIM, HER)):
        verb = "thank" if verb == "thanks" else agree(verb, who.pronouns)
    subject = subject if who.kind == "name" else subject[0].upper() + subject[1:]
    return " ".join([subject, verb, *predicate.split()[1:]])
