"""How much of a graph ConceptNet or a list of concepts has too, after Sap et al. (2019).

The other side is streamed. Only the graph's events, and what matches them, stay in memory.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.files.table import cell_text
from ifthen.graph.selection import Selection, tails_by_event
from ifthen.graph.words import VARIABLE_WORDS, words
from ifthen.knowledge import find_relation, is_none
from ifthen.text.words.verbs import base_form


class Group(NamedTuple):
    """Relations of the graph, and those of ConceptNet that may say the same."""

    relations: Sequence[str]
    conceptnet: Sequence[str]


_SUBEVENTS = ("HasSubevent", "HasFirstSubevent")
DEFAULT_GROUPS = {
    "wants": Group(("xWant", "oWant"), ("MotivatedByGoal", *_SUBEVENTS, "CausesDesire")),
    "effects": Group(("xEffect", "oEffect"), ("Causes", *_SUBEVENTS, "HasLastSubevent")),
    "needs": Group(("xNeed",), ("MotivatedByGoal", "Entails", "HasPrerequisite")),
    "intents": Group(("xIntent",), ("MotivatedByGoal", "CausesDesire", *_SUBEVENTS)),
    "reactions": Group(("xReact", "oReact"), ("Causes", "HasLastSubevent", "HasSubevent")),
    "attributes": Group(("xAttr",), ("HasProperty",)),
}

_IGNORED = VARIABLE_WORDS | frozenset(
    """a an the some to be is am are was were been being 's x y z someone something somebody
    i me my you your he him his she her they them their we us our one's""".split()
)
_JOINED_WORDS = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_base_form = lru_cache(2**16)(base_form)


@dataclass(frozen=True, slots=True)
class Share:
    """How many of `total` were `found` on the other side."""

    found: int
    total: int

    @property
    def share(self) -> float:
        return self.found / self.total if self.total else 0.0

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "share": self.share}


@dataclass(frozen=True, slots=True, kw_only=True)
class Overlap:
    """Event coverage, and for each group its distinct triples other than "none".

    `compared` counts the English triples or the labels that were read.
    """

    compared: int
    events: Share
    groups: Mapping[str, Share]

    def to_dict(self) -> dict[str, Any]:
        groups = {name: share.to_dict() for name, share in self.groups.items()}
        return {"compared": self.compared, "events": self.events.to_dict(), "groups": groups}


def concept(phrase: str) -> str:
    """Reduce a phrase to its base words: "PersonX bakes a cake" and "to bake cakes" are one."""
    return " ".join(_base_form(word) for word in words(phrase) if word not in _IGNORED)


def read_groups(path: str | os.PathLike[str], available: Sequence[str]) -> dict[str, Group]:
    """Read a table with the columns group, relations and conceptnet. A cell may list several."""
    members: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    with read_table(
        path, columns={"group": [], "relations": ["relation"], "conceptnet": []}
    ) as table:
        positions = table.require("group", "relations", "conceptnet")
        for record in table.checked():
            name, *lists = (cell_text(record.cells[at]) for at in positions)
            ours, theirs = (re.findall(r"[^\s,;'\"\[\]]+", names) for names in lists)
            if not (name and ours and theirs):
                raise table.problem(record.line, "A cell is empty.")
            members[name][0].extend(find_relation(relation, available) for relation in ours)
            members[name][1].extend(relation.removeprefix("/r/") for relation in theirs)
    return {name: Group(*lists) for name, lists in members.items()}


def overlap_with_labels(selection: Selection, labels: Iterable[str]) -> Overlap:
    events = _event_concepts(selection)
    covered, compared = set(), 0
    for label in labels:
        compared += 1
        if (key := concept(label if " " in label else _JOINED_WORDS.sub(" ", label))) in events:
            covered.add(key)
    return Overlap(compared=_some(compared, "labels"), events=_coverage(events, covered), groups={})


def overlap_with_triples(
    selection: Selection, triples: Iterable[tuple[str, str, str]], groups: Mapping[str, Group]
) -> Overlap:
    events, reduced = _event_concepts(selection), lru_cache(2**16)(concept)
    groups_of = defaultdict(list)
    for name, group in groups.items():
        for relation in group.conceptnet:
            groups_of[relation.casefold()].append(name)
    covered: set[str] = set()
    links: dict[str, set[tuple[str, str]]] = defaultdict(set)
    compared = 0
    for head, relation, tail in triples:
        compared += 1
        start, end = reduced(head), reduced(tail)
        covered.update(key for key in (start, end) if key in events)
        if start and end and start in events and relation.casefold() in groups_of:
            links[start].update((name, end) for name in groups_of[relation.casefold()])
    return Overlap(
        compared=_some(compared, "English triples"),
        events=_coverage(events, covered),
        groups=_shared_triples(selection, links, groups),
    )


def _shared_triples(
    selection: Selection, links: Mapping[str, set[tuple[str, str]]], groups: Mapping[str, Group]
) -> dict[str, Share]:
    groups_of = {
        relation: [name for name, group in groups.items() if relation in group.relations]
        for relation in selection.relations.values()
    }
    found: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for event, tails in tails_by_event(selection):
        linked = links.get(concept(event))
        for relation, tail in tails:
            for name in () if is_none(tail) else groups_of[relation]:
                total[name] += 1
                if linked and (name, concept(tail)) in linked:
                    found[name] += 1
    return {name: Share(found[name], total[name]) for name in groups if total[name]}


def _event_concepts(selection: Selection) -> Counter[str]:
    rows = selection.rows(
        f"SELECT text FROM events WHERE id IN (SELECT event FROM answers WHERE {selection.answers})"
    )
    return Counter(concept(text) for (text,) in rows)


def _coverage(events: Counter[str], covered: set[str]) -> Share:
    return Share(sum(events[key] for key in covered if key), events.total())


def _some(compared: int, what: str) -> int:
    if not compared:
        raise InputError(f"The file holds no {what} to compare with.")
    return compared
