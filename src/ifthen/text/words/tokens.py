"""Split a text into words that remember where they stood."""

import re
import unicodedata
from typing import NamedTuple

from ifthen.text.words.chat import SPELLINGS, is_noise
from ifthen.text.words.lexicon import Entry, is_given_name, is_mostly, look_up
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.pronouns import PRONOUNS

# One character for one, so that offsets hold in the straightened text too.
_STRAIGHT = str.maketrans("‘’ʼ‛′´“”„", "''''''\"\"\"")
_LETTER = r"[\w\u0300-\u036f]"
_CLITIC = r"'(?i:s|re|m|ll|ve|d)\b"
_TOKEN = re.compile(
    rf"((?:https?://|www\.)\S+"
    rf"|[@#]?{_LETTER}+(?:(?!{_CLITIC})[-'&@]{_LETTER}+|\.(?:com|org|net)\b)*|\S)({_CLITIC})?"
)
_NEXT_WORD = re.compile(r" ([a-z]+)")
_CLITICS = ("'s", "'re", "'m", "'ll", "'ve", "'d")


class Token(NamedTuple):
    """A word or mark. `text` is as typed, and `word` is lower case in standard spelling.

    Neither includes the `clitic` ("'s", "'re"), which runs from `end` to `stop`.
    """

    text: str
    word: str
    start: int
    end: int
    stop: int
    clitic: str = ""
    noise: bool = False

    @property
    def entry(self) -> Entry:
        return look_up(self.word)

    @property
    def is_word(self) -> bool:
        return self.text[:1].isalnum()

    @property
    def is_initial(self) -> bool:
        return len(self.word) == 2 and self.word[1] == "."

    @property
    def is_open_class(self) -> bool:
        """Whether it could be a noun, verb, adjective or name."""
        return self.is_word and not (self.entry.function or self.word in PRONOUNS)

    @property
    def is_possessive(self) -> bool:
        if self.word in PRONOUNS:
            return PRONOUNS[self.word][1] == "possessive" or self.word == "her"
        return self.clitic in ("'s", "'") and not self.entry.function

    @property
    def is_finite_verb(self) -> bool:
        """Whether it could be the verb after a singular subject."""
        if not self.entry.known:
            return self.text.islower() and self.word.endswith("ed")
        return self.entry.form in ("s", "past") or is_a(self.word, "auxiliary", "plain-past")


EDGE = Token("", "", 0, 0, 0)
"""What lies before the first token and after the last."""


class Tokens:
    """The tokens of a sentence, a paragraph or a turn, without chat noise. Any index is valid."""

    def __init__(self, text: str) -> None:
        self._typed = text
        self.text = straighten(text)
        tokens = _tokenize(self.text)
        self.noise = [token for token in tokens if token.noise]
        self.all = [token for token in tokens if not token.noise]
        self._count = len(self.all)
        self.cased = _is_cased(self.all)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Token:
        return self.all[index] if 0 <= index < self._count else EDGE

    def typed(self, first: int, end: int) -> str:
        """Return some tokens as the user typed them, without a final clitic."""
        return self._typed[self[first].start : self[end - 1].end]

    def span(self, words: range) -> tuple[int, int]:
        """Return where some tokens lie in the text. At either end, that takes in any noise."""
        start = self[words.start].start if words.start else 0
        return start, self[words.stop - 1].stop if words.stop < len(self) else len(self.text)

    def opens(self, index: int) -> bool:
        """Tell whether a token begins a sentence, where any word has a capital."""
        return self[index - 1].text in ("", ".", "!", "?", ":", '"', "…", "(", "[", "*", "-", ">")

    def is_capital(self, index: int) -> bool:
        """Tell whether a token has a capital ("Ana", "al-Farsi"), where capitals mean something."""
        text = self[index].text
        last_part = text.replace("'", "-").rpartition("-")[2]
        # A script without letter case, such as Chinese, is a name in an English sentence.
        return self.cased and (
            (text[:1].isalpha() and not text[0].islower()) or last_part.istitle()
        )

    def follows_noise(self, index: int) -> bool:
        """Tell whether an emoji or chat noise stood between a token and the one before."""
        return bool(self.text[self[index - 1].stop : self[index].start].strip())

    def after_adverbs(self, index: int) -> int:
        """Return the first index, from this one on, that is not an adverb before a verb."""
        for position in range(index, index + 3):
            token = self[position]
            if token.word == "no" and self[position + 1].word == "longer":
                continue
            if not (is_a(token.word, "adverb") or (token.entry.adverb and token.word[-2:] == "ly")):
                return position
        return index + 3

    def has_verb_at(self, index: int) -> bool:
        """Tell whether what ends before this index is followed by a verb of its own."""
        return self[self.after_adverbs(index)].is_finite_verb


def word_spans(text: str) -> list[tuple[int, int]]:
    """Return where each word, clitic and mark of a straightened text lies."""
    matches = _TOKEN.finditer(text)
    return [match.span(part) for match in matches for part in (1, 2) if match[part]]


def words_of(text: str) -> list[str]:
    """Return a text's words and clitics in lower case: "Ana's" is "ana" and "'s"."""
    found = _TOKEN.findall(straighten(text).lower())
    return [part for parts in found if parts[0][-1].isalnum() for part in parts if part]


def straighten(text: str) -> str:
    """Replace curly quotes and apostrophes with plain ones."""
    return text.translate(_STRAIGHT)


def _tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        if tokens and match.start() < tokens[-1].stop:
            continue
        tokens.append(_token(text, *match.span()))
    return tokens


def _token(text: str, start: int, stop: int) -> Token:
    typed = text[start:stop]
    word = typed.lower()
    if not (typed[0].isalnum() or typed[1:]):
        is_emoji = unicodedata.category(typed) in ("So", "Sk", "Mn", "Me", "Cf", "Cc", "Cs", "Cn")
        return Token(typed, word, start, stop, stop, noise=is_emoji and typed != "°")
    following = text[stop : stop + 2]
    is_initial = len(typed) == 1 and typed.isupper() and typed != "I"
    # At the very end, the dot of "plan B." is a full stop, but that of "T.J." is not.
    is_initial = is_initial and (following[1:] != "" or text[start - 1 : start] == ".")
    if following[:1] == "." and (is_initial or word in word_list("people", "abbreviation")):
        return Token(f"{typed}.", word + "." * is_initial, start, stop + 1, stop + 1)
    if _may_be_chat(text, typed, start):
        if is_noise(word):
            return Token(typed, word, start, stop, stop, noise=True)
        word = SPELLINGS.get(word, word)
        if word in ("ill", "id") and _is_before_verb(text, stop):
            word = f"i'{word[1:]}"
        elif typed.lower() == "ur" and _is_predicate(_next_word(text, stop)):
            word = "you're"
    for clitic in _CLITICS:
        if word.endswith(clitic) and word != "let's":
            word = word.removesuffix(clitic)
            end = start + typed.rindex("'") if "'" in typed else min(stop, start + len(word))
            return Token(text[start:end], word, start, end, stop, clitic)
    if _lacks_apostrophe(word) and _is_before_noun(text, stop):
        return Token(typed[:-1], word[:-1], start, stop - 1, stop, "'s")
    if word.endswith("s") and following == "' " and " '" not in text[max(0, start - 60) : start]:
        return Token(typed, word, start, stop, stop + 1, "'")
    return Token(typed, word, start, stop, stop)


def _lacks_apostrophe(word: str) -> bool:
    """Tell whether this could be the "sarahs" of "sarahs phone" or the "moms" of "my moms car"."""
    if not word.endswith("s") or is_given_name(word):
        return False
    owner = word[:-1]
    return owner in word_list("people", "kin") or (is_given_name(owner) and not look_up(word).known)


def _next_word(text: str, position: int) -> str:
    match = _NEXT_WORD.match(text, position)
    return match[1] if match else ""


def _is_before_noun(text: str, position: int) -> bool:
    word = _next_word(text, position)
    entry = look_up(word)
    is_verb = entry.form in ("past", "ing") or is_mostly(word, "verb")
    return bool(entry.noun) and not is_verb


def _is_predicate(word: str) -> bool:
    """Tell "ur late" and "ur so mean" from "ur keys"."""
    entry = look_up(word)
    return entry.function or entry.form == "ing" or (entry.adjective and not entry.noun)


def _is_before_verb(text: str, position: int) -> bool:
    word = _next_word(text, position)
    entry = look_up(word)
    usually_verb = not entry.noun or is_mostly(word, "verb") or is_a(word, "personal-subject")
    return word in ("be", "do", "have") or (entry.form == "base" and usually_verb)


def _may_be_chat(text: str, typed: str, start: int) -> bool:
    """Rule out "Mr Oh", "vitamin W" and the "n" of "rock 'n' roll"."""
    if text[start - 1 : start] in ("'", "/", "."):
        return False
    opens = start == 0 or (text[start - 2 : start] in (". ", "! ", "? ") and text[start - 3] != "r")
    is_short_form = "'" in SPELLINGS.get(typed.lower(), "")
    return opens or is_short_form or typed.islower() or (len(typed) > 2 and typed.isupper())


def _is_cased(tokens: list[Token]) -> bool:
    """Tell whether capitals mark names: not in chat, in headlines or in shouting."""
    words = [token for token in tokens if token.text[:1].isalpha()]
    if not any(token.text[0].isupper() for token in words):
        return False
    if any(token.text.islower() and token.is_open_class for token in words):
        return True
    capitalised_verb = any(
        token.text[0].isupper() and (token.entry.form == "past" or token.word in ("the", "is"))
        for token in words[1:]
    )
    return not (capitalised_verb or all(token.text.isupper() for token in words))
