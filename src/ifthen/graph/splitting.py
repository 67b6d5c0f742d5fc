"""Splitting events into train, dev and test without leaks, and checking a split for them."""

import hashlib
import json
import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from math import comb
from sqlite3 import Connection
from typing import Any, NamedTuple

from ifthen.datasets.answers import split_in_file_name, split_name
from ifthen.datasets.atomic import PREFIX
from ifthen.datasets.layouts import open_event_table
from ifthen.datasets.plain import find_fields
from ifthen.errors import InputError
from ifthen.files.table import cell_text
from ifthen.graph.words import fold, prefix

SHARES = {"train": 0.8, "dev": 0.1, "test": 0.1}


class Placed(NamedTuple):
    """An event in a split, with the `prefix` cell that ATOMIC's release gave it, if any."""

    event: str
    split: str | None
    prefix: str | None


@dataclass(frozen=True, slots=True)
class Leak:
    """Events that share their first content words, by the splits that they are spread over."""

    prefix: str
    events: dict[str, list[str]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Agreement:
    """ifthen's groups against the `prefix` column of ATOMIC's release.

    Attributes:
        same_prefix: The share of events whose two prefixes have the same words.
        pair_precision: Of the pairs of events that ifthen groups, the share that the column does.
        pair_recall: The other way round. Both are None where there are no pairs.
    """

    events: int
    same_prefix: float
    pair_precision: float | None
    pair_recall: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class SplitReport:
    """Events in each split, and the groups that cross splits, largest first.

    `repeated_events` are the worst kind of leak: the very same event in two splits.
    """

    splits: Mapping[str, int]
    unsplit: int
    groups: int
    repeated_events: int
    leaks: tuple[Leak, ...]
    agreement: Agreement | None

    def to_dict(self) -> dict[str, Any]:
        return {**asdict(self), "leaks": list(map(asdict, self.leaks))}


def assign_splits(connection: Connection, *, seed: int, overwrite: bool) -> None:
    """Give every event without a split one: its group's if that has one, and else a new one."""
    if overwrite:
        connection.execute("UPDATE answers SET split = NULL")
    waiting: dict[str, dict[int, None]] = defaultdict(dict)
    settled: dict[str, Counter[str]] = defaultdict(Counter)
    for number, text, split in connection.execute(
        "SELECT DISTINCT event, text, split FROM answers JOIN events ON events.id = event"
    ):
        if split is None:
            waiting[_group(text)][number] = None
        else:
            settled[_group(text)][split] += 1
    if not waiting:
        raise InputError(
            "Every event has a split already. Check it for leaks, "
            "or pass `overwrite=` to split afresh."
        )
    free = {group: len(events) for group, events in waiting.items() if group not in settled}
    chosen = _deal(free, seed) | {group: max(n, key=n.__getitem__) for group, n in settled.items()}
    connection.executemany(
        "UPDATE answers SET split = ? WHERE event = ? AND split IS NULL",
        ((chosen[group], event) for group, events in waiting.items() for event in events),
    )


def _deal(sizes: Mapping[str, int], seed: int) -> dict[str, str]:
    """Hand shuffled groups to whichever split is furthest behind its share and has room."""
    total, chosen = sum(sizes.values()), {}
    room = {split: share * total for split, share in SHARES.items()}
    # Shuffling by a hash makes the result independent of import order and Python version.
    for group in sorted(sizes, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest()):
        fitting = [split for split in room if room[split] + 0.5 >= sizes[group]]
        if fitting:
            chosen[group] = max(fitting, key=lambda split: room[split] / SHARES[split])
        else:
            chosen[group] = max(room, key=room.__getitem__)
        room[chosen[group]] -= sizes[group]
    return chosen


def placed_in_graph(connection: Connection) -> Iterator[Placed]:
    rows = connection.execute(
        "SELECT DISTINCT text, split, extras FROM answers JOIN events ON events.id = event"
    )
    for event, split, extras in rows:
        yield Placed(event, split, json.loads(extras).get(PREFIX) if extras else None)


def placed_in_files(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Placed]:
    """Read tables of events or triples. Without a split column, each file is a split."""
    for path in paths:
        with open_event_table(path) as table:
            at = (find_fields(table) or {"event": table.require("event")[0]})["event"]
            whole_file = split_in_file_name(table.name) or table.name
            for record in table.checked():
                cells = table.as_dict(record)
                split = split_name(cell_text(cells.get("split", whole_file))) or None
                if event := cell_text(record.cells[at]):
                    yield Placed(event, split, cells.get(PREFIX) or None)


def check_split(placed: Iterable[Placed]) -> SplitReport:
    splits_of: dict[str, set[str | None]] = defaultdict(set)
    official = {}
    for event, split, given in placed:
        splits_of[event].add(split)
        if given:
            official[event] = given
    groups: dict[str, dict[str, list[str]]] = defaultdict(dict)
    by_spelling: dict[str, set[str]] = defaultdict(set)
    for event, splits in sorted(splits_of.items()):
        group = groups[_group(event)]
        for split in sorted(filter(None, splits)):
            group.setdefault(split, []).append(event)
            by_spelling[fold(event)].add(split)
    leaks = [Leak(name, events) for name, events in groups.items() if len(events) > 1]
    sizes = Counter(split for splits in splits_of.values() for split in splits if split)
    return SplitReport(
        splits=dict(sizes.most_common()),
        unsplit=sum(None in splits for splits in splits_of.values()),
        groups=len(groups),
        repeated_events=sum(len(splits) > 1 for splits in by_spelling.values()),
        leaks=tuple(sorted(leaks, key=lambda leak: -sum(map(len, leak.events.values())))),
        agreement=_agreement(official) if official else None,
    )


def _group(event: str) -> str:
    """An event without content words, such as "PersonX does it", is a group of its own."""
    return " ".join(prefix(event)) or fold(event)


def _agreement(official: Mapping[str, object]) -> Agreement:
    both = [(prefix(event), _prefix_words(cell)) for event, cell in official.items()]
    ours, theirs = zip(*both, strict=True)
    return Agreement(
        events=len(both),
        same_prefix=sum(one == other for one, other in both) / len(both),
        pair_precision=_pairs(both) / _pairs(ours) if _pairs(ours) else None,
        pair_recall=_pairs(both) / _pairs(theirs) if _pairs(theirs) else None,
    )


def _prefix_words(cell: object) -> tuple[str, ...]:
    return tuple(word.strip("\"' ") for word in str(cell).lower().strip("[]").split(",") if word)


def _pairs(groups: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())
