"""Where the answers to a question in words lie in a graph.

"What leaves people embarrassed?" gives a tail and asks for events. "Why do people cry?" gives an
event and asks for its tails.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ifthen.graph.words import content_words, fold, words
from ifthen.text.discourse.questions import CAUSE, EFFECT, kind_of

_OTHERS = "(?:others|other people|person ?y)"
_WHO = f"(?:{_OTHERS}|people|someone|somebody|a person|one|you|me|us|them|him|her|person ?x)"
_WHAT = r"what(?: \w+){0,2}?"
_MAKES = f"{_WHAT} (?:makes?|made|leaves?|left|gets?|causes?|leads?) {_WHO}(?: to)?"
_WHEN = f"(?:when|why) (?:do|does|would|might) {_WHO}"
_FEELINGS, _EFFECTS = ("xReact", "oReact"), ("xEffect", "oEffect")

# How a question opens, and where its answers lie. The first that fits wins.
_OPENINGS = (
    (f"(?:{_MAKES}|{_WHEN}) feel(?:ing)?", _FEELINGS),
    (f"(?:{_MAKES}|{_WHEN}) want", ("xWant", "oWant")),
    (f"(?:{_MAKES}|{_WHEN}) (?:seem|look|appear)", ("xAttr",)),
    (f"{_WHEN} need|{_WHAT} (?:needs|requires)", ("xNeed",)),
    (f"{_WHAT} do(?:es)? {_WHO} do(?: in order)? to", ("xIntent",)),
    (f"{_MAKES}|(?:when|why) (?:is|are) {_WHO}", (*_FEELINGS, *_EFFECTS)),
    (f"{_WHAT} (?:causes?|leads? to|results? in)", (*_FEELINGS, *_EFFECTS)),
)

_RELATIONS = {
    "xIntent": ("xIntent", "xReason"),
    CAUSE: ("xIntent", "xNeed", "xReason", "isAfter"),
    EFFECT: (*_EFFECTS, *_FEELINGS, "xWant", "oWant", "isBefore", "Causes"),
}
_IS_QUESTION = re.compile(r"(?:what|why|how|who|where|which)\b.* |.*\?$")
_LINK = "(?P<link>when|whenever|if|once|after|before)"
_CLAUSES = (
    re.compile(rf"{_LINK} (?P<event>.+?),? (?P<ask>(?:what|why|how)\b.*)"),
    re.compile(rf"(?P<ask>.+?),? {_LINK} (?P<event>.+)"),
)
_DONE_TO = re.compile(r"some(?:one|body) .*\b(?:them|you|me|us)\b")
_ANYONE = frozenset("people person someone somebody anyone anybody one others something".split())
_ASKING = _ANYONE | frozenset(
    """
    happen happens happened feel feels felt react need needs needed want wants wanted must might
    may can first next afterwards beforehand usually often likely cause causes caused reason
    reasons effect effects result results consequence consequences kind sort type describe seen
    like come comes going tell
    """.split()
)
_PARTICLES = frozenset("up down out off over".split())
_NEGATIONS = frozenset({"not", "n't", "never", "no"})


class Question(NamedTuple):
    """The words to look for, and the relations under which the answers would lie."""

    words: str
    relations: tuple[str, ...]


def read_reverse_question(query: str, available: Sequence[str]) -> Question | None:
    """Return what a reverse look-up asks for, or None if the query is not one."""
    asked = fold(query).rstrip("? ")
    for opening, relations in _OPENINGS:
        if match := re.fullmatch(f"({opening}) (.+)", asked):
            about_others = [name for name in relations if name.startswith("o")]
            meant = about_others if about_others and re.search(_OTHERS, match[1]) else relations
            present = tuple(name for name in meant if name in available)
            return Question(" ".join(content_words(match[2])) or match[2], present or (*available,))
    return None


def read_forward_question(query: str, available: Sequence[str]) -> list[Question]:
    """Return the event that a question names, in all its words and then in fewer, if it is one."""
    if not _IS_QUESTION.match(fold(query)):
        return []
    asked = fold(query).rstrip("? ")
    clauses = next(filter(None, (pattern.fullmatch(asked) for pattern in _CLAUSES)), None)
    ask, link, event = clauses.group("ask", "link", "event") if clauses else (asked, "", "")
    main, further = _telling(ask, _ASKING), _telling(event, _ANYONE)
    kind = kind_of(f"{ask} before") if link == "before" else kind_of(ask)
    kind = kind or (kind_of(f"{ask} after") if link else None)
    meant = _RELATIONS.get(kind, (kind,)) if kind else ()
    if re.search(_OTHERS, ask) or _DONE_TO.match(event):
        meant = tuple(name for own in meant if (name := f"o{own[1:]}") in available) or meant
    relations = tuple(dict.fromkeys(n for n in meant if n in available)) or (*available,)
    optional = {*_PARTICLES, *map(str.casefold, re.findall(r"(?<=\w )[A-Z]\w+", query))}
    tries = (
        " ".join(word for word in told if word not in without)
        for told in (main + further, main)
        for without in ((), optional)
    )
    return [Question(found, relations) for found in dict.fromkeys(tries) if found]


def _telling(clause: str, idle: frozenset[str]) -> list[str]:
    """Return the words that tell one event from another, with every negation as "not"."""
    kept = {*content_words(clause), *_PARTICLES} - idle - {"ca"}  # as in "ca n't"
    found = ("not" if word in _NEGATIONS else word for word in words(clause))
    return [word for word in found if word in kept or word == "not"]
