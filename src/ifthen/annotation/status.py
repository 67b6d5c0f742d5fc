"""How far a project has come."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from sqlite3 import Connection
from typing import Any

from ifthen.annotation.ledger import read_answers, read_tasks
from ifthen.annotation.tasks import COREFERENCE, KINDS, VALIDATION
from ifthen.graph.words import fold

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Progress:
    """One kind of task: `answers` that count, those still `missing`, and live leases."""

    tasks: int
    finished: int
    answers: int
    missing: int
    leased: int


@dataclass(frozen=True, slots=True)
class Worker:
    """A worker who came with a returned file, or whose link was revoked, has no link."""

    name: str
    has_link: bool
    excluded: bool
    answers: int
    skipped: int


@dataclass(frozen=True, slots=True)
class Undecided:
    """An event whose vote kept no reading. `votes` counts the `voters` who accept each."""

    event: str
    voters: int
    votes: Mapping[str, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """The state of a project.

    Attributes:
        events: Those to write tails for, of which `readings` were kept by a vote.
        set_aside: Answers that are stored but do not count.
        short_of_workers: Open tasks that the workers with a link cannot finish between them.
        undecided: Events that get no writing tasks until one of their readings is added as it is.
    """

    events: int
    readings: int
    kinds: Mapping[str, Progress]
    workers: tuple[Worker, ...]
    set_aside: int
    short_of_workers: int
    undecided: tuple[Undecided, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


_EVENTS = "SELECT count(*), count(vote) FROM tasks WHERE wanted AND kind = 'attributes'"
_KINDS = """
    SELECT kind, count(*), sum(NOT missing), sum(quota - missing), sum(missing),
        sum((SELECT count(*) FROM leases WHERE task = key AND expires > ?))
    FROM tasks WHERE wanted GROUP BY kind
"""
_WORKERS = """
    SELECT name, link NOT NULL, excluded,
        (SELECT count(*) FROM answers WHERE worker = name),
        (SELECT count(*) FROM leases WHERE worker = name AND declined = 'skipped')
    FROM workers ORDER BY folded
"""
_SET_ASIDE = "SELECT count(*) FROM answers JOIN tasks ON task = key WHERE NOT (counted AND wanted)"
_ACTIVE = "SELECT name FROM workers WHERE link NOT NULL AND NOT excluded"
_SHORT = f"""
    WITH active AS ({_ACTIVE})
    SELECT count(*) FROM tasks WHERE wanted AND missing AND missing > (SELECT count(*) FROM active)
        - (SELECT count(*) FROM answers WHERE task = key AND +worker IN active)
        - (SELECT count(*) FROM leases WHERE task = key AND declined NOT NULL AND +worker IN active)
"""


def read_status(db: Connection, now: float) -> Status:
    events, readings = db.execute(_EVENTS).fetchone()
    kinds = {kind: Progress(*counts) for kind, *counts in db.execute(_KINDS, (now,))}
    return Status(
        events=events,
        readings=readings,
        kinds={kind: kinds[kind] for kind in KINDS if kind in kinds},
        workers=tuple(
            Worker(name, bool(has_link), bool(excluded), answers, skipped)
            for name, has_link, excluded, answers, skipped in db.execute(_WORKERS)
        ),
        set_aside=db.execute(_SET_ASIDE).fetchone()[0],
        short_of_workers=db.execute(_SHORT).fetchone()[0],
        undecided=read_undecided(db),
    )


def read_undecided(db: Connection) -> tuple[Undecided, ...]:
    events = {
        e for (e,) in db.execute("SELECT folded FROM tasks WHERE kind = 'attributes' AND wanted")
    }
    found = []
    for vote in read_tasks(db, "kind = ? AND NOT missing", COREFERENCE):
        if events.isdisjoint(map(fold, vote.options)):
            ballots = [answer.votes for answer in read_answers(db, "key = ? AND counted", vote.key)]
            votes = {option: sum(cast[option] for cast in ballots) for option in vote.options}
            found.append(Undecided(vote.event, len(ballots), votes))
    return tuple(found)


def warn_of_undecided(db: Connection) -> None:
    if undecided := read_undecided(db):
        logger.warning(
            "Events left out, as no reading won their vote: %d, such as %r. The status lists them.",
            *(len(undecided), undecided[0].event),
        )


def warn_of_small_team(db: Connection, kind: str, judges: int) -> None:
    """Say so if the invited workers cannot give every tail of a kind of task its `judges`."""
    team = [name for (name,) in db.execute(_ACTIVE)]
    (short,) = db.execute(f"{_SHORT} AND kind = ?", (kind,)).fetchone()
    wrote = f"SELECT 1 FROM answers WHERE tails != '{{}}' AND worker IN ({_ACTIVE})"
    if short:
        logger.warning(
            "The team is too small to finish %d %s tasks. Judges for each: %d. "
            "Workers invited: %d. Invite more, or ask for fewer judges.",
            *(short, kind, judges, len(team)),
        )
    elif kind == VALIDATION and len(team) == judges and db.execute(wrote).fetchone():
        logger.warning(
            "The team is too small to give each tail %d judges, as nobody judges their own. "
            "Invite one more worker before the tasks fill up.",
            judges,
        )
