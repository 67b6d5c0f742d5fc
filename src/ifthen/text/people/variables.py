"""Texts that are events already: "PersonX thanks PersonY", or "X thanks Y"."""

import re
from collections.abc import Mapping, Sequence

from ifthen.knowledge import VARIABLES
from ifthen.text.people.characters import Person
from ifthen.text.people.views import Binding
from ifthen.text.words import Tokens, mend, straighten

_SPELT_OUT = re.compile(r"\bperson ?([xyz])\b(?!-|['’]all)", re.IGNORECASE)
_LETTER = re.compile(r"(?<![\w'’-])[XYZxyz](?![\w-]|['’]all)")


def as_event(text: str) -> str | None:
    """Return the text with its variables spelt as PersonX, or None if it has none."""
    if _SPELT_OUT.search(text):
        return _SPELT_OUT.sub(lambda match: f"Person{match[1].upper()}", text.strip())
    if not _LETTER.search(text):
        return None
    tokens = Tokens(mend(text.strip()))
    letters = [index for index in range(len(tokens)) if _is_bare_variable(tokens, index)]
    event = tokens.text
    for token in (tokens[index] for index in reversed(letters)):
        event = f"{event[: token.start]}Person{token.text[0].upper()}{event[token.start + 1 :]}"
    return event if any(_acts(tokens, index) for index in letters) else None


def bind_event(text: str, event: str, first: str, context: Sequence[str], told: str) -> Binding:
    """Use an event as it is, but swap `first` with PersonX. `told` is its context, if bound."""
    swap = {first: "PersonX", "PersonX": first}
    rows = [as_event(row) or row for row in context]
    typed = [*(told.splitlines() or rows), event]
    lines = (" ".join(straighten(mend(row)).split()).rstrip(".") for row in typed)
    reading, event = rename("\n".join(lines), swap), rename(event, swap)
    people = {v: swap.get(v, v) for v in VARIABLES if v in reading}
    cast = {variable: Person(called, "variable") for variable, called in people.items()}
    prompt, everyone = straighten(event).removesuffix("."), tuple(people.values())
    return Binding(text, event, prompt, people, cast, True, reading, None, None, (*rows,), everyone)


def rename(event: str, variables: Mapping[str, str]) -> str:
    """Exchange variables, all at once."""
    return re.sub("Person[XYZ]", lambda match: variables.get(match[0], match[0]), event)


def _is_bare_variable(tokens: Tokens, index: int) -> bool:
    """Rule out "an X", "Malcolm X", "the iPhone X" and "X rays"."""
    before, after = tokens[index - 1], tokens[index + 1]
    is_name = before.is_open_class and not (before.text.islower() or before.verb)
    is_name &= len(before.text) > 1
    is_part = before.is_a("article") or before.text.isdigit() or after.noun in ("ray", "axis")
    return tokens[index].word.rstrip(".") in ("x", "y", "z") and not (is_name or is_part)


def _acts(tokens: Tokens, index: int) -> bool:
    token, before, after = tokens[index], tokens[index - 1], tokens.verb_at(index + 1)
    opens = not before.is_word or before.is_a("subordinator", "connective")
    has_verb = after.is_finite_verb or after.verb or after.word in ("thanks", "likes")
    has_partner = after.word == "and" and tokens[index + 2].word in ("y", "z")
    return opens and token.text != "y" and bool(has_verb or has_partner or token.clitic)  # y: why
