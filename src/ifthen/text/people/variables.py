"""Texts that are events already: "PersonX thanks PersonY", or "X thanks Y"."""

import re
from collections.abc import Mapping, Sequence

from ifthen.knowledge import VARIABLES
from ifthen.text.people.characters import Person
from ifthen.text.people.views import Binding
from ifthen.text.words.lists import is_a
from ifthen.text.words.mending import mend
from ifthen.text.words.tokens import Tokens, straighten

_VARIABLE = re.compile(r"Person[XYZ]")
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
    if not any(_acts(tokens, index) for index in letters):
        return None
    event = tokens.text
    for token in (tokens[index] for index in reversed(letters)):
        event = f"{event[: token.start]}Person{token.text[0].upper()}{event[token.start + 1 :]}"
    return event


def variable_named(words: str) -> str | None:
    """Return "PersonY" for "person y" or "Y"."""
    letter = re.fullmatch(r"(?:person ?)?([xyz])", words.strip(), re.IGNORECASE)
    return f"Person{letter[1].upper()}" if letter else None


def bind_event(text: str, event: str, first: str, context: Sequence[str]) -> Binding:
    """Use an event as it is, except that the variable `first` changes places with PersonX."""
    swap = {first: "PersonX", "PersonX": first}
    rows = [as_event(row) or row for item in context for row in item.splitlines() if row.strip()]
    lines = [" ".join(straighten(mend(row)).split()).rstrip(".") for row in [*rows, event]]
    reading = "\n".join(lines)
    people = {
        swap.get(variable, variable): variable for variable in VARIABLES if variable in reading
    }
    return Binding(
        text,
        rename(event, swap),
        rename(straighten(event).removesuffix("."), swap),
        dict(sorted(people.items())),
        {variable: Person(called, "variable") for variable, called in people.items()},
        plural_things=True,
        reading=rename(reading, swap),
        context=tuple(rows),
        everyone=tuple(people.values()),
    )


def rename(event: str, variables: Mapping[str, str]) -> str:
    """Exchange variables, all at once."""
    return _VARIABLE.sub(lambda match: variables.get(match[0], match[0]), event)


def _is_bare_variable(tokens: Tokens, index: int) -> bool:
    """Rule out "an X", "Malcolm X", "the iPhone X" and "X rays"."""
    before, following = tokens[index - 1], tokens[index + 1]
    if tokens[index].word.rstrip(".") not in ("x", "y", "z") or following.entry.noun in (
        "ray",
        "axis",
        "chromosome",
    ):
        return False
    is_name = before.is_open_class and not before.text.islower() and not before.entry.verb
    is_part = (
        before.word in ("a", "an", "the", "generation", "gen", "letter") or before.text.isdigit()
    )
    return not (is_name or is_part) or before.word in ("x", "y", "z")


def _acts(tokens: Tokens, index: int) -> bool:
    if tokens[index].word != "x" and not tokens[index].text.isupper():
        return False  # "y" is chat for "why".
    before, following = tokens[index - 1], tokens[tokens.after_adverbs(index + 1)]
    opens = not before.is_word or is_a(before.word, "subordinator", "connective")
    has_verb = (
        following.is_finite_verb or following.entry.verb or following.word in ("thanks", "likes")
    )
    has_partner = following.word == "and" and tokens[index + 2].word in ("y", "z")
    return opens and bool(has_verb or has_partner or tokens[index].clitic)
