"""What the word lists say about one word: its parts of speech, and its base form."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ifthen.text.words.irregular import BASES
from ifthen.text.words.lists import in_sorted, is_a, word_list

_LONGEST_WORD = 40
_FUNCTION_WORDS = (
    "determiner preposition subordinator connective auxiliary adverb other-function-word"
)
# The dictionary repeats as few words as it can, so a part of speech spans several sections.
_SECTIONS = {
    "noun": ("noun", "noun-and-verb", "role", "mostly-modifier", "mostly-verb"),
    "verb": ("verb", "noun-and-verb", "mostly-verb"),
}
# Nor does it hold a long word whose ending, or "un-", tells its part of speech.
_ENDINGS = {
    "noun": ("tion", "sion", "ness", "ment", "ism", "ity", "ship", "hood", "logy", "ware"),
    "verb": ("ize", "ify"),
    "adjective": ("ous", "ful", "less", "ical", "able", "ible", "tive", "sive"),
    "adverb": ("ally", "bly", "ily"),
}
_SHORTEST_BY_ENDING = 8


class Entry(NamedTuple):
    """The ways in which a lower-case word can be read.

    `noun` is its singular and `verb` its base form, or "" where it is not one. `form` is the
    verb's: "base", "s", "past" or "ing".
    """

    noun: str
    plural: bool
    verb: str
    form: str
    adjective: bool
    adverb: bool
    function: bool

    @property
    def known(self) -> bool:
        return bool(self.noun or self.verb or self.adjective or self.adverb or self.function)


@lru_cache(maxsize=32768)
def look_up(word: str) -> Entry:
    """Read a lower-case word. A hyphenated one is read by its last part, if all are words."""
    if is_a(word, *_FUNCTION_WORDS.split()):
        return Entry("", False, "", "", False, is_a(word, "adverb"), function=True)
    if len(word) > _LONGEST_WORD:
        return Entry("", False, "", "", False, False, function=False)
    *prefixes, last = word.split("-")
    if prefixes and not _listed(word, "noun") and all(map(_is_prefix, prefixes)):
        entry = look_up(last)
        return entry._replace(adjective=entry.known, function=False)
    noun = next((stem for stem in (*singulars(word), word) if _listed(stem, "noun")), "")
    return Entry(
        noun,
        noun not in ("", word),
        *read_verb(word),
        adjective=any(_listed(stem, "adjective") for stem in (word, *_stems(word, "er", "est"))),
        adverb=_listed(word, "adverb") or (word[-2:] == "ly" and _listed(word[:-2], "adjective")),
        function=False,
    )


def is_rare_word(word: str) -> bool:
    """Tell whether this is a word that the dictionary leaves out, and so no name."""
    stems = (word, *singulars(word), *_stems(word, "ed", "ing", "ly"))
    return any(in_sorted(stem, "rare", "word") for stem in stems)


def is_mostly(word: str, *parts: str) -> bool:
    """Tell whether a noun is more often a "verb" ("run") or a "modifier" ("cold")."""
    return any(in_dictionary(word, f"mostly-{part}") for part in parts)


def in_dictionary(word: str, section: str) -> bool:
    return in_sorted(word, "dictionary", section)


def has_ending_of(word: str, part: str) -> bool:
    """Tell whether a word's ending shows it to be a "noun", "verb", "adjective" or "adverb"."""
    return len(word) >= _SHORTEST_BY_ENDING and word.endswith(_ENDINGS[part])


def is_given_name(word: str) -> bool:
    return bool(name_group(word))


@lru_cache(maxsize=32768)
def name_group(word: str) -> str:
    """Return "feminine", "often-feminine", "either" and so on for a given name, or else ""."""
    word = plain(word).partition("-")[0]
    if word in word_list("people", "unisex"):
        return "either"
    for group in ("feminine", "masculine"):
        if word in word_list("people", f"{group}-name") or in_sorted(word, "given-names", group):
            return group
    for group in ("often-feminine", "often-masculine"):
        if in_sorted(word, "given-names", group):
            return group
    is_also_word = word in word_list("people", "word-name", "place-name")
    return "either" if is_also_word or in_sorted(word, "given-names", "either") else ""


def is_thing_name(word: str) -> bool:
    """Tell whether a word names a place, brand, language or the like, and is not a given name."""
    if word in word_list("people", "thing"):
        return True
    return in_dictionary(plain(word), "proper") and not is_given_name(word)


def plain(word: str) -> str:
    """Drop accents, as the word lists do."""
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFKD", word)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def singulars(word: str) -> Iterator[str]:
    """Yield what a word would be without a plural or third-person ending."""
    if word.endswith("s") and not word.endswith("ss"):
        yield word[:-1]
        if word.endswith("ies"):
            yield f"{word[:-3]}y"
        elif word.endswith("ves"):
            yield from (f"{word[:-3]}f", f"{word[:-3]}fe")
        elif word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            yield word[:-2]


def _is_prefix(part: str) -> bool:
    return (
        len(part) == 1
        or part in ("co", "ex", "re")
        or (look_up(part).known and not is_given_name(part))
    )


def read_verb(word: str) -> tuple[str, str]:
    """Return a verb's infinitive and its form, or "" twice for any other word."""
    base = BASES.get(word, word)
    if base != word and _listed(base, "verb"):
        return base, "ing" if word.endswith("ing") else "past"
    readings = (
        ("past", _stems(word, "ed")),
        ("base", [word]),
        ("s", singulars(word)),
        ("ing", _stems(word, "ing")),
    )
    for form, stems in readings:
        for stem in stems:
            if _listed(stem, "verb"):
                return stem, form
    return "", ""


def _stems(word: str, *endings: str) -> Iterator[str]:
    for ending in endings:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1 and not (ending == "ed" and _listed(word, "verb")):
            yield from (f"{stem}e", stem)
            if stem[-1] == stem[-2]:
                yield stem[:-1]
            elif stem[-1] == "i":
                yield f"{stem[:-1]}y"


def _listed(word: str, part: str) -> bool:
    sections = _SECTIONS.get(part, (part,))
    if has_ending_of(word, part) or any(in_dictionary(word, section) for section in sections):
        return True
    if part == "adjective" and word[:2] == "un" and len(word) >= _SHORTEST_BY_ENDING:
        return _listed(word[2:], part) or read_verb(word[2:])[1] in ("past", "ing")
    return part in ("noun", "verb") and word in word_list("people", "recent")
