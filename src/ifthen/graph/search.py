"""Finding events and tails by their words, or by a question."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, tee
from sqlite3 import Connection
from typing import Literal, TypeVar

from ifthen.documents import Document
from ifthen.errors import InputError
from ifthen.graph.lookup import stored_tails, tail_key
from ifthen.graph.questions import Question, read_forward_question, read_reverse_question
from ifthen.graph.schema import ID_MASK
from ifthen.graph.selection import JOINED, Names, id_list, relation_names
from ifthen.graph.words import content_words, fold
from ifthen.knowledge import Triple, is_none

MAX_QUERY_WORDS = 100
NEAREST_EVENTS = 5

Within = Literal["events", "tails", "both"]
Matched = Literal["words", "tails", "events", "meaning"]
Nearest = Callable[[str], Sequence[str]]
"""Gives the few stored events that mean most nearly the same as a text."""

_Item = TypeVar("_Item")
_Found = tuple[str, int, str]  # an event, a relation's id and a tail


@dataclass(frozen=True, slots=True, kw_only=True)
class Matches(Document):
    """One page of a word search, closest matches first.

    Attributes:
        words: What was looked for: the query, or the heart of a question.
        relations: Those that were searched, or None for all.
        events: Events that have all the words.
        triples: Triples whose tail has them all, or that answer a question about those events.
        more: Whether either list goes on past this page.
        matched: How: by the query's "words", by a question's in "tails" or in "events", or by
            the "meaning" of a question whose words no event has.
    """

    query: str
    words: str
    relations: tuple[str, ...] | None
    events: tuple[str, ...]
    triples: tuple[Triple, ...]
    more: bool
    matched: Matched = "words"


@dataclass(frozen=True, slots=True)
class _Reading:
    """One way to take a query. Nothing is looked up until its results are iterated."""

    matched: Matched
    words: str
    relations: Mapping[int, str] | None
    events: Iterable[str] = ()
    triples: Iterable[_Found] = ()


def search(
    connection: Connection,
    query: str,
    *,
    within: Within,
    relations: Names,
    limit: int,
    offset: int,
    nearest: Nearest | None = None,
) -> Matches:
    """Return a page of the first reading of the query that finds anything."""
    if within not in ("events", "tails", "both"):
        raise InputError(f"Cannot search in {within!r}. Choose from: events, tails, both.")
    chosen = None if relations is None else relation_names(connection, relations)
    tried = []
    for reading in _readings(connection, query, within, chosen, nearest):
        events = _page(reading.events if within != "tails" else (), offset + limit + 1, 0)
        found = _page(reading.triples if within != "events" else (), offset + limit + 1, 0)
        tried.append(reading)
        if events or found:
            break
    else:
        reading = tried[0]
    page = slice(offset, offset + limit)
    return Matches(
        query=query,
        words=reading.words,
        relations=None if reading.relations is None else tuple(reading.relations.values()),
        events=events[page],
        triples=_counted(connection, found[page], relation_names(connection)),
        more=max(len(events), len(found)) > page.stop,
        matched=reading.matched,
    )


def _readings(
    connection: Connection,
    query: str,
    within: Within,
    chosen: Mapping[int, str] | None,
    nearest: Nearest | None,
) -> Iterator[_Reading]:
    known = relation_names(connection)

    def under(question: Question) -> Mapping[int, str] | None:
        narrows = chosen is None and len(question.relations) < len(known)
        return relation_names(connection, question.relations) if narrows else chosen

    expression, names = _all_of(query), list(known.values())
    literal = _Reading(
        "words",
        query,
        chosen,
        _events(connection, expression, chosen),
        _triples(connection, expression, chosen),
    )
    if within != "events" and (reverse := read_reverse_question(query, names)):
        found = _triples(connection, _all_of(reverse.words), under(reverse))
        yield _Reading("tails", reverse.words, under(reverse), triples=found)
    is_surely_asked = query.rstrip().endswith("?")
    if not is_surely_asked:  # "how to cook" may well be part of a tail.
        yield literal
    questions = read_forward_question(query, names)
    for question in questions:
        forms, relations = _in_any_form(question.words), under(question)
        listed, asked, closest = tee(_events(connection, forms, relations), 3)
        is_answered = any(_answers(connection, islice(closest, 1), relations or known))
        if not is_answered and chosen is None and (effects := _effects_for(question, known)):
            found = _triples(connection, forms, effects)
            yield _Reading("tails", question.words, effects, triples=found)
        answers = _answers(connection, asked, relations or known)
        yield _Reading("events", question.words, relations, listed, answers)
    if is_surely_asked:
        yield literal
    if questions and nearest:
        words, relations = questions[0].words, under(questions[0])
        events = nearest(f"PersonX {words}")
        answers = _answers(connection, events, relations or known)
        yield _Reading("meaning", words, relations, events, answers)


def _effects_for(question: Question, known: Mapping[int, str]) -> dict[int, str]:
    """Crying is seldom meant, so why people cry is told by the events that have it as an effect."""
    asks_why = "xIntent" in question.relations and len(question.relations) < len(known)
    return {n: name for n, name in known.items() if asks_why and name in ("xEffect", "oEffect")}


def list_events(connection: Connection, relations: Names, limit: int, offset: int) -> list[str]:
    """Return events in the order of arrival: all of them, or those with any of the relations."""
    asked = _has_any(None if relations is None else relation_names(connection, relations))
    query = f"SELECT text FROM events WHERE {asked} ORDER BY id LIMIT ? OFFSET ?"
    return [text for (text,) in connection.execute(query, (limit, offset))]


def suggest_events(connection: Connection, text: str, limit: int = 5) -> tuple[str, ...]:
    """Return events with all of a text's content words, or else with its first few or its last."""
    words = content_words(text)[:6]
    for some in (*(words[:size] for size in range(len(words), 1, -1)), words[-1:], words[:1]):
        if found := some and _page(_events(connection, _all_of(" ".join(some)), None), limit, 0):
            return found
    return ()


def check_page(limit: int, offset: int) -> None:
    if not (1 <= limit < 2**31 and 0 <= offset < 2**31):
        raise InputError(
            f"The limit must be from 1 and the offset from 0, up to {2**31 - 1:,}: "
            f"they are {limit} and {offset}."
        )


def _all_of(query: str) -> str:
    """Quote every word, so that FTS5 reads none of them as an operator."""
    words = list(dict.fromkeys(query.split()))
    if len(words) > MAX_QUERY_WORDS:
        raise InputError(f"The query has more than {MAX_QUERY_WORDS} different words.")
    return " ".join(map(_quoted, words)) or '""'


def _in_any_form(words: str) -> str:
    """Widen each word to what the index's stemmer keeps apart: "bought", "buy" and "buys"."""
    from ifthen.text.words.verbs import base_form, third_person  # Plain searches need no word list.

    def forms(word: str) -> Iterable[str]:
        if word == "not":
            return ("not", "never", "no", "cannot", "t")  # The index cuts "doesn't" in two.
        return dict.fromkeys([word, base := base_form(word), third_person(base)])

    return " AND ".join(f"({' OR '.join(map(_quoted, forms(word)))})" for word in words.split())


def _quoted(word: str) -> str:
    return '"' + word.replace('"', '""') + '"'


def _has_any(relations: Mapping[int, str] | None) -> str:
    if not relations:
        return "true"
    return f"""EXISTS (SELECT * FROM {JOINED} WHERE event = events.id
        AND relation IN ({id_list(relations)}))"""


def _events(
    connection: Connection, expression: str, relations: Mapping[int, str] | None
) -> Iterator[str]:
    rows = connection.execute(
        f"""SELECT events.text FROM event_words
        CROSS JOIN events ON events.id = event_words.rowid & {ID_MASK}
        WHERE event_words MATCH ? AND {_has_any(relations)} ORDER BY event_words.rowid""",
        (expression,),
    )
    yield from (text for (text,) in rows)


def _answers(
    connection: Connection, events: Iterable[str], relations: Mapping[int, str]
) -> Iterator[_Found]:
    """Yield what people wrote for each event in turn, the commonest first."""
    numbers, seen = {name: number for number, name in relations.items()}, set()
    for event in events:
        if fold(event) not in seen:
            seen.add(fold(event))
            stored = stored_tails(connection, event, relations)
            tails = [(name, tail) for name in stored for tail in stored[name]]
            for name, tail in sorted(tails, key=lambda found: -found[1].count):
                if not is_none(tail.text):
                    yield event, numbers[name], tail.text


def _triples(
    connection: Connection, expression: str, relations: Mapping[int, str] | None
) -> Iterator[_Found]:
    """Yield each matching event, relation and tail once, though several sources may have it."""
    expression = f"tail : ({expression})"
    if relations:
        expression += f" AND relation : ({' OR '.join(map(str, relations))})"
    seen = set()
    for event, relation, tail in connection.execute(
        f"""SELECT events.text, triples.relation, triples.tail FROM tail_words
        CROSS JOIN triples ON triples.id = tail_words.rowid & {ID_MASK}
        CROSS JOIN answers ON answers.id = triples.answers
        CROSS JOIN events ON events.id = answers.event
        WHERE tail_words MATCH ? ORDER BY tail_words.rowid""",
        (expression,),
    ):
        if (key := (fold(event), relation, tail_key(tail))) not in seen:
            seen.add(key)
            yield event, relation, tail


def _counted(
    connection: Connection, found: Iterable[_Found], names: Mapping[int, str]
) -> tuple[Triple, ...]:
    """Give each triple the count that `show` gives it."""

    @cache
    def counts(event: str, relation: int) -> dict[str, int]:
        (tails,) = stored_tails(connection, event, {relation: names[relation]}).values()
        return {tail_key(tail.text): tail.count for tail in tails}

    return tuple(
        Triple(event, names[relation], tail, counts(event, relation)[tail_key(tail)])
        for event, relation, tail in found
    )


def _page(items: Iterable[_Item], limit: int, offset: int) -> tuple[_Item, ...]:
    return tuple(islice(items, offset, offset + limit))
