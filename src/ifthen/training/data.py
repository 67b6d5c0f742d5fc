"""A run's triples: read, checked, and kept apart from the events that judge it."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from random import Random

from ifthen.datasets.answers import Answers, split_name
from ifthen.datasets.layouts import COLUMNS
from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.graph.sources import load_answers
from ifthen.graph.words import fold, prefix
from ifthen.knowledge import Triple, in_relation_order
from ifthen.models.folder import event_digest
from ifthen.models.loading import Stored
from ifthen.text.people import bind
from ifthen.training.readings import Reader, without_view
from ifthen.training.request import Request
from ifthen.training.verdicts import Verdict, read_verdicts

logger = logging.getLogger(__name__)

HOLD_OUT = 0.1

_FEWEST_GROUPS = 20  # with fewer, a dev loss says little and the events are missed in training
_EVENTS_CHECKED_FOR_NAMES = 100


@dataclass(frozen=True)
class TrainingSet:
    """`answers` holds the rows of each training file. If `held_out`, dev was taken from them."""

    answers: Sequence[Sequence[Answers]]
    dev_answers: Sequence[Answers]
    held_out: bool = False
    verdicts: Sequence[Verdict] = ()

    @cached_property
    def sources(self) -> list[list[Triple]]:
        return [_triples(source) for source in self.answers]

    @cached_property
    def dev(self) -> list[Triple]:
        return _triples(self.dev_answers)

    @property
    def train(self) -> Iterator[Triple]:
        return chain.from_iterable(self.sources)

    @property
    def events(self) -> set[str]:
        return _events(chain.from_iterable(self.answers))

    @property
    def dev_events(self) -> set[str]:
        return _events(self.dev_answers)

    @cached_property
    def relations(self) -> tuple[str, ...]:
        return in_relation_order(
            {t.relation for t in self.train} | {v.relation for v in self.verdicts}
        )

    def checksum(self) -> str:
        digest = hashlib.sha256()
        for triples in (*self.sources, self.dev):
            rows = [(t.event, t.relation, t.tail, t.count) for t in triples]
            digest.update(ascii(rows).encode())
        for verdict in self.verdicts:
            digest.update(ascii(verdict).encode())
        return digest.hexdigest()


def load_training_set(
    request: Request, origin: Stored | None, *, needs_dev: bool, as_readings: bool = False
) -> TrainingSet:
    """Read the files. A relation is spelt as `origin` has it, or else as it first appears.

    With `as_readings`, the people in each text become variables, as `about` and `context` say.
    """
    read = Reader().answers if as_readings else without_view
    spellings = {name.casefold(): name for name in origin.manifest.relations} if origin else {}
    excluded = {event_digest(event) for path in request.exclude for event in _listed(path)}
    is_excluded = cache(lambda event: event_digest(event) in excluded)
    sources = [
        [
            read(_respelt(row, spellings))
            for row in load_answers(path, split="train")
            if row.tails and not is_excluded(row.event)
        ]
        for path in request.train
    ]
    if not any(sources):
        raise InputError("The training data holds no triples.")
    if not as_readings:
        _report_names(_events(chain.from_iterable(sources)))
    verdicts = [
        verdict._replace(
            relation=spellings.setdefault(verdict.relation.casefold(), verdict.relation)
        )
        for path in request.verdicts
        for verdict in read_verdicts(path, is_excluded)
    ]
    if request.dev is None:
        share = HOLD_OUT if request.hold_out is None else request.hold_out
        return replace(
            _hold_out(sources, share if needs_dev else 0, request.seed), verdicts=verdicts
        )
    dev = [read(_respelt(row, spellings)) for row in load_answers(request.dev, split="dev")]
    data = TrainingSet(sources, dev, verdicts=verdicts)
    if not data.dev:
        raise InputError(f"{request.dev} holds no triples.")
    _report_leaks(data.events, data.dev_events)
    return data


def hold_out_events(events: Iterable[str], share: float, seed: int) -> set[str]:
    """Choose up to `share` of the events, keeping together those whose content words begin alike.

    That is the paper's rule: "eats lunch" in train would give away "eats lunch early" in dev.
    """
    groups = defaultdict(list)
    for event in events:
        groups[" ".join(prefix(event)) or fold(event)].append(event)
    if len(groups) < _FEWEST_GROUPS:
        return set()
    room = share * sum(map(len, groups.values()))
    chosen: set[str] = set()
    for name in Random(seed).sample(sorted(groups), len(groups)):
        if len(chosen) + len(groups[name]) <= room:
            chosen.update(groups[name])
    return chosen


def _hold_out(sources: Sequence[Sequence[Answers]], share: float, seed: int) -> TrainingSet:
    rows = list(chain.from_iterable(sources))
    chosen = hold_out_events(_events(rows), share, seed) if share else set()
    # A relation whose every event was chosen would be missing from the model.
    taught = {tail[0] for row in rows if row.event not in chosen for tail in row.tails}
    chosen -= {row.event for row in rows if any(tail[0] not in taught for tail in row.tails)}
    train = [[row for row in source if row.event not in chosen] for source in sources]
    return TrainingSet(train, [row for row in rows if row.event in chosen], bool(chosen))


def _respelt(row: Answers, spellings: dict[str, str]) -> Answers:
    if all(spellings.setdefault(name.casefold(), name) == name for name, _, _ in row.tails):
        return row
    tails = [(spellings.setdefault(name.casefold(), name), tail, n) for name, tail, n in row.tails]
    return replace(row, tails=tails)


def _triples(rows: Iterable[Answers]) -> list[Triple]:
    return [triple for row in rows for triple in row.triples()]


def _events(rows: Iterable[Answers]) -> set[str]:
    return {row.event for row in rows if row.tails}


def _listed(path: Path) -> Iterator[str]:
    """Yield a table's events, except those that its `split` column puts in train."""
    with read_table(path, columns={"event": COLUMNS["event"], "split": ()}) as table:
        table.require("event")
        for row in map(table.as_dict, table.checked()):
            if split_name(str(row.get("split") or "")) != "train":
                yield str(row["event"])


def _report_names(events: set[str]) -> None:
    """Warn of sentences about "Dana" or "I", since a model is only ever asked about PersonX."""
    checked = Random(0).sample(sorted(events), min(len(events), _EVENTS_CHECKED_FOR_NAMES))
    named = [b for b in map(bind, checked) if b.people.get("PersonX", "PersonX") != "PersonX"]
    if 10 * len(named) > len(checked):  # a graph of things has the odd "dad" too
        logger.warning(
            "Training events name their people, such as %r, but `infer` hands a model %r. "
            "Write them in that form for better answers.",
            named[0].text,
            named[0].prompt,
        )


def _report_leaks(train: Iterable[str], dev: Iterable[str]) -> None:
    known = set(map(event_digest, train))
    if leaked := sorted(event for event in dev if event_digest(event) in known):
        logger.warning(
            "%d dev events are also in the training data, such as %r, so the dev loss will look "
            "better than it is. `exclude=` leaves them out.",
            len(leaked),
            leaked[0],
        )
