"""People whom the user names, and names that only the rest of a text gives away."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ifthen.errors import InputError
from ifthen.knowledge import VARIABLES
from ifthen.text.people.cases import case_at
from ifthen.text.people.cast import Cast
from ifthen.text.people.characters import Mention
from ifthen.text.people.mentions import name, pronoun_at, role
from ifthen.text.people.roles import is_role
from ifthen.text.people.slots import PERSON, slot_weight
from ifthen.text.words.lexicon import is_given_name, look_up
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.mending import mend
from ifthen.text.words.pronouns import HER, HIM
from ifthen.text.words.tokens import Tokens

People = Mapping[str, str] | Sequence[str]
_Found = list[list[Mention]]  # by line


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


def by_variable(people: People, text: str) -> dict[str, str]:
    """Return the words for each variable. One that the text already has stands for itself."""
    if isinstance(people, str):
        names = parse_people(people)
    elif isinstance(people, Mapping):
        names = _by_variable(list(people.items()))
    else:
        names = _in_order(people)
    for variable in VARIABLES:
        if variable in text and names.setdefault(variable, variable) != variable:
            raise InputError(
                f"The text already has a {variable}. Give {names[variable]!r} another variable."
            )
    return names


def with_phrases(
    lines: Sequence[Tokens], found: _Found, phrases: Sequence[str], cast: Cast
) -> tuple[_Found, dict[str, list[Mention]]]:
    """Make a mention wherever a phrase stands, and return those of each phrase too."""
    given: dict[str, list[Mention]] = {}
    taken: list[set[int]] = [set() for _ in lines]
    found = list(found)
    # Longer names choose first, so that "Ana" does not take half of "Ana María".
    for phrase in sorted(phrases, key=len, reverse=True):
        mentions = given.setdefault(phrase, [])
        for number, tokens in enumerate(lines):
            existing = {m.end: m for top in found[number] for m in top.with_owners}
            for span in occurrences(tokens, phrase):
                if not taken[number].isdisjoint(span):
                    continue
                taken[number].update(span)
                mention = existing.get(span.stop)
                if not mention or mention.label != tokens.typed(span.start, span.stop):
                    mention = _mention(tokens, span.start, span.stop)
                    apart = [
                        m for m in found[number] if m.end <= span.start or m.first >= span.stop
                    ]
                    found[number] = sorted([*apart, mention], key=lambda m: m.first)
                mentions.append(mention)
        if mentions and mentions[0].kind == "name":
            who = cast.new_named(mentions[0].label, mentions[0].pronouns)
            for mention in mentions:
                mention.who = who
    return found, given


def with_known_names(lines: Sequence[Tokens], found: _Found, labels: Sequence[str]) -> _Found:
    """Add names that their own sentence does not give away, such as "Hope" at its start."""
    named = (m for tops in found for top in tops for m in top.with_owners if m.kind == "name")
    names = {word for mention in named for word in mention.label.split() if word.istitle()}
    names |= {label for label in labels if len(label) > 1 and not look_up(label.lower()).function}
    names = {
        word for word in names if word.lower() not in word_list("people", "title", "surname-first")
    }
    names |= _word_names(lines, found)
    whole = []
    for tokens, mentions in zip(lines, found, strict=True):
        taken = {index for mention in mentions for index in range(mention.first, mention.end)}
        missed = [
            name(tokens, index, index + 1)
            for index, token in enumerate(tokens.all)
            if token.text in names and index not in taken and not _is_plain_word(tokens, index)
        ]
        whole.append(sorted([*mentions, *missed], key=lambda mention: mention.first))
    return whole


def occurrences(tokens: Tokens, phrase: str) -> list[range]:
    """Find a phrase as whole words in any letter case, except that "Will" is not "will"."""
    wanted = Tokens(mend(phrase)).all
    spans = [
        range(first, first + len(wanted))
        for first in range(len(tokens) if wanted else 0)
        if all(tokens[first + offset].word == token.word for offset, token in enumerate(wanted))
    ]
    is_word = len(wanted) == 1 and wanted[0].entry.known
    return [s for s in spans if is_word and tokens[s.start].text == wanted[0].text] or spans


def _word_names(lines: Sequence[Tokens], found: _Found) -> set[str]:
    """Find the Buck of "Buck had lost his job": a word that acts, before anyone to be "he"."""
    for number, mentions in enumerate(found):
        for mention in mentions:
            root = mention.with_owners[-1]
            if root.pronouns in (HIM, HER) and root.kind == "pronoun":
                return _acting_words(lines, number, root.first)
            if root.kind == "name":
                return set()
    return set()


def _acting_words(lines: Sequence[Tokens], last_line: int, end: int) -> set[str]:
    typed = Counter(token.text for tokens in lines for token in tokens.all)
    is_theirs = case_at(lines[last_line], end) != "object"  # not "Work called him"
    return {
        token.text
        for number, tokens in enumerate(lines[: last_line + 1])
        for index, token in enumerate(tokens.all[: end if number == last_line else None])
        if tokens.opens(index) and token.text.istitle() and not typed[token.word]
        if (token.is_open_class or token.word == "may")
        and not (token.entry.plural or is_role(token.word))
        if tokens.has_verb_at(index + 1) and token.entry.form != "ing"
        if typed[token.text] > 1
        or is_given_name(token.word)
        or (is_theirs and slot_weight(tokens, index, index + 1) >= PERSON)
    }


def _is_plain_word(tokens: Tokens, index: int) -> bool:
    """Tell "in May" and "Hope you win" from May and Hope."""
    before, following = tokens[index - 1], tokens[index + 1]
    if before.word in ("a", "an", "the", "in") or (
        tokens.is_capital(index + 1) and following.word != "i"
    ):
        return tokens[index].entry.known or not tokens[index].clitic
    opens_clause = following.word in ("i", "you", "we", "it") or is_a(following.word, "determiner")
    return tokens[index].entry.known and tokens.opens(index) and opens_clause


def _mention(tokens: Tokens, first: int, end: int) -> Mention:
    head, last = tokens[first], tokens[end - 1]
    pronoun = pronoun_at(tokens, first)
    if pronoun and end == first + 1:
        return pronoun
    is_described = last.text.islower() and (
        end > first + 1 or is_role(last.word) or not head.is_open_class
    )
    has_article = first > 0 and tokens[first - 1].word in ("a", "an", "the")
    if not (is_described or has_article) or (head.is_open_class and not last.entry.known):
        return name(tokens, first, end)
    mention = role(tokens, first - has_article, end)
    mention.owner = pronoun if pronoun and not has_article else None
    return mention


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
