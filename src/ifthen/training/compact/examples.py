"""People's answers made into examples: one spelling for each idea, and true weights for "none"."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property

from spellchecker import SpellChecker

from ifthen.knowledge import GROUPS, NONE, RELATIONS_BY_NAME, VARIABLES, Triple, is_none
from ifthen.models.words import join_words, split_words
from ifthen.text.tails import clean_tail, spell_variables
from ifthen.text.words.verbs import base_form, third_person

WORKERS = 3
"""People who answered each of ATOMIC's questions."""

_EFFECTS = frozenset(GROUPS["involuntary"]) & frozenset(GROUPS["event"])
_ALWAYS_WORDS = frozenset({*VARIABLES, "'s", ",", "a", "i"})
_JARGON_COUNT = 10


@dataclass(frozen=True)
class Example:
    """An event with the weight of each of its (relation, tail) pairs.

    `contested` are those that should be likelier after it than after its rival in the batch.
    """

    event: str
    tails: dict[tuple[str, str], int]
    contested: Sequence[tuple[str, str]] = ()


def restore_none_counts(triples: Sequence[Triple]) -> list[Triple]:
    """Estimate how many people said "none", for relations whose repeats were removed.

    A worker gives about two tails, so "none" beside two other tails stands for two workers.
    Left at one, it would make every relation seem to apply.
    """
    counts: Counter[tuple[str, str, str]] = Counter()
    answers: Counter[tuple[str, str]] = Counter()
    for triple in triples:
        counts[triple.event, triple.relation, triple.tail] += triple.count
        answers[triple.event, triple.relation] += not is_none(triple.tail)
    with_repeats = {relation for (_, relation, _), count in counts.items() if count > 1}
    deduplicated = RELATIONS_BY_NAME.keys() - with_repeats
    return [
        Triple(event, relation, tail, max(1, WORKERS - math.ceil(answers[event, relation] / 2)))
        if tail == NONE and relation in deduplicated
        else Triple(event, relation, tail, count)
        for (event, relation, tail), count in counts.items()
    ]


class TailNormalizer:
    """Corrects typing slips and gives a relation's tails one grammatical form.

    Both are learnt from the training tails: what a word should be is the common word one slip
    away, and a verb is whatever usually follows "to".
    """

    def __init__(self, triples: Iterable[Triple]) -> None:
        self._dictionary = SpellChecker()
        self._cleaned = cache(lambda tail, relation: split_words(clean_tail(tail, relation)))
        self._corrected = cache(self._correct)
        self._counts: Counter[str] = Counter()
        self._after_to: Counter[str] = Counter()
        self._opening_wish: Counter[str] = Counter()
        self._opening_effect: Counter[str] = Counter()
        for triple in triples:
            words = self._cleaned(triple.tail, triple.relation)
            self._counts.update(words)
            if triple.relation in _EFFECTS:
                self._opening_effect.update(words[:1])
            elif triple.relation in GROUPS["voluntary"]:
                self._opening_wish.update(words[:1])
                self._after_to.update(words[1:2] if words[:1] == ["to"] else [])

    def examples(self, triples: Iterable[Triple]) -> list[Example]:
        """Group normalised tails by event, in an order that does not depend on the files'."""
        events: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for triple in triples:
            if tail := self.normalize(triple.tail, triple.relation):
                events[triple.event][triple.relation, tail] += triple.count
        merged: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for event, tails in events.items():
            merged[spell_variables(" ".join(event.split())).rstrip(". ")].update(tails)
        return [Example(event, dict(sorted(merged[event].items()))) for event in sorted(merged)]

    def is_word(self, word: str) -> bool:
        """Tell whether the model may write this: English, or jargon that resembles no English."""
        if word in _ALWAYS_WORDS or self._is_english(word):
            return True
        if self._counts[word] < _JARGON_COUNT or not word.replace("-", "").isalnum():
            return False
        return not get_close_matches(word, self._common_english, n=1, cutoff=0.8)

    @cached_property
    def _common_english(self) -> list[str]:
        common = (word for word, count in self._counts.items() if count >= _JARGON_COUNT)
        return [word for word in common if word in self._dictionary]

    def _is_english(self, word: str) -> bool:
        return all(len(part) > 1 and part in self._dictionary for part in word.split("-"))

    def normalize(self, tail: str, relation: str) -> str:
        words = [self._corrected(word) for word in self._cleaned(tail, relation)]
        if not words or words == [NONE]:
            return join_words(words)
        first = words[0]
        if relation in GROUPS["voluntary"] and self._is_verb(first):
            words.insert(0, "to")
        elif relation in _EFFECTS:
            if first == "to" and words[1:] and self._is_verb(words[1]):
                first = (words := words[1:])[0]
            present = "is" if first == "are" else third_person(first)
            if base_form(present) == base_form(first) and (
                2 * self._opening_effect[present] > self._opening_effect[first]
            ):
                words[0] = present
        return join_words(words)

    def _is_verb(self, word: str) -> bool:
        return word != "to" and 2 * self._after_to[word] > self._opening_wish[word] + 2

    def _correct(self, word: str) -> str:
        if not (word.isascii() and word.isalpha() and word.islower()) or not 3 < len(word) < 20:
            return word
        if word in self._dictionary:
            return word
        near = self._dictionary.known(self._dictionary.edit_distance_1(word))
        commoner = [other for other in sorted(near) if self._counts[other] > self._counts[word]]
        # Swapped or doubled letters are the usual slips, and the only ones that are safe to mend
        # in a short word: "recieved" is not "relieved", nor "tech" "teach".
        same_letters = [other for other in commoner if set(other) == set(word)]
        likely = same_letters or (commoner if len(word) > 7 else [])
        return max(likely, key=self._counts.__getitem__, default=word)
