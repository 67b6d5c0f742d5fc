"""Which relations make a step of a chain, and the event that a tail becomes."""

import re
from dataclasses import replace

from ifthen.knowledge import GROUPS, RELATIONS_BY_NAME
from ifthen.reasoning.causality import EARLIER, LATER
from ifthen.reasoning.phrasing.sequels import sequel
from ifthen.text.people import Binding
from ifthen.text.people.variables import rename

BACKWARD = (*GROUPS["causes"], EARLIER, "xReason")
FORWARD = (*GROUPS["effects"], LATER, "Causes")

_HAS_SUBJECT = re.compile(r"Person[XYZ] ")


def next_event(before: Binding, relation: str, template: str) -> Binding | None:
    """Return the tail as an event, or None if it makes none.

    An effect is read in the context of the chain's start and of the step before it. A cause is
    read alone, since all that is known comes later than it.
    """
    if relation in RELATIONS_BY_NAME:
        event = sequel(before, relation, template)
    elif _HAS_SUBJECT.match(template) or (relation == "xReason" and "PersonX" in before.cast):
        event = sequel(before, "xEffect", template)
    else:
        event = None
    if event is None or relation in BACKWARD:
        return event
    return replace(event, reading="\n".join([*_context(before, event), event.reading]))


def _context(before: Binding, event: Binding) -> list[str]:
    variables = {person: variable for variable, person in event.cast.items()}
    moved = {v: variables.get(person, "someone") for v, person in before.cast.items()}
    first, *later = rename(before.reading, moved).split("\n")
    return [first, *later[-1:]]
