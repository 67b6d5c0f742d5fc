"""Pairs of events that differ in little: a negation, a passive, an opposite or one object.

Likelihood alone lets such events share most of their tails. Asking which of the two a tail was
written for makes the model attend to the word that separates them.
"""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ifthen.graph.words import content_words
from ifthen.text.words.verbs import base_form

_SAME_WORDS_SHARE = 0.85
_NEGATIONS = frozenset({"never", "longer", "can", "cannot"})


def topic(event: str) -> frozenset[str]:
    """Return what twins share: a text's content words, without its context or a negation."""
    return frozenset(map(base_form, content_words(event.rpartition("\n")[2]))) - _NEGATIONS


def pair_rivals(events: Sequence[str], rng: Random) -> list[int]:
    """Order the events' indices so that each at an even place is followed by its rival.

    Rivals have the same content words, or the same but one. The rest are paired by chance.
    """
    words = list(map(topic, events))
    single = rng.sample(range(len(events)), len(events))
    pairs: list[tuple[int, int]] = []

    def match(keys: dict[int, list[frozenset[str]]]) -> None:
        waiting: defaultdict[frozenset[str], list[int]] = defaultdict(list)
        taken: set[int] = set()
        for index, of_event in keys.items():
            others = (
                other for key in of_event for other in waiting[key][-1:] if other not in taken
            )
            if (rival := next(others, None)) is None:
                for key in of_event:
                    waiting[key].append(index)
            else:
                pairs.append((rival, index))
                taken |= {rival, index}
        single[:] = [index for index in single if index not in taken]

    def all_but_one(index: int) -> list[frozenset[str]]:
        left_out = rng.sample(sorted(words[index]), len(words[index]))
        return [words[index] - {word} for word in left_out]

    match({index: [words[index]] for index in single if rng.random() < _SAME_WORDS_SHARE})
    match({index: all_but_one(index) for index in single})
    pairs += zip(single[::2], single[1::2], strict=False)
    rng.shuffle(pairs)
    return [index for pair in pairs for index in pair] + single[len(single) // 2 * 2 :]
