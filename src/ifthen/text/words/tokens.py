"""Split a text into words that remember where they stood."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from ifthen.text.words.lexicon import Entry, is_given_name, is_mostly, look_up
from ifthen.text.words.lists import is_a, word_map
from ifthen.text.words.pronouns import PRONOUNS

# One character for one, so that offsets hold in the straightened text too.
_STRAIGHT = str.maketrans("‘’ʼ‛′´“”„", "''''''\"\"\"")
_LETTER = r"[\w\u0300-\u036f]"
_CLITIC = r"'(?i:s|re|m|ll|ve|d)\b"
_TOKEN = re.compile(
    rf"((?:https?://|www\.)\S+"
    rf"|[@#]?{_LETTER}+(?:(?!{_CLITIC})[-'&@]{_LETTER}+|\.(?:com|org|net)\b)*|\S)({_CLITIC})?"
)
_NEXT_WORD = re.compile(r" ([a-z]+)|")
_DRAWN_OUT = re.compile(
    r"[ab]?(?:w?h+[aei]+){2,}h*|l+(?:o+l+)+z?|lmf?ao+|a+[hw]+|o+h+|u+g?h+|[hu]m+|mm+|w+o+w+|ew+"
    r"|y+a+y+|o+m+g+|oo+f|a+r+g+h+|gr{2,}|pf+t*|sh{2,}"
)


@dataclass(kw_only=True)
class Token(Entry):
    """A word or mark. `text` is as typed, and `word` is lower case in standard spelling.

    Neither includes the `clitic` ("'s", "'re"), which runs from `end` to `stop`.
    """

    text: str = ""
    start: int = 0
    end: int = 0
    stop: int = 0
    clitic: str = ""

    def __post_init__(self) -> None:
        self.is_word = self.text[:1].isalnum()
        self.is_initial = len(self.word) == 2 and self.word[1] == "."
        # Whether it could be a noun, verb, adjective or name.
        self.is_open_class = self.is_word and not (self.function or self.word in PRONOUNS)

    @property
    def is_possessive(self) -> bool:
        if self.word in PRONOUNS:
            return PRONOUNS[self.word][1] == "possessive" or self.word == "her"
        return self.clitic in ("'s", "'") and not self.function

    @property
    def is_finite_verb(self) -> bool:
        """Whether it could be the verb after a singular subject."""
        if not self.known:
            return self.text.islower() and self.word.endswith("ed")
        return self.form in ("s", "past") or self.is_a("auxiliary", "plain-past")


_EDGE = Token(word="")


class Tokens:
    """The tokens of a sentence, a paragraph or a turn, without chat noise. Any index is valid."""

    def __init__(self, text: str) -> None:
        self._typed, self.text = text, straighten(text)
        self.all: list[Token] = []
        self.noise: list[Token] = []
        stop = 0
        for match in _TOKEN.finditer(self.text):
            if match.start() >= stop:
                token, is_noisy = _token(self.text, *match.span())
                (self.noise if is_noisy else self.all).append(token)
                stop = token.stop
        self._count = len(self.all)
        self.cased = _is_cased([token for token in self.all if token.text[0].isalpha()])

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Token:
        return self.all[index] if 0 <= index < self._count else _EDGE

    def typed(self, first: int, end: int) -> str:
        """Return some tokens as the user typed them, without a final clitic."""
        return self._typed[self[first].start : self[end - 1].end]

    def opens(self, index: int) -> bool:
        """Tell whether a token begins a sentence, where any word has a capital."""
        return self[index - 1].text in ("", ".", "!", "?", ":", '"', "…", "(", "[", "*", "-", ">")

    def is_capital(self, index: int) -> bool:
        """Tell whether a token has a capital ("Ana", "al-Farsi"), where capitals mean something."""
        text = self[index].text
        # A script without letter case, such as Chinese, is a name in an English sentence.
        is_upper = text[:1].isalpha() and not text[0].islower()
        return self.cased and (is_upper or text.replace("'", "-").rpartition("-")[2].istitle())

    def after_adverbs(self, index: int) -> int:
        """Return the first index, from this one on, that is not an adverb before a verb."""
        for at in range(index, index + 3):
            if not (self[at].is_adverb or (self[at].word, self[at + 1].word) == ("no", "longer")):
                return at
        return index + 3

    def verb_at(self, index: int) -> Token:
        """Return the word that would be the verb of whatever ends before this index."""
        return self[self.after_adverbs(index)]

    def has_verb_at(self, index: int) -> bool:
        return self.verb_at(index).is_finite_verb


def word_spans(text: str) -> list[tuple[int, int]]:
    """Return where each word, clitic and mark of a straightened text lies."""
    return [match.span(part) for match in _TOKEN.finditer(text) for part in (1, 2) if match[part]]


def words_of(text: str) -> list[str]:
    """Return a text's words and clitics in lower case: "Ana's" is "ana" and "'s"."""
    found = _TOKEN.findall(straighten(text).lower())
    return [part for parts in found if parts[0][-1].isalnum() for part in parts if part]


def straighten(text: str) -> str:
    """Replace curly quotes and apostrophes with plain ones."""
    return text.translate(_STRAIGHT)


@lru_cache(maxsize=8192)
def is_chat(word: str) -> bool:
    """Tell whether a lower-case word is a chat spelling, or noise: "ppl", "tbh", "hahahaha"."""
    is_listed = is_a(word, "noise") or word in word_map("grammar", "spelling")
    return is_listed or bool(_DRAWN_OUT.fullmatch(word))


def _token(text: str, start: int, stop: int) -> tuple[Token, bool]:
    """Read a token, and tell whether it is an emoji or a word that carries no event."""
    typed, following = text[start:stop], text[stop : stop + 2]
    word, end, clitic, is_noise = typed.lower(), stop, "", False
    # At the very end, the dot of "plan B." is a full stop, but that of "T.J." is not.
    is_initial = len(typed) == 1 and typed.isupper() and typed != "I"
    is_initial &= following[1:] != "" or text[start - 1 : start] == "."
    if not (typed[0].isalnum() or typed[1:]):
        is_noise = typed != "°" and unicodedata.category(typed) in "So Sk Mn Me Cf Cc Cs Cn"
    elif following[:1] == "." and (is_initial or is_a(word, "abbreviation")):
        word, end, stop = word + "." * is_initial, stop + 1, stop + 1
    elif (word in ("ill", "id") or is_chat(word)) and _may_be_chat(text, typed, start):
        standard = _standard(word, _word_after(text, stop))
        word, is_noise = standard, standard == word and is_chat(word)
    head, _, ending = word.rpartition("'")
    if head and ending in ("s", "re", "m", "ll", "ve", "d") and word != "let's":
        word, clitic = head, f"'{ending}"
        end = start + typed.rindex("'") if "'" in typed else min(stop, start + len(word))
    elif word.endswith("s") and _lacks_apostrophe(word, text, start):
        word, end, clitic = word[:-1], stop - 1, "'s"
    elif word.endswith("s") and following == "' " and " '" not in text[max(0, start - 60) : start]:
        stop, clitic = stop + 1, "'"
    entry, typed = vars(look_up(word)), text[start:end]
    return Token(**entry, text=typed, start=start, end=end, stop=stop, clitic=clitic), is_noise


def _word_after(text: str, position: int) -> Entry:
    return look_up(next(_NEXT_WORD.finditer(text, position))[1] or "")


def _standard(word: str, after: Entry) -> str:
    """Spell chat out, telling "ill call" from "ill today" and "ur late" from "ur keys"."""
    is_verb = after.form == "base" and (after.is_usually_verb or after.is_a("personal-subject"))
    if word in ("ill", "id") and (is_verb or after.word in ("be", "do", "have")):
        return f"i'{word[1:]}"
    is_predicate = after.function or after.form == "ing" or (after.adjective and not after.noun)
    standard = word_map("grammar", "spelling").get(word, word)
    return "you're" if word == "ur" and is_predicate else standard


def _lacks_apostrophe(word: str, text: str, start: int) -> bool:
    """Tell "sarahs phone" and "my sisters dog" from "my sisters cook" and "lent my sons money"."""
    may_be_name = not (entry := look_up(word)).known or (
        text[start].isupper() and entry.form == "s"
    )
    owns = is_a(word[:-1], "kin") or (may_be_name and not entry.noun and is_given_name(word[:-1]))
    if not (owns or is_a(word[:-1], "masculine", "feminine", "owner")) or is_given_name(word):
        return False
    after = _word_after(text, start + len(word))
    is_verb = after.form in ("past", "ing") or is_mostly(after.word, "verb")
    if is_verb or not after.noun or after.word in PRONOUNS:
        return False
    verb, owner = map(look_up, ["", "", *text[max(0, start - 40) : start].lower().split()][-2:])
    then = _word_after(text, start + len(word) + 1 + len(after.word))
    is_object = verb.verb and not verb.does("giving", "reporting", "with-bare-verb")
    is_thing = is_object or verb.is_a("preposition") or then.form == "past" or then.is_a("copula")
    is_thing = is_thing and not (after.adverb or after.is_a("time", "after-noun", "plain-past"))
    return owns or bool(is_thing and owner.word in ("my", "your", "his", "her", "our", "their"))


def _may_be_chat(text: str, typed: str, start: int) -> bool:
    """Rule out "Mr Oh", "vitamin W" and the "n" of "rock 'n' roll"."""
    opens = start == 0 or (text[start - 2 : start] in (". ", "! ", "? ") and text[start - 3] != "r")
    is_short_form = "'" in word_map("grammar", "spelling").get(typed.lower(), "")
    is_plain = opens or is_short_form or typed.islower() or (len(typed) > 2 and typed.isupper())
    return is_plain and text[start - 1 : start] not in ("'", "/", ".")


def _is_cased(words: list[Token]) -> bool:
    """Tell whether capitals mark names: not in chat, in headlines or in shouting."""
    has_capital = any(token.text[0].isupper() for token in words)
    if not has_capital or any(token.text.islower() and token.is_open_class for token in words):
        return has_capital
    raised = (token for token in words[1:] if token.text[0].isupper())
    is_headline = any(token.form == "past" or token.word in ("the", "is") for token in raised)
    return not (is_headline or all(token.text.isupper() for token in words))
