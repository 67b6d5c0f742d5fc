"""Bind the people whom the user named, in place of the guess."""

import re
from collections.abc import Mapping, Sequence

from ifthen.errors import InputError, closest_match
from ifthen.knowledge import VARIABLES
from ifthen.text.people.coreference import Chain, find_chains
from ifthen.text.people.mentions import Mention, name, pronoun_at, role
from ifthen.text.people.roles import is_role
from ifthen.text.words.tokens import Sentence


def parse_people(option: str) -> dict[str, str]:
    """Read "Alex,Taylor" or "PersonX=Alex,PersonY=Taylor" into names by variable."""
    parts = [part.strip() for part in option.split(",") if part.strip()]
    if not parts:
        raise InputError('No people were named. Give names in order, such as "Alex,Taylor".')
    if not any("=" in part for part in parts):
        return _in_order(parts)
    if not all("=" in part for part in parts):
        raise InputError(
            f"Give every person in {option!r} a variable, as in "
            '"PersonX=Alex,PersonY=Taylor", or none, as in "Alex,Taylor".'
        )
    return _by_variable([(part.partition("=")[0], part.partition("=")[2]) for part in parts])


def chosen_chains(
    sentence: Sentence, guessed: list[Mention], people: Mapping[str, str] | Sequence[str]
) -> dict[str, Chain]:
    """Return the mentions of each named person, with the pronouns that refer to them."""
    if isinstance(people, str):
        names = parse_people(people)
    elif isinstance(people, Mapping):
        names = _by_variable(list(people.items()))
    else:
        names = _in_order(people)
    for variable in VARIABLES:
        if variable in sentence.text and names.setdefault(variable, variable) != variable:
            raise InputError(
                f"The text already has a {variable}. Give {names[variable]!r} another variable."
            )
    taken: set[int] = set()
    chosen: dict[str, Chain] = {}
    # Longer names choose first, so that "Ana" does not take half of "Ana María".
    for variable, words in sorted(names.items(), key=lambda item: -len(item[1])):
        found = _occurrences(sentence, words, taken)
        taken.update(index for mention in found for index in range(mention.first, mention.end))
        chosen[variable] = Chain(found, found[0].pronouns)
    others = [m for m in guessed if taken.isdisjoint(range(m.first, m.end))]
    _add_pronouns(sentence, list(chosen.values()), others)
    return dict(sorted(chosen.items()))


def _add_pronouns(sentence: Sentence, chosen: list[Chain], others: list[Mention]) -> None:
    """Give the chosen people their pronouns and short names, for which the `others` compete."""
    chain_of = {mention: chain for chain in chosen for mention in chain.mentions}
    others = [m.owner if m.owner and m.owner.kind == "pronoun" else m for m in others]
    for found in find_chains(sentence, sorted([*chain_of, *others], key=lambda m: m.first)):
        if chain := next((chain_of[m] for m in found.mentions if m in chain_of), None):
            chain.pronouns = chain.pronouns or found.pronouns
            chain.mentions += [m for m in found.mentions if m not in chain_of]


def _occurrences(sentence: Sentence, words: str, taken: set[int]) -> list[Mention]:
    """Find a name as whole words in any letter case, except that "Will" is not "will"."""
    wanted = Sentence(words).tokens
    spans = [
        range(first, first + len(wanted))
        for first in range(len(sentence) if wanted else 0)
        if all(sentence[first + offset].word == token.word for offset, token in enumerate(wanted))
    ]
    if not spans:
        near = closest_match(words, (token.text for token in sentence.tokens))
        raise InputError(f"{words!r} is not in the text, so it cannot be one of its people.{near}")
    is_word = len(wanted) == 1 and wanted[0].entry.known
    exact = [span for span in spans if is_word and sentence[span.start].text == wanted[0].text]
    mentions: list[Mention] = []
    for span in exact or spans:
        if taken.isdisjoint(span) and not (mentions and span.start < mentions[-1].end):
            mentions.append(_mention(sentence, span.start, span.stop))
    if not mentions:
        raise InputError(f"{words!r} was given for two people. Name each person once.")
    return mentions


def _mention(sentence: Sentence, first: int, end: int) -> Mention:
    head, last = sentence[first], sentence[end - 1]
    if end == first + 1 and (pronoun := pronoun_at(sentence, first)):
        return pronoun
    if head.text in VARIABLES:
        return Mention(first, end, head.text, "variable")
    is_described = last.text.islower() and (not head.is_open_class or is_role(last.word))
    return (role if is_described else name)(sentence, first, end)


def _in_order(names: Sequence[str]) -> dict[str, str]:
    if len(names) > len(VARIABLES):
        raise InputError(f"An event has three people at most, but {len(names)} were named.")
    return _by_variable(list(zip(VARIABLES, names, strict=False)))


def _by_variable(pairs: list[tuple[str, str]]) -> dict[str, str]:
    names: dict[str, str] = {}
    for key, words in pairs:
        letter = re.fullmatch(r"(?:person ?)?([xyz])", str(key).strip(), re.IGNORECASE)
        if not letter:
            raise InputError(f"Unknown variable {key!r}. Choose from: {', '.join(VARIABLES)}.")
        variable = f"Person{letter[1].upper()}"
        if variable in names:
            raise InputError(f"{variable} was given two names. Give it one.")
        if not isinstance(words, str) or not words.strip():
            raise InputError(f"{variable} needs a name, but was given {words!r}.")
        names[variable] = words.strip()
    return names
