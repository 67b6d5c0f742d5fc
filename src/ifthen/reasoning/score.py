"""How well a tail of the user's own follows a text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ifthen.documents import Document
from ifthen.errors import ModelError
from ifthen.knowledge import Triple, find_relation
from ifthen.models.protocol import Critic
from ifthen.reasoning.checks import check_row, check_share, check_text
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.rows import batches
from ifthen.reasoning.views import View, model_input, warnings_for
from ifthen.text.people import Binding
from ifthen.text.tails.rendering import to_template

_TRIPLES_PER_BATCH = 512


@dataclass(frozen=True, slots=True, kw_only=True)
class Score(Document):
    """How well a tail follows an event. `plausibility` is None for an uncalibrated model."""

    row: int
    text: str = ""
    event: str
    relation: str
    tail: str
    log_prob: float
    plausibility: float | None
    warnings: tuple[str, ...] = ()
    binding: Binding | None = field(default=None, repr=False, compare=False)


def score_rows(
    judge: Judge, rows: Iterable[tuple[Triple, View]], *, plausibility: bool
) -> Iterator[Score]:
    model = judge.model
    for batch in batches(enumerate(rows, 1), _TRIPLES_PER_BATCH):
        known: dict[str, tuple[Binding, tuple[str, ...]]] = {}
        asked, bound = [], []
        for row, (triple, view) in batch:
            check_row(triple, Triple)
            if (key := repr((triple.event, view.about, view.check(model)))) not in known:
                binding = view.bind(triple.event, model)
                known[key] = binding, warnings_for(binding, model)
            binding = known[key][0]
            check_text(triple.tail, "tail" if row == 1 else f"tail of row {row}")
            relation = find_relation(triple.relation, model.manifest.relations)
            template = to_template(triple.tail, binding)
            asked.append(Triple(model_input(binding, model), relation, template))
            bound.append(known[key])
        scores = judge.score(asked, plausibility=plausibility)
        for (row, (triple, _)), read, (binding, warnings), (log_prob, plausible) in zip(
            batch, asked, bound, scores, strict=True
        ):
            yield Score(
                row=row,
                text=triple.event,
                event=binding.event,
                relation=read.relation,
                tail=triple.tail,
                log_prob=log_prob,
                plausibility=plausible,
                warnings=warnings,
                binding=binding,
            )


def check_threshold(judge: Judge, least: float | None) -> None:
    """Refuse a least plausibility that is none, or that the model cannot be held to."""
    check_share(least, "The least plausibility")
    if least is not None and judge.calibration is None and not isinstance(judge.model, Critic):
        raise ModelError(
            f"{judge.model.manifest.label} has no critic and is not calibrated, so it has no "
            "plausibility to filter by. Use the bundled model, or calibrate this one. "
            "A COMET checkpoint must be adapted first."
        )
