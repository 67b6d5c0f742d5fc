"""What "it" and "them" stand for, since "PersonX failed it" tells a model little."""

import re
from collections.abc import Iterable, Mapping

from ifthen.text.people.characters import Mention
from ifthen.text.words.lexicon import look_up
from ifthen.text.words.lists import is_a
from ifthen.text.words.tokens import Tokens

_LONGEST_PHRASE = 3
_OBJECT = re.compile(r"\b(?P<verb>\w+) (?P<pronoun>it|them)\b(?!'| that\b)(?= ?(?P<next>\w*))")
_IDIOMS = frozenset("do make get take mean appreciate doubt".split())


def first_thing(tokens: Tokens, words: range, people: Iterable[Mention]) -> dict[str, str]:
    """Return the first thing that a clause names, under its pronoun: {"it": "the exam"}."""
    taken = {i for m in people if m.case != "possessive" for i in range(m.first, m.end)}
    for index in words:
        token = tokens[index]
        if not (is_a(token.word, "determiner") or token.is_possessive) or index + 1 in taken:
            continue
        if nouns := _noun_phrase(tokens, index + 1):
            return {"them" if look_up(nouns[-1]).plural else "it": " ".join(["the", *nouns])}
    return {}


def with_things(prompt: str, things: Mapping[str, str]) -> str:
    """Spell out an object "it" or "them", unless the clause has named a thing of its own."""
    match = _OBJECT.search(prompt)
    if not match or match["pronoun"] not in things:
        return prompt
    before, after = prompt[: match.start("pronoun")], prompt[match.end("pronoun") :]
    verb = look_up(match["verb"]).verb
    is_object = verb not in _IDIOMS if verb else is_a(match["verb"], "preposition")
    if (
        not is_object
        or is_a(match["next"], "auxiliary")
        or match["next"] in ("here", "when")  # "loves it here"
        or re.search(r"\b(?:an?|the) |'s |Person[XYZ] for $", before)
    ):
        return prompt
    return before + things[match["pronoun"]] + after


def _noun_phrase(tokens: Tokens, first: int) -> list[str]:
    words: list[str] = []
    has_noun = False
    for token in tokens.all[first : first + _LONGEST_PHRASE]:
        is_noun = bool(token.entry.noun) or not token.entry.known
        if not token.is_open_class or (has_noun and (token.is_finite_verb or not is_noun)):
            break
        if is_a(token.word, "time"):
            return words if has_noun and not look_up(words[-1]).adjective else []
        words.append(token.word)
        has_noun = is_noun
    return words if has_noun else []
