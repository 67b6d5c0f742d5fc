"""What ifthen knows about: relations and their two hierarchies, triples and tails."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from ifthen.errors import InputError, UnknownRelationError, closest_match

VARIABLES = ("PersonX", "PersonY", "PersonZ")

NONE = "none"
"""The tail that people give when a relation does not apply to an event."""

_NONE_SPELLINGS = frozenset({NONE, "nan", "n/a"})


@dataclass(frozen=True, slots=True)
class Relation:
    """One if-then dimension, placed in both hierarchies of Sap et al. (2019).

    `content` is the hierarchy by what is inferred; `causal`, `who` and `will` are the levels of
    the hierarchy by causal structure. `optional` relations may not apply to an event at all.
    """

    name: str
    question: str
    content: Literal["mental-state", "event", "persona"]
    causal: Literal["causes", "stative", "effects"]
    who: Literal["agent", "theme"]
    will: Literal["voluntary", "involuntary"]
    optional: bool = False

    @property
    def groups(self) -> tuple[str, ...]:
        """The group names that select this relation."""
        return (self.content, self.causal, self.who, self.will)


# fmt: off
RELATIONS = (
    Relation("xIntent", "Why did PersonX do it?",
             "mental-state", "causes", "agent", "voluntary", optional=True),
    Relation("xNeed", "What did PersonX need first?",
             "event", "causes", "agent", "voluntary", optional=True),
    Relation("xAttr", "How is PersonX seen?",
             "persona", "stative", "agent", "involuntary"),
    Relation("xEffect", "What happens to PersonX?",
             "event", "effects", "agent", "involuntary"),
    Relation("xReact", "How does PersonX feel?",
             "mental-state", "effects", "agent", "involuntary"),
    Relation("xWant", "What does PersonX want next?",
             "event", "effects", "agent", "voluntary"),
    Relation("oEffect", "What happens to others?",
             "event", "effects", "theme", "involuntary", optional=True),
    Relation("oReact", "How do others feel?",
             "mental-state", "effects", "theme", "involuntary", optional=True),
    Relation("oWant", "What do others want next?",
             "event", "effects", "theme", "voluntary", optional=True),
)
# fmt: on

RELATIONS_BY_NAME = {relation.name: relation for relation in RELATIONS}


@dataclass(frozen=True, slots=True)
class FurtherRelation:
    """A relation that ATOMIC-2020 (Hwang et al. 2021) adds, in that paper's category for it."""

    name: str
    question: str
    group: Literal["event-centered", "physical"]


FURTHER_RELATIONS = (
    # These read from the event to the tail: it is after what happened earlier.
    FurtherRelation("isAfter", "What happened earlier?", "event-centered"),
    FurtherRelation("isBefore", "What happens later?", "event-centered"),
    FurtherRelation("HinderedBy", "What could prevent it?", "event-centered"),
    FurtherRelation("xReason", "What is the reason for it?", "event-centered"),
    FurtherRelation("Causes", "What does it cause?", "event-centered"),
    FurtherRelation("HasSubEvent", "What happens as part of it?", "event-centered"),
    FurtherRelation("isFilledBy", "What fills the blank?", "event-centered"),
    FurtherRelation("ObjectUse", "What is it used for?", "physical"),
    FurtherRelation("AtLocation", "Where is it found?", "physical"),
    FurtherRelation("MadeUpOf", "What is it made of?", "physical"),
    FurtherRelation("HasProperty", "What is it like?", "physical"),
    FurtherRelation("CapableOf", "What can it do?", "physical"),
    FurtherRelation("Desires", "What does it want?", "physical"),
    FurtherRelation("NotDesires", "What does it not want?", "physical"),
)

QUESTIONS = {r.name: r.question for of in (RELATIONS, FURTHER_RELATIONS) for r in of}
"""The question of each of ATOMIC-2020's 23 relations, by name. ATOMIC's nine come first."""

CONCEPTNET_RELATIONS: dict[str, str | None] = {
    "CausesDesire": "xWant",
    "HasPrerequisite": "xNeed",
    "MotivatedByGoal": "xReason",
    "UsedFor": "ObjectUse",
    **dict.fromkeys(("HasA", "MadeOf"), "MadeUpOf"),
    **dict.fromkeys(("HasFirstSubevent", "HasLastSubevent"), "HasSubEvent"),
    **dict.fromkeys("CreatedBy DefinedAs IsA PartOf ReceivesAction RelatedTo".split()),
    **dict.fromkeys("NotCapableOf NotHasA NotHasProperty NotIsA NotMadeOf".split()),
}
"""ConceptNet's relations that are not among the 23, each with the nearest that is."""

GROUPS = {
    group: tuple(relation.name for relation in RELATIONS if group in relation.groups)
    for level in zip(*(relation.groups for relation in RELATIONS), strict=True)
    for group in level
} | {
    group: tuple(relation.name for relation in FURTHER_RELATIONS if relation.group == group)
    for group in (relation.group for relation in FURTHER_RELATIONS)
}


@dataclass(frozen=True, slots=True)
class Triple:
    """An event, a relation and a tail, which `count` people gave."""

    event: str
    relation: str
    tail: str
    count: int = 1


@dataclass(frozen=True, slots=True)
class Tail:
    """One inference: `text` has the people's names, `template` their variables."""

    text: str
    template: str
    log_prob: float


def is_none(tail: str) -> bool:
    """Tell whether a tail says "nothing applies", in any of the crowd's spellings."""
    plain = tail.strip(" .")
    return plain.lower() in _NONE_SPELLINGS and plain != "Nan"  # who is somebody's grandmother


def is_about_others(relation: str) -> bool:
    """Tell whether a relation describes the other people in an event, not PersonX."""
    return relation in GROUPS["theme"]


def in_relation_order(names: Iterable[str]) -> tuple[str, ...]:
    """Order relation names: ATOMIC's nine as in `RELATIONS`, then any others alphabetically."""
    present = set(names)
    known = [name for name in RELATIONS_BY_NAME if name in present]
    return (*known, *sorted(present.difference(known)))


def default_relations(available: Sequence[str]) -> tuple[str, ...]:
    """Return what a model answers unasked: all it has, but for the 14 if it has all of the 23."""
    if not QUESTIONS.keys() <= set(available):
        return tuple(available)
    return tuple(name for name in available if name in RELATIONS_BY_NAME or name not in QUESTIONS)


def select_relations(
    names: str | Iterable[str] | None, available: Sequence[str] = tuple(RELATIONS_BY_NAME)
) -> tuple[str, ...]:
    """Resolve relation and group names, in any case and comma-separated, against `available`.

    The result keeps the order asked for, without repeats. None selects everything.
    """
    if names is None:
        return tuple(available)
    lists = [names] if isinstance(names, str) else names
    asked = [name.strip() for part in lists for name in part.split(",") if name.strip()]
    if not asked:
        raise InputError(f"No relation was named. Choose from: {', '.join(available)}.")
    selected = (relation for name in asked for relation in _expand(name, available))
    return tuple(dict.fromkeys(selected))


def find_relation(name: str, available: Sequence[str]) -> str:
    """Return the one relation in `available` that `name` spells, in any case."""
    if name in available:
        return name
    for relation in available:
        if relation.casefold() == name.strip().casefold():
            return relation
    raise _unknown(name, available, available)


def _expand(name: str, available: Sequence[str]) -> Sequence[str]:
    group = name.casefold().replace("_", "-").replace(" ", "-").removesuffix("s")
    members = GROUPS.get(group) or GROUPS.get(f"{group}s", ())
    # Where both are at hand, "Causes" is the relation, and any other spelling the group.
    means_group = group == "cause" and name not in available and set(members) <= set(available)
    if name.casefold() in map(str.casefold, available) and not means_group:
        return [find_relation(name, available)]
    if group == "all":
        return available
    if present := [member for member in members if member in available]:
        return present
    raise _lacking(name, available) if members else _unknown(name, available, [*available, *GROUPS])


def _unknown(name: str, available: Sequence[str], near: Iterable[str]) -> UnknownRelationError:
    if name.strip().casefold() in map(str.casefold, QUESTIONS):
        return _lacking(name, available)
    advice = _conceptnet_advice(name, available) or closest_match(name, near)
    return UnknownRelationError(
        f"Unknown relation {name!r}.{advice} Available: {', '.join(available)}."
    )


def _conceptnet_advice(name: str, available: Sequence[str]) -> str:
    for relation, nearest in CONCEPTNET_RELATIONS.items():
        if relation.casefold() == name.strip().casefold():
            instead = f", or ask for {nearest}" if nearest in available else ""
            return f" It is in ConceptNet: train on or import that data{instead}."
    return ""


def _lacking(name: str, available: Sequence[str]) -> UnknownRelationError:
    return UnknownRelationError(
        f"Unknown relation {name!r} for this model or graph. It is in ATOMIC-2020: use the bundled "
        "model, which answers it, or train on or import that data. "
        f"Available: {', '.join(available)}."
    )
