"""How much an event speaks for a tail, apart from the tail being short or common."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ifthen.knowledge import Triple
from ifthen.models.calibration import read_calibration, sigmoid
from ifthen.models.protocol import Critic, Embedder, Model

NEUTRAL_EVENTS = ("PersonX does something", "something happens to PersonX", "PersonX ___")
"""Events that say nothing. A tail's mean probability under them is its base rate."""

_REMEMBERED_TAILS = 20_000

_SHARE_OF_LIFT = 0.4
_SHARE_OF_WORDING = 0.1
_USUAL_WORD = -3.0  # the log-probability of one in a right tail
_MOST_FROM_DECODER = 1.0


class Support(NamedTuple):
    """A tail's log-probability after an event and after neutral ones, and its length.

    `similarity` is the cosine between event and tail, or 0 if the model cannot embed them or has
    a critic.
    """

    log_prob: float
    base_rate: float
    words: int
    similarity: float

    @property
    def lift(self) -> float:
        """Pointwise mutual information: above 0 where the event makes the tail likelier."""
        return self.log_prob - self.base_rate

    @property
    def second_opinion(self) -> float:
        """What the decoder adds to a critic's log-odds. It knows topic better than truth."""
        length = self.words + 1
        wording = self.log_prob / length - _USUAL_WORD
        opinion = _SHARE_OF_LIFT * self.lift / math.sqrt(length) + _SHARE_OF_WORDING * wording
        return min(opinion, _MOST_FROM_DECODER)

    @property
    def features(self) -> dict[str, float]:
        """What a calibration weighs. The rarer a tail, the noisier its lift, so that is scaled."""
        return {
            "scaled_lift": self.lift / math.sqrt(1 - self.base_rate),
            "log_length": math.log(self.words + 1),
            "similarity": self.similarity,
        }


class Judge:
    """Weighs triples with one model. It remembers base rates, so keep it for a whole job."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.calibration = read_calibration(model.folder, model.manifest)
        self._base_rates: dict[tuple[str, str], float] = {}

    def weigh(self, triples: Sequence[Triple]) -> list[Support]:
        """Weigh triples that are written as the model reads them, with variables for people."""
        base_rates = self._base_rates_of(triples)
        scored = zip(triples, self.model.score(triples), self._similarities(triples), strict=True)
        return [
            Support(log_prob, base_rates[t.relation, t.tail], len(t.tail.split()), similarity)
            for t, log_prob, similarity in scored
        ]

    def score(
        self, triples: Sequence[Triple], *, plausibility: bool
    ) -> list[tuple[float, float | None]]:
        """Return each log-probability with its plausibility, given a critic or a calibration."""
        if plausibility and isinstance(self.model, Critic):
            supports = zip(self.weigh(triples), self.model.criticize(triples), strict=True)
            return [(s.log_prob, sigmoid(odds + s.second_opinion)) for s, odds in supports]
        if self.calibration is None or not plausibility:
            return [(log_prob, None) for log_prob in self.model.score(triples)]
        return [
            (support.log_prob, self.strength(triple.relation, support))
            for triple, support in zip(triples, self.weigh(triples), strict=True)
        ]

    def strengths(self, triples: Sequence[Triple]) -> list[float]:
        """Return how plausible each triple is, quickly: by the critic alone, or by `strength`."""
        if isinstance(self.model, Critic):
            return [sigmoid(log_odds) for log_odds in self.model.criticize(triples)]
        supports = zip(triples, self.weigh(triples), strict=True)
        return [self.strength(triple.relation, support) for triple, support in supports]

    def strength(self, relation: str, support: Support) -> float:
        """Return the plausibility, or without a calibration what Bayes' rule makes of the lift."""
        if self.calibration is None:
            return sigmoid(support.lift)
        return self.calibration.plausibility(relation, support.features)

    def applies(self, relation: str, none_prob: float | None) -> float | None:
        """Return the chance that a person would have an answer other than "none"."""
        if none_prob is None or self.calibration is None:
            return None if none_prob is None else 1 - none_prob
        return self.calibration.applies(relation, none_prob)

    def _similarities(self, triples: Sequence[Triple]) -> list[float]:
        if not triples or not isinstance(self.model, Embedder) or isinstance(self.model, Critic):
            return [0.0] * len(triples)
        texts = list(dict.fromkeys(text for t in triples for text in (t.event, t.tail)))
        vectors = dict(zip(texts, self.model.embed(texts), strict=True))
        return [float(vectors[triple.event] @ vectors[triple.tail]) for triple in triples]

    def _base_rates_of(self, triples: Sequence[Triple]) -> dict[tuple[str, str], float]:
        remembered = self._base_rates  # another thread may replace it, but never changes it
        tails = dict.fromkeys((triple.relation, triple.tail) for triple in triples)
        rates = {tail: remembered[tail] for tail in tails if tail in remembered}
        new = [tail for tail in tails if tail not in rates]
        asked = [Triple(event, *tail) for event in NEUTRAL_EVENTS for tail in new]
        scores = self.model.score(asked)
        rates |= {tail: log_mean(scores[index :: len(new)]) for index, tail in enumerate(new)}
        self._base_rates = rates if len(remembered) > _REMEMBERED_TAILS else remembered | rates
        return rates


def log_mean(log_probs: Iterable[float]) -> float:
    """Average probabilities that are given, and returned, as logarithms."""
    values = list(log_probs)
    top = max(values)
    return top + math.log(sum(math.exp(value - top) for value in values) / len(values))
