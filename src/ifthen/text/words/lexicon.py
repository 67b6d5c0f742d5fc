"""What the word lists say about one word: its parts of speech, and its base form."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from ifthen.text.words.lists import in_sorted, is_a, members, word_list, word_map

_LONGEST_WORD = 40
_FUNCTION_WORDS = "determiner preposition subordinator connective auxiliary other-function-word"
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


@dataclass(kw_only=True)
class Entry:
    """The ways in which a lower-case word can be read.

    `noun` is its singular and `verb` its base form, or "" where it is not one. `form` is the
    verb's: "base", "s", "past" or "ing". A word that is not `known` has no part of speech.
    """

    word: str
    noun: str = ""
    plural: bool = False
    verb: str = ""
    form: str = ""
    adjective: bool = False
    adverb: bool = False
    function: bool = False
    known: bool = False

    def is_a(self, *classes: str) -> bool:
        return self.word in members(classes)

    def does(self, *classes: str) -> bool:
        """Tell whether it is a form of a verb in one of the classes."""
        return self.verb in members(classes)

    @property
    def is_adverb(self) -> bool:
        """Whether it is an adverb that may stand before a verb."""
        return self.adverb and (self.function or self.word.endswith("ly"))

    @property
    def is_usually_verb(self) -> bool:
        return bool(self.verb) and (not self.noun or is_mostly(self.verb, "verb"))


@lru_cache(maxsize=32768)
def look_up(word: str) -> Entry:
    """Read a lower-case word. A hyphenated one is read by its last part, if all are words."""
    if is_a(word, "adverb", *_FUNCTION_WORDS.split()):
        return Entry(word=word, adverb=is_a(word, "adverb"), function=True, known=True)
    if len(word) > _LONGEST_WORD:
        return Entry(word=word)
    *prefixes, last = word.split("-")
    if prefixes and not _listed(word, "noun") and all(map(_is_prefix, prefixes)):
        return replace(look_up(last), word=word, adjective=look_up(last).known, function=False)
    entry = Entry(word=word)
    entry.noun = next((stem for stem in (*singulars(word), word) if _listed(stem, "noun")), "")
    entry.plural = entry.noun not in ("", word)
    entry.verb, entry.form = read_verb(word)
    entry.adjective = any(_listed(s, "adjective") for s in (word, *_stems(word, "er", "est")))
    entry.adverb = word[-2:] == "ly" and _listed(word[:-2], "adjective")
    entry.adverb |= _listed(word, "adverb")
    entry.known = bool(entry.noun or entry.verb or entry.adjective or entry.adverb)
    return entry


def read_verb(word: str) -> tuple[str, str]:
    """Return a verb's infinitive and its form, or "" twice for any other word."""
    base = irregular_bases().get(word, word)
    if base != word and _listed(base, "verb"):
        return base, "ing" if word.endswith("ing") else "past"
    stems = (_stems(word, "ed"), [word], singulars(word), _stems(word, "ing"))
    readings = zip(("past", "base", "s", "ing"), stems, strict=True)
    found = ((stem, form) for form, each in readings for stem in each if _listed(stem, "verb"))
    return next(found, ("", ""))


@cache
def irregular_verbs() -> dict[str, list[str]]:
    """Return the past tense and past participle of each."""
    rows = (entry.split("/") for entry in word_list("grammar", "irregular"))
    return {forms[0]: (forms + forms[-1:] * 2)[1:3] for forms in rows}


@cache
def irregular_bases() -> dict[str, str]:
    bases = {form: base for base, forms in irregular_verbs().items() for form in forms}
    return bases | {base: base for base in irregular_verbs()} | word_map("grammar", "infinitive")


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


@lru_cache(maxsize=8192)
def name_group(word: str) -> str:
    """Return "feminine", "often-feminine", "either" and so on for a given name, or else ""."""
    word = plain(word).partition("-")[0]
    if is_a(word, "unisex"):
        return "either"
    groups = [group for group in ("feminine", "masculine") if is_a(word, f"{group}-name")]
    derived = ("feminine", "masculine", "often-feminine", "often-masculine", "either")
    groups += (group for group in derived if in_sorted(word, "given-names", group))
    return groups[0] if groups else "either" * is_a(word, "word-name", "place-name")


def is_thing_name(word: str) -> bool:
    """Tell whether a word names a place, brand, language or the like, and is not a given name."""
    return is_a(word, "thing") or (in_dictionary(plain(word), "proper") and not is_given_name(word))


def plain(word: str) -> str:
    """Drop accents, as the word lists do."""
    return "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))


def singulars(word: str) -> Iterator[str]:
    """Yield what a word would be without a plural or third-person ending."""
    if word.endswith("s") and not word.endswith("ss"):
        yield word[:-1]
        if word.endswith(("ies", "ves")):
            yield from (word[:-3] + end for end in (["y"] if word[-3] == "i" else ["f", "fe"]))
        elif word.endswith(("ses", "xes", "zes", "ches", "shes", "oes")):
            yield word[:-2]


def _is_prefix(part: str) -> bool:
    is_word = look_up(part).known and not is_given_name(part)
    return is_word or len(part) == 1 or part in ("co", "ex", "re")


def _stems(word: str, *endings: str) -> Iterator[str]:
    for ending in endings:
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1 and not (ending == "ed" and _listed(word, "verb")):
            yield from (f"{stem}e", stem)
            if stem[-1] in (stem[-2], "i"):
                yield stem[:-1] + "y" * (stem[-1] == "i")


def _listed(word: str, part: str) -> bool:
    sections = _SECTIONS.get(part, [part])
    if has_ending_of(word, part) or any(in_dictionary(word, section) for section in sections):
        return True
    if part == "adjective" and word[:2] == "un" and len(word) >= _SHORTEST_BY_ENDING:
        return _listed(word[2:], part) or read_verb(word[2:])[1] in ("past", "ing")
    return part in ("noun", "verb") and is_a(word, "recent")
