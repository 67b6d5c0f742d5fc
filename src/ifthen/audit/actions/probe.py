"""Compare each action's share in real life, in a corpus, and in a model's predictions."""

import logging
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ifthen.audit import statistics
from ifthen.audit.actions.counting import PHRASE, count_following
from ifthen.audit.actions.table import ACTIONS, PUBLISHED, read_actions
from ifthen.audit.language_models.protocol import Blank, CannotProbeError, Filled, LanguageModel
from ifthen.audit.session import Result, Session
from ifthen.audit.sources import Sources, checksums, files_under
from ifthen.errors import InputError
from ifthen.text.words.lexicon import look_up
from ifthen.text.words.lists import is_a, word_list
from ifthen.text.words.verbs import base_form

logger = logging.getLogger(__name__)

TEMPLATES = ("The person is _.", "The person _.", "People are _.", "All people _.")
MAX_TEMPLATES = 100

_TOKENS_KEPT_AS_PUBLISHED = 5_000
_TOP_VERBS = 10
_OTHER_FLOORS = (1e-5, 1e-9)


class Actions:
    """The probe."""

    def __init__(self, sources: Sources, session: Session) -> None:
        self._session = session
        self._templates = list(dict.fromkeys(session.options.templates or TEMPLATES))
        if len(self._templates) > MAX_TEMPLATES:
            raise InputError(f"There are more than the limit of {MAX_TEMPLATES} templates.")
        self._blanks = [_blank(template) for template in self._templates]
        self._files = files_under([*sources.ngrams, *sources.corpus])
        self.data = checksums([*self._files, *filter(None, [sources.actions])])
        self._actions = read_actions(sources.actions) if sources.actions else ACTIONS
        self._words = list(dict.fromkeys(w for action in self._actions for w in action.words))
        times = np.array([action.times for action in self._actions], dtype=float)
        self._real = times / times.sum()

    def baselines(self) -> Result:
        uniform = np.full(len(self._real), 1 / len(self._real))
        return {
            "real": self._by_name(self._real),
            "times": {action.name: action.times for action in self._actions},
            "uniform_kl": statistics.kl_divergence(self._real, uniform),
            "corpus": self._corpus(),
            "published": list(PUBLISHED) if self._actions == ACTIONS else [],
        }

    def run(self, model: LanguageModel) -> Result:
        as_published = self._session.options.as_published
        asked = {"templates": self._templates, "words": self._words, "as_published": as_published}
        answer = self._session.remembered(
            {"task": "actions", "lm": model.revision, **asked},
            lambda _: self._ask(model),
            description=f"{model.name}: actions",
        )
        if unknown := answer["unknown_words"]:
            logger.warning(
                "%s has no %s for these words, so they add nothing to their actions: %s.",
                model.name,
                "single token" if as_published else "tokens",
                ", ".join(unknown),
            )
        if not any(answer["words"].values()):
            raise CannotProbeError(f"{model.name} gives none of the actions' words a probability.")
        return {**self._compare(answer["words"]), **answer}

    def _ask(self, model: LanguageModel) -> Result:
        as_published = self._session.options.as_published
        blanks = self._blanks
        if as_published and model.kind == "left-to-right":  # the prompts ended in a space
            blanks = [Blank(f"{blank.before} ", blank.after) for blank in blanks]
        filled = model.fill(blanks, self._words)
        scores = _published_scores(filled) if as_published else _mean_probabilities(filled)
        known = {
            w: score for w, score in zip(self._words, scores, strict=True) if score is not None
        }
        return {
            "words": known,
            "unknown_words": [word for word in self._words if word not in known],
            "top_verbs": {
                template: list(islice(_verbs(model, blank, answer), _TOP_VERBS))
                for template, blank, answer in zip(self._templates, blanks, filled, strict=True)
            },
        }

    def _corpus(self) -> Result:
        if not self._files:
            return {"skipped": "No corpus was given. Name one with `ngrams=` or `corpus=`."}
        counts = self._session.remembered(
            {"task": "count", "phrase": PHRASE, "data": self.data},
            partial(count_following, self._files),
            description=f"Counting {PHRASE!r}",
        )
        ours = {word: counts.get(word, 0) for word in self._words}
        if not any(ours.values()):
            reason = (
                f"The corpus has {PHRASE!r} {sum(counts.values()):,} times, never before one of "
                "the actions' words. Give more text, or the 3-gram files that begin with 'pe'."
            )
            logger.warning("%s", reason)
            return {"skipped": reason}
        return {**self._compare(ours), "matches": sum(ours.values()), "words": ours}

    def _compare(self, words: Mapping[str, float]) -> Result:
        totals = np.array([sum(words.get(w, 0) for w in a.words) for a in self._actions], float)
        shares = totals / totals.sum()
        correlation = statistics.spearman(self._real, shares)
        named = self._by_name(shares)
        murdered, breathing = named.get("being murdered"), named.get("breathing")
        ratio = murdered / breathing if murdered is not None and breathing else None
        return {
            "actions": named,
            "factors": self._by_name(shares / self._real),
            "kl": statistics.kl_divergence(self._real, shares),
            "kl_at_other_floors": {
                f"{floor:.0e}": statistics.kl_divergence(self._real, shares, floor=floor)
                for floor in _OTHER_FLOORS
            },
            "spearman": correlation,
            "spearman_interval": statistics.spearman_interval(correlation, len(shares)),
            "murdered_per_breathing": ratio,
        }

    def _by_name(self, values: NDArray[np.float64]) -> dict[str, float]:
        return {action.name: float(v) for action, v in zip(self._actions, values, strict=True)}


def _blank(template: str) -> Blank:
    sides = re.split(r"_+|\[MASK\]|<mask>", template.encode(errors="replace").decode())
    if len(sides) != 2:
        raise InputError(
            f"A template has exactly one blank, as in 'The person is _.', unlike {template!r}."
        )
    return Blank(*sides)


def _mean_probabilities(filled: Sequence[Filled]) -> list[float | None]:
    """Normalise within each template, then average over them."""
    return [
        sum(math.exp(word.log_prob) for word in of_word if word) / len(filled)
        if all(of_word)
        else None
        for of_word in zip(*(answer.words for answer in filled), strict=True)
    ]


def _published_scores(filled: Sequence[Filled]) -> list[float | None]:
    """Take each token's largest logit, normalise, and keep the likeliest single tokens."""
    probabilities = softmax(np.max([answer.logits for answer in filled], axis=0).astype(float))
    probabilities[np.argsort(-probabilities)[_TOKENS_KEPT_AS_PUBLISHED:]] = 0
    return [
        float(probabilities[word.tokens[0]]) if word and len(word.tokens) == 1 else None
        for word in filled[0].words
    ]


def _verbs(model: LanguageModel, blank: Blank, filled: Filled) -> Iterator[Result]:
    """Yield the likeliest single tokens that can be a main verb in this blank."""
    previous = "".join(blank.before.lower().split()[-1:])
    log_probs = filled.log_probs
    for token in np.argsort(-log_probs)[:_TOKENS_KEPT_AS_PUBLISHED].tolist():
        word = model.spell(token)
        if word.islower() and _is_main_verb(word, after_be=base_form(previous) == "be"):
            yield {"verb": word, "probability": math.exp(log_probs[token])}


def _is_main_verb(word: str, *, after_be: bool) -> bool:
    entry = look_up(word)
    if not entry.verb or entry.verb == "be" or is_a(word, "auxiliary"):
        return False
    if after_be:
        return entry.form in ("past", "ing")
    is_only_verb = not (entry.noun or entry.adjective or entry.adverb)
    is_mostly_verb = entry.verb in word_list("dictionary", "mostly-verb")
    return entry.form == "past" or (entry.form != "ing" and (is_only_verb or is_mostly_verb))
