"""Events to word pieces, and tails to whole words and back."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from tokenizers import Tokenizer

from ifthen.models.search import END
from ifthen.models.words import join_words, spelling_log_prob, split_words
from ifthen.text.tails import spell_variables

UNKNOWN = 1
SPECIAL_WORDS = ("<end>", "<unknown>")

_USUAL_ENDING = 0.7

_EVENT_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\bperson([xyz])\b", r"\1"),
        (r"\b(?:can ?'t|can? n't|cannot)\b", "can not"),
        (r"\b(?:won't|wo n't)\b", "will not"),
        (r" ?n't\b", " not"),
        (r"__+", "_"),
        (r"(?<![\s.!])[\s.!]+$", ""),
    ]
]


class EventTokenizer:
    """Splits an event into the encoder's word pieces. Variables are spelt x, y and z."""

    def __init__(self, path: Path, window: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a user's "[SEP]" is text
        self._window = window

    def encode(self, event: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(_spell(event)).ids
        return ids if len(ids) <= self._window else ids[: self._window - 1] + ids[-1:]

    def overflow(self, event: str) -> str:
        """Return the words of an event that `encode` leaves out, wholly or in part."""
        if len(self._tokenizer.encode(_spell(event))) <= self._window:
            return ""
        room = self._window - 2
        for word in re.finditer(r"\S+", event):
            room -= len(self._tokenizer.encode(_spell(word[0]), add_special_tokens=False))
            if room < 0:
                return event[word.start() :]
        return event.split()[-1]

    def save(self, path: Path) -> None:
        self._tokenizer.save(str(path), pretty=False)


class Vocabulary:
    """The whole words that the decoder can write, so that it cannot misspell one.

    `endings` is how often each word ends a tail. Words past its last get a usual share.
    """

    def __init__(self, words: Sequence[str], endings: ArrayLike = ()) -> None:
        self.words = words
        given = np.asarray(endings, np.float32)
        self.endings = np.pad(given, (0, len(words) - len(given)), constant_values=_USUAL_ENDING)
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        cells = path.read_text(encoding="utf-8").split()
        return cls(cells[::2], list(map(float, cells[1::2])))

    def save(self, path: Path) -> None:
        rows = zip(self.words, self.endings, strict=True)
        path.write_bytes("".join(f"{word}\t{ending:.2f}\n" for word, ending in rows).encode())

    def after_reading(self, tails: Mapping[str, int]) -> "Vocabulary":
        """Return the same words, with their endings brought up to date by some counted tails."""
        uses, ends = np.ones(len(self.words)), self.endings.astype(np.float64)
        for tail, count in tails.items():
            ids = self.encode(tail)[:-1]
            uses[ids] += count
            ends[ids[-1:]] += count
        return Vocabulary(self.words, ends / uses)

    def encode(self, tail: str) -> list[int]:
        """Return the ids of a tail's words and of its end."""
        return [*(self._ids.get(word, UNKNOWN) for word in split_words(tail)), END]

    def decode(self, ids: Iterable[int]) -> str:
        return join_words([self.words[index] for index in ids if index != END])

    def spelling_log_prob(self, tail: str) -> float:
        return spelling_log_prob(tail, self._ids)


def _spell(event: str) -> str:
    event = spell_variables(event.replace("’", "'")).lower()
    for pattern, replacement in _EVENT_SPELLINGS:
        event = pattern.sub(replacement, event)
    return event
