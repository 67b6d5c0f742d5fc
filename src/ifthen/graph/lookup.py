"""What people wrote about one event."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from sqlite3 import Connection
from typing import Any

from ifthen.errors import InputError
from ifthen.graph.selection import JOINED, id_list
from ifthen.graph.words import VARIABLE_WORDS, fold
from ifthen.knowledge import NONE, is_none

MAX_QUERY_CHARACTERS = 10_000


@dataclass(frozen=True, slots=True)
class StoredTail:
    """A tail that `count` people gave, in its commonest spelling."""

    text: str
    count: int


Tails = dict[str, tuple[StoredTail, ...]]
"""Tails by relation, commonest first. A relation that nobody was asked about is absent."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Lookup:
    """The stored event that a text spells, or None with some `suggestions` in its place."""

    text: str
    event: str | None
    relations: Tails
    suggestions: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "event": self.event,
            "relations": tails_to_dict(self.relations),
            "suggestions": list(self.suggestions),
        }


def tails_to_dict(relations: Tails) -> dict[str, Any]:
    return {name: {"tails": list(map(asdict, tails))} for name, tails in relations.items()}


def checked_query(text: str) -> str:
    """Return a query as SQLite can take it, refusing one that is blank or too long."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InputError(f"The text is longer than {MAX_QUERY_CHARACTERS:,} characters.")
    if not text.strip():
        raise InputError("The text is empty. Give some words, such as 'PersonX bakes bread'.")
    return text.encode("utf-8", "replace").decode().replace("\0", " ")


def find_event(connection: Connection, text: str) -> str | None:
    """Return the stored spelling of an event, which may be told with names or in the past."""
    for spelling in _spellings(text):
        found = connection.execute(
            "SELECT text FROM events WHERE folded = ? ORDER BY text != ?, id",
            (fold(spelling), spelling),
        ).fetchone()
        if found:
            return str(found[0])
    return None


def stored_tails(connection: Connection, event: str, relations: Mapping[int, str]) -> Tails:
    """Add up an event's tails over every source, merging spellings that `fold` takes as one."""
    spellings: dict[int, dict[str, dict[str, int]]] = {}
    for relation, tail, count in connection.execute(
        f"""SELECT relation, tail, count FROM events CROSS JOIN {JOINED}
        WHERE folded = ? AND event = events.id AND relation IN ({id_list(relations)})""",
        (fold(event),),
    ):
        ways = spellings.setdefault(relation, {}).setdefault(tail_key(tail), {})
        ways[tail] = ways.get(tail, 0) + count
    return {
        name: _commonest_first(spellings[number])
        for number, name in relations.items()
        if number in spellings
    }


def tail_key(tail: str) -> str:
    return NONE if is_none(tail) else fold(tail)


def _commonest_first(tails: Mapping[str, dict[str, int]]) -> tuple[StoredTail, ...]:
    merged = (
        StoredTail(max(ways, key=ways.__getitem__), sum(ways.values())) for ways in tails.values()
    )
    return tuple(sorted(merged, key=lambda tail: -tail.count))


def _spellings(text: str) -> Iterator[str]:
    yield text
    # Binding loads word lists, which an event that is spelt as stored has no need of.
    from ifthen.text.people import bind

    binding = bind(text)
    for event in dict.fromkeys([binding.prompt, binding.event]):
        yield event
        yield from _in_the_present(event)


def _in_the_present(event: str) -> Iterator[str]:
    """Guess at ATOMIC's tense, taking the verb to follow PersonX or an adverb after it."""
    from ifthen.text.words.verbs import base_form, third_person

    words = fold(event).split()
    if words and words[0] in VARIABLE_WORDS:
        for at, word in enumerate(words[1:3], 1):
            yield " ".join([*words[:at], third_person(base_form(word)), *words[at + 1 :]])
