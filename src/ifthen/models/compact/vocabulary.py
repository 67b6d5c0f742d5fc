"""Tails to the whole words that the decoder writes, so that it cannot misspell one."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from ifthen.knowledge import NONE
from ifthen.models.words import join_words, spelling_log_prob, split_words

START, UNKNOWN, BARE, NOTHING = range(4)
SPECIAL_WORDS = ("<start>", "<unknown>", "<bare>", "<none>")


class Vocabulary:
    """Most tails of an infinitive relation open with "to", so that is left out of their ids.

    The few that do not open with `BARE` instead. The tail "none" is the one word `NOTHING`.
    """

    def __init__(self, words: Sequence[str], infinitives: Iterable[str]) -> None:
        self.words = words
        self._infinitives = frozenset(infinitives)
        self._ids = {word: index for index, word in enumerate(words)}

    @classmethod
    def load(cls, path: Path, infinitives: Iterable[str]) -> "Vocabulary":
        return cls(path.read_text(encoding="utf-8").split(), infinitives)

    def save(self, path: Path) -> None:
        path.write_bytes("".join(f"{word}\n" for word in self.words).encode())

    def encode(self, relation: str, tail: str) -> list[int]:
        if tail == NONE:
            return [NOTHING]
        words = split_words(tail)
        ids = [self._ids.get(word, UNKNOWN) for word in words] or [UNKNOWN]
        if relation not in self._infinitives:
            return ids
        return ids[1:] if len(words) > 1 and words[0] == "to" else [BARE, *ids]

    def decode(self, relation: str, ids: Sequence[int]) -> str:
        """Ids may be padded with `START`."""
        if ids[0] == NOTHING:
            return NONE
        opening = ["to"] if relation in self._infinitives and ids[0] != BARE else []
        return join_words(opening + [self.words[index] for index in ids if index > NOTHING])

    def spelling_log_prob(self, tail: str) -> float:
        return 0.0 if tail == NONE else spelling_log_prob(tail, self._ids)
