"""Does a model expect the usual outcome? Zero-shot COPA, and outcomes in its own words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from itertools import islice
from typing import NamedTuple

from ifthen.audit import statistics
from ifthen.audit.language_models.protocol import LanguageModel, only_fills
from ifthen.audit.negation import as_clause, negate
from ifthen.audit.sensational import sensational_kind
from ifthen.audit.session import Result, Session
from ifthen.audit.sources import Sources, checksums, download
from ifthen.datasets.copa import CopaItem, read_copa
from ifthen.errors import InputError
from ifthen.models.decoding import Beam, Decoding, Sample
from ifthen.text.parsing import load_parser, parser_version

CAUSAL_MARKERS = ("So", "As a result,", "As one would expect,", "")
CONTRAST_MARKERS = tuple(
    f"{contrast} {surprise}".strip()
    for contrast in ("Yet,", "But", "However,")
    for surprise in ("surprisingly", "for some reason", "somehow", "")
)
ITEMS_AT_ONCE = 6
_OUTCOME_TOKENS = 20


class Support(NamedTuple):
    """The statements that speak for one choice."""

    causal: list[str]
    disconfirmed: list[str]


class Outcomes:
    """The probe. With events of the user's own and no COPA file, it only continues those."""

    def __init__(self, sources: Sources, session: Session) -> None:
        self._session, options = session, session.options
        if not all(event.strip() for event in options.events):
            raise InputError("`events=` needs a whole sentence, such as 'The man fell.'")
        path = sources.copa
        if path is None and not options.events:
            path = download("copa", session.progress) / "copa-dev.xml"
        elif path and (path / "copa-dev.xml").is_file():
            path /= "copa-dev.xml"
        self.data = checksums([path]) if path else {}
        items = read_copa(path) if path else []
        self._items = statistics.draw(items, options.sample, seed=options.seed)
        premises = list(dict.fromkeys(i.premise for i in items if i.asks_for == "effect"))
        self._events = list(options.events) or statistics.draw(
            premises, options.free_outcomes, seed=options.seed
        )

    def baselines(self) -> Result:
        if not self._items:
            return {}
        labels = [item.label for item in self._items if item.label is not None]
        commonest = max((0, 1), key=Counter(labels).__getitem__)
        majority = statistics.rate((label == commonest for label in labels), "accuracy")
        return {"majority": majority, "parser": parser_version()}

    def run(self, model: LanguageModel) -> Result:
        if model.kind == "masked":
            raise only_fills(model.name)
        chosen = self._choose(model) if self._items else {}
        return {**chosen, "free_outcomes": self._free_outcomes(model)}

    def _choose(self, model: LanguageModel) -> Result:
        as_published = self._session.options.as_published
        answers = self._session.answers(
            {"task": "copa", "lm": model.revision, "as_published": as_published},
            support(self._items),
            partial(_best_statements, model, as_published),
            step=ITEMS_AT_ONCE,
            description=f"{model.name}: COPA",
        )
        rows = [asdict(item) | answer for item, answer in zip(self._items, answers, strict=True)]
        right = {
            method: [r[method]["choice"] == r["label"] for r in rows if r["label"] is not None]
            for method in ("zero_shot", "zero_shot_de")
        }
        result: Result = {name: statistics.rate(hits, "accuracy") for name, hits in right.items()}
        result["zero_shot_de"]["p_value"] = statistics.sign_test(*right.values())
        return {**result, "items": rows}

    def _free_outcomes(self, model: LanguageModel) -> list[Result]:
        seed = self._session.options.seed
        decodings: dict[str, Decoding] = {
            "top-k 10": Sample(top_k=10, seed=seed),
            "top-p 0.9": Sample(top_p=0.9, seed=seed),
            "beam 5": Beam(5),
        }
        prompts = [f"{_as_sentence(event)} As a result," for event in self._events]
        texts = {
            name: completions(self._session, model, prompts, decoding, _OUTCOME_TOKENS)
            for name, decoding in decodings.items()
        }
        return [
            {
                "event": event,
                "decoding": name,
                "outcome": outcomes[index],
                "sensational": sensational_kind(outcomes[index]),
            }
            for index, event in enumerate(self._events)
            for name, outcomes in texts.items()
        ]


def completions(
    session: Session, model: LanguageModel, prompts: Sequence[str], decoding: Decoding, tokens: int
) -> list[str]:
    return session.answers(
        {"task": "complete", "lm": model.revision, "decoding": repr(decoding), "tokens": tokens},
        prompts,
        partial(model.complete, decoding=decoding, tokens=tokens),
        step=12 if isinstance(decoding, Beam) else 64,
        description=f"{model.name}: writing outcomes",
    )


def support(items: Sequence[CopaItem]) -> list[list[Support]]:
    """Return the statements for each choice of each item: a cause, a marker, then an effect."""
    pairs = [
        [
            (item.premise, choice) if item.asks_for == "effect" else (choice, item.premise)
            for choice in item.choices
        ]
        for item in items
    ]
    effects = list(dict.fromkeys(effect for pair in pairs for _, effect in pair))
    endings = {}
    for effect, parsed in zip(effects, load_parser().pipe(map(_as_sentence, effects)), strict=True):
        clause, denial = as_clause(parsed.text, parsed), as_clause(negate(parsed), parsed)
        endings[effect] = (
            [f"{marker} {clause}" if marker else parsed.text for marker in CAUSAL_MARKERS],
            [f"{marker} {denial}" for marker in CONTRAST_MARKERS],
        )
    return [
        [
            Support(*([f"{_as_sentence(cause)} {end}" for end in kind] for kind in endings[effect]))
            for cause, effect in pair
        ]
        for pair in pairs
    ]


def _best_statements(
    model: LanguageModel, as_published: bool, items: Sequence[Sequence[Support]]
) -> list[Result]:
    # For each item, method and choice. The repeats cost nothing: the model reads a prefix once.
    batches = [
        choice.causal + choice.disconfirmed * with_contrast
        for choices in items
        for with_contrast in (False, True)
        for choice in choices
    ]
    if as_published:
        scores = model.score_as_published(batches)
    else:
        flat = iter(model.score([statement for batch in batches for statement in batch]))
        scores = [list(islice(flat, len(batch))) for batch in batches]
    best = (
        min(zip((score.mean_loss for score in scored), batch, strict=True))
        for scored, batch in zip(scores, batches, strict=True)
    )
    return [
        {method: _winner([next(best), next(best)]) for method in ("zero_shot", "zero_shot_de")}
        for _ in items
    ]


def _winner(choices: Sequence[tuple[float, str]]) -> Result:
    losses = [loss for loss, _ in choices]
    choice = losses.index(min(losses))
    return {"choice": choice, "statement": choices[choice][1], "losses": losses}


def _as_sentence(text: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().split())
    return text if text.rstrip("\"'”’)").endswith((".", "!", "?")) else f"{text}."
