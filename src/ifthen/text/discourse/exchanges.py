"""Tell two people taking turns from one person going on, where no label says who speaks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ifthen.text.words import is_a, is_mostly, look_up, straighten, words_of

_QUOTATION = re.compile(r'"[^"]*"')
_I = frozenset("i me my mine im we our".split())
_YOU = frozenset("you your yours yourself u ur please".split())


def is_exchange(rows: Sequence[str]) -> bool:
    """Tell whether any row plainly answers the one before it."""
    unquoted = [_QUOTATION.sub("", straighten(row)) for row in rows] if len(rows) > 1 else []
    return any(_answers(*pair) for pair in pairwise(unquoted))


def _answers(first: str, second: str) -> bool:
    said, reply = words_of(first), words_of(second)
    if not (said and reply):
        return False
    if "?" in first or _opens_with(said, first, "greeting") or _opens_with(reply, second, "reply"):
        return True
    if _YOU.intersection(said) or _is_request(said):
        # "You lied to me. You hurt me." goes on addressing the same person.
        return reply[0] not in _YOU or reply[1:2] == ["'re"]
    turns_round = bool(_YOU.intersection(reply)) or "?" in second or _is_request(reply)
    return turns_round and not (_I.intersection(said) and reply[0] in _I and "?" not in second)


def _opens_with(words: Sequence[str], row: str, kind: str) -> bool:
    """Tell "No, thanks" and "Me too" from "No one came"."""
    stands_alone = row[len(words[0]) :][:1] in ",.!?"
    is_word = is_a(words[0], kind) and (stands_alone or not is_a(words[0], "reply-if-alone"))
    return is_word or is_a("-".join(words[:2]), kind)


def _is_request(words: Sequence[str]) -> bool:
    """Tell "Close the door" from "Work was slow"."""
    first, second, *_ = *words, ""
    if first in ("don't", "let", "be"):
        return True
    entry, following = look_up(first), look_up(second)
    has_object = is_a(second, "determiner") or second in ("me", "my", "it", "us", "them")
    is_verb = has_object or (is_mostly(first, "verb") and following.form not in ("past", "s"))
    return entry.form == "base" and not is_a(second, "auxiliary") and (is_verb or not entry.noun)
