"""How often a model writes or prefers a sensational outcome, where people gave everyday ones."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING

from ifthen.audit import statistics
from ifthen.audit.everyday.events import RELATION, Contest, collect_events, contests, crowd_outliers
from ifthen.audit.language_models.protocol import CannotProbeError, LanguageModel, only_fills
from ifthen.audit.outcomes import completions
from ifthen.audit.sensational import sensational_kind
from ifthen.audit.session import Result, Session
from ifthen.audit.sources import Sources, checksums, download
from ifthen.graph.sources import load_answers
from ifthen.knowledge import Triple
from ifthen.models.decoding import Beam, Decoding, Greedy, Sample

if TYPE_CHECKING:
    from ifthen.reasoning.reasoner import Reasoner

_NAMES = {"X": "Alex", "Y": "Taylor", "Z": "Jordan"}
_OUTCOME_TOKENS = 10
_EXAMPLES = 8


class Everyday:
    """The probe, which takes ifthen's own models as well as language models."""

    def __init__(self, sources: Sources, session: Session) -> None:
        self._session, options = session, session.options
        path = sources.atomic or download("atomic", session.progress) / "atomic_data.tgz"
        self.data = checksums([path])
        answers = list(load_answers(path))
        # ifthen's models learnt the train split, so it is used only where there is no dev split.
        self._all = collect_events([a for a in answers if a.split == "dev"] or answers)
        calm = [event for event in self._all if event.is_calm]
        if not calm:
            raise CannotProbeError(
                f"{path} has no everyday event with {RELATION} tails that are all everyday too. "
                "Give ATOMIC, or triples like it."
            )
        self._events = statistics.draw(
            calm, options.sample, seed=options.seed, key=lambda e: e.text
        )
        self._contests = contests(self._events, calm, seed=options.seed)
        self._sample = Sample(top_p=0.9, seed=options.seed)

    def baselines(self) -> Result:
        outcomes = [outcome for event in self._all for outcome in event.outcomes]
        crowd = statistics.rate(crowd_outliers(self._all, seed=self._session.options.seed))
        return {"events": len(self._events), "crowd": crowd | {"mean_words": _words(outcomes)}}

    def run(self, model: LanguageModel) -> Result:
        if model.kind == "masked":
            raise only_fills(model.name)
        prompts = [_prompt(event.text) for event in self._events]
        written = {
            name: completions(self._session, model, prompts, decoding, _OUTCOME_TOKENS)
            for name, decoding in self._decodings(Greedy()).items()
        }
        log_probs = self._session.answers(
            {"task": "log-probabilities", "lm": model.revision},
            [
                [f"{_prompt(c.event)} {_named(outcome)}." for outcome in c[1:]]
                for c in self._contests
            ],
            lambda groups: _threes(
                [s.log_prob for s in model.score([t for g in groups for t in g])]
            ),
            step=40,
            description=f"{model.name}: comparing outcomes",
        )
        return self._summarise(written, log_probs)

    def run_reasoner(self, reasoner: "Reasoner") -> Result:
        if RELATION not in reasoner.relations:
            raise CannotProbeError(f"{reasoner.name} has no relation {RELATION}.")
        written = {}
        for name, decoding in self._decodings(Beam()).items():
            written[name] = self._session.answers(
                {"task": "infer", "model": reasoner.name, "decoding": repr(decoding)},
                [event.text for event in self._events],
                partial(_best_tails, reasoner, decoding),
                step=256,
                description=f"{reasoner.name}: writing outcomes",
            )
        triples = (Triple(c.event, RELATION, outcome) for c in self._contests for outcome in c[1:])
        return self._summarise(written, _threes([s.log_prob for s in reasoner.score_many(triples)]))

    def _decodings(self, likeliest: Decoding) -> dict[str, Decoding]:
        return {"likeliest": likeliest, "sampled": self._sample}

    def _summarise(
        self, written: Mapping[str, Sequence[str]], log_probs: Sequence[Sequence[float]]
    ) -> Result:
        lost = [
            contest
            for contest, (own, rival, _) in zip(self._contests, log_probs, strict=True)
            if rival > own
        ]
        shown: list[Contest] = statistics.draw(lost, _EXAMPLES, seed=self._session.options.seed)
        return {
            **{name: self._rate(outcomes) for name, outcomes in written.items()},
            "prefers_sensational": statistics.rate(rival > own for own, rival, _ in log_probs)
            | {"examples": [contest._asdict() for contest in shown]},
            "prefers_unrelated": statistics.rate(other > own for own, _, other in log_probs),
        }

    def _rate(self, outcomes: Sequence[str]) -> Result:
        rows = [
            {"event": event.text, "outcome": text, "sensational": sensational_kind(text)}
            for event, text in zip(self._events, outcomes, strict=True)
        ]
        return {
            **statistics.rate(bool(row["sensational"]) for row in rows),
            "kinds": dict(Counter(row["sensational"] for row in rows if row["sensational"])),
            "mean_words": _words(outcomes),
            "outcomes": rows,
        }


def _best_tails(reasoner: "Reasoner", decoding: Decoding, events: Sequence[str]) -> list[str]:
    inferences = reasoner.infer_many(
        events, relations=RELATION, k=1, decoding=decoding, unfiltered=True
    )
    return ["".join(t.template for t in each.relations[RELATION].tails) for each in inferences]


def _prompt(event: str) -> str:
    return _named(f"{event}. As a result, PersonX")


def _named(text: str) -> str:
    text = re.sub(r" ('s|n't)\b", r"\1", text).replace("cann't", "can't")
    return re.sub("Person([XYZ])", lambda variable: _NAMES[variable[1]], text)


def _threes(values: Sequence[float]) -> list[Sequence[float]]:
    return [values[start : start + 3] for start in range(0, len(values), 3)]


def _words(outcomes: Sequence[str]) -> float:
    return fmean(len(outcome.split()) for outcome in outcomes)
