"""From a user's list of events to tasks."""

import logging
from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from ifthen.annotation.coreference import MAX_MENTIONS, mentions, vote_on
from ifthen.annotation.database import read_settings
from ifthen.annotation.ledger import add_task
from ifthen.annotation.tasks import WRITING, new_task
from ifthen.datasets.answers import checked_text
from ifthen.errors import InputError
from ifthen.files.reading import read_table
from ifthen.files.streams import Source
from ifthen.files.table import listed
from ifthen.text.people import bind

logger = logging.getLogger(__name__)

MAX_EVENT_CHARACTERS = 500

_COLUMNS: dict[str, tuple[str, ...]] = {
    "event": ("events", "head", "text", "sentence"),
    "count": (),
    "example": (),
}


def read_events(source: Source, *, column: str | None = None) -> Iterator[str]:
    """Yield the events in a table's `column`, by default "event", or in a list with one a line."""
    columns = {column: ()} if column else _COLUMNS
    with read_table(source, columns=columns, lines="event") as table:
        if not column and "event" not in table.columns and table.columns:
            raise InputError(
                f"{table.name} has no column 'event'. Name one of {listed(table.columns)} with "
                "`column=`, or add a header row if it has none."
            )
        (position,) = table.require(column or "event")
        if not table.preview:
            raise InputError(f"{table.name} holds no events.")
        for record in table.checked():
            try:
                yield as_event(record.cells[position])
            except InputError as error:
                raise table.problem(record.line, str(error)) from None


def as_event(text: object) -> str:
    """Put variables in place of a sentence's people. An event stays as it is."""
    event = bind(" ".join(checked_text(text, "event", MAX_EVENT_CHARACTERS).split())).event
    if "PersonX" not in event:
        raise InputError(f"{event!r} has no person in it. Write PersonX for the one it is about.")
    if len(event.split()) < 2:
        raise InputError(f"{text!r} is only a person. An event also says what they do.")
    return event


def add_events(db: Connection, events: Iterable[str], *, coreference: bool) -> int:
    """Add a vote or the four writing tasks for each event, and return how many events are new."""
    quota, added = read_settings(db).quota, 0
    for event in events:
        if coreference and (vote := vote_on(event)):
            added += add_task(db, vote, quota)
            continue
        if coreference and mentions(event) > MAX_MENTIONS:
            logger.warning("%r has too many readings for a vote, and is taken as written.", event)
        tasks = [new_task(kind, event) for kind in WRITING]
        added += max([add_task(db, task, quota) for task in tasks])
        # It may be there as a reading, but no longer depends on the vote.
        keys = [(task.key,) for task in tasks]
        db.executemany("UPDATE tasks SET vote = NULL, wanted = TRUE WHERE key = ?", keys)
    return added
