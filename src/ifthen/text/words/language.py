"""Notice text that is plainly not English."""

import re
import unicodedata
from collections import Counter
from itertools import zip_longest

from ifthen.text.words.lexicon import is_given_name, look_up
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import PRONOUNS
from ifthen.text.words.tokens import is_chat, straighten, word_spans

_ADDRESS = re.compile(r"(?:https?://|www\.|[@#])\S+|\bPerson[XYZ]\b")
_ELISIONS = ("l'", "d'", "j'", "s'", "n'", "c'", "m'")
_ENOUGH = 600


def looks_foreign(text: str) -> bool:
    """Tell whether a text is plainly in another language. Doubt counts as English."""
    text = unicodedata.normalize("NFC", straighten(text[:_ENOUGH]))
    text = _ADDRESS.sub(" ", text).replace("-", " ")
    words = [text[start:end] for start, end in word_spans(text) if text[start].isalpha()]
    seen = Counter(_kind(word, following) for word, following in zip_longest(words, words[1:]))
    english = 4 * seen["grammar"] + seen["english"]
    # Unknown words alone may be names, slang or typing slips.
    signs = seen["foreign"] + seen["unknown"] / 4
    doubtful = seen["unknown"] + seen["shared"] / 4
    return signs >= 1 and 1.5 * seen["foreign"] + doubtful > 1.5 * english


def _kind(typed: str, following: str | None) -> str:
    word = typed.lower()
    if not (word.isascii() or "LATIN" in unicodedata.name(word[0], "")):
        # A run of Chinese or Thai may be a whole clause, or just somebody's name.
        return "name" if following and following.isascii() and not typed.islower() else "foreign"
    is_name = typed[0].isupper() and (is_given_name(word) or is_a(word, "opens-thing"))
    if is_name or (is_a(typed, "particle") and following and following[0].isupper()):
        return "name"
    if word in word_list("foreign", "shared") and typed != "I":
        return "shared"
    if word in word_list("foreign", "common") or (word[:2] in _ELISIONS and typed[2:].islower()):
        return "foreign"
    entry = look_up(word if word.endswith("n't") else word.partition("'")[0])
    is_inflected = typed.islower() and (entry.form == "past" or word[3:].endswith(("ed", "ing")))
    if entry.function or word in PRONOUNS or is_inflected or is_a(word, "noise"):
        return "grammar"
    if entry.known or is_chat(word) or is_a(word, "thing", "recent"):
        return "english"
    if typed[0].isupper() or is_given_name(word):
        return "name"
    return "unknown" if word.isascii() else "foreign"
