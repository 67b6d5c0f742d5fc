"""Read what a user says of a text's people: who has which variable, and whom it is about."""

import re
from collections.abc import Mapping, Sequence

from ifthen.errors import InputError
from ifthen.knowledge import VARIABLES
from ifthen.text.people.cast import role_words
from ifthen.text.people.characters import Character
from ifthen.text.people.stretches import Stretch, characters_in
from ifthen.text.words import ME, PRONOUNS, US, YOU, is_a, mend, words_of

People = Mapping[str, str] | Sequence[str]


def parse_people(option: str) -> dict[str, str]:
    """Read "Alex,Taylor" or "PersonX=Alex,PersonY=Taylor" into names by variable."""
    parts = [part.strip() for part in option.split(",") if part.strip()]
    if not parts:
        raise InputError('No people were named. Give names in order, such as "Alex,Taylor".')
    if not any("=" in part for part in parts):
        return by_variable(parts)
    if not all("=" in part for part in parts):
        raise InputError(
            f"Give every person in {option!r} a variable, as in "
            '"PersonX=Alex,PersonY=Taylor", or none, as in "Alex,Taylor".'
        )
    return _checked([part.partition("=")[::2] for part in parts])


def by_variable(people: People, text: str = "") -> dict[str, str]:
    """Return the words for each variable. One that the text already has stands for itself."""
    people = parse_people(people) if isinstance(people, str) else people
    if len(people) > len(VARIABLES) and not isinstance(people, Mapping):
        raise InputError(f"An event has three people at most, but {len(people)} were named.")
    pairs = people.items() if isinstance(people, Mapping) else zip(VARIABLES, people, strict=False)
    names = _checked(list(pairs))
    for variable in VARIABLES:
        if variable in text and (words := names.setdefault(variable, variable)) != variable:
            raise InputError(f"The text already has a {variable}. Give {words!r} another variable.")
    return names


def variable_named(words: str) -> str | None:
    """Return "PersonY" for "person y" or "Y"."""
    letter = re.fullmatch(r"(?:person ?)?([xyz])", words.strip(), re.IGNORECASE)
    return f"Person{letter[1].upper()}" if letter else None


def find_person(about: str, stretches: Sequence[Stretch]) -> Character | None:
    """Return whom a name, role or pronoun means in the last stretch, or else in those before."""
    text, wanted = stretches[-1], _plain(about)
    pronouns = PRONOUNS.get(" ".join(wanted), (None,))[0]
    if about.lower() in ("speaker", "listener") or pronouns in (ME, US, YOU):
        return text.listener if about.lower() == "listener" or pronouns == YOU else text.speaker
    mentions = [m for stretch in stretches[::-1] for m in (*stretch.everyone, *stretch.groups)]
    people = [*characters_in(stretches[::-1]), *[text.listener] * text.is_speech]
    owned = wanted[wanted.index("'s") + 1 :] if "'s" in wanted[:-1] else wanted
    words = role_words(word for word in owned if word not in PRONOUNS)
    # "The driver behind her" is the driver.
    cut = next((at for at, word in enumerate(wanted) if at and is_a(word, "preposition")), None)
    matches = (
        (m.who for m in mentions if _plain(m.label) == wanted),
        (m.who for m in mentions if pronouns and m.case and m.pronouns == pronouns),
        (who for who in people if pronouns and who.expected == pronouns),
        (who for who in people if _plain(who.name) == wanted or about.lower() in who.words),
        (who for who in people if words and words <= who.words | role_words(_plain(who.name)[-1:])),
        (m.who for m in mentions if _plain(m.label) == wanted[:cut]),
        [text.speaker] * (wanted in (["speaker"], ["writer"], ["narrator"], ["author"])),
        [text.listener] * (wanted in (["listener"], ["reader"])),
    )
    return next((who for match in matches for who in match), None)


def _plain(phrase: str) -> list[str]:
    words = words_of(mend(phrase)) or [phrase]
    return words[1:] if words[1:] and is_a(words[0], "article") else words


def _checked(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    names: dict[str, str] = {}
    for key, words in pairs:
        if not (variable := variable_named(str(key))):
            raise InputError(f"Unknown variable {key!r}. Choose from: {', '.join(VARIABLES)}.")
        if variable in names:
            raise InputError(f"{variable} was given two names. Give it one.")
        if not isinstance(words, str) or not words.strip():
            raise InputError(f"{variable} needs a name, but was given {words!r}.")
        names[variable] = words.strip()
    return names
