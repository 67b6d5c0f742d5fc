"""From texts to their inferences, a batch at a time."""

from collections.abc import Iterable, Iterator

from ifthen.models.protocol import Model
from ifthen.reasoning.infer.generation import Answerer
from ifthen.reasoning.infer.results import Inference
from ifthen.reasoning.rows import Failure, bound_batches
from ifthen.reasoning.views import View, warnings_for


def infer_rows(
    model: Model, answerer: Answerer, rows: Iterable[tuple[str, View]]
) -> Iterator[Inference | Failure]:
    label = model.manifest.label
    for batch in bound_batches(rows, model):
        answers = iter(answerer.answer([b for b in batch.values() if not isinstance(b, Failure)]))
        for row, bound in batch.items():
            if isinstance(bound, Failure):
                yield bound
                continue
            yield Inference(
                row=row,
                text=bound.text,
                event=bound.event,
                people=bound.people,
                model=label,
                relations=next(answers),
                warnings=warnings_for(bound, model),
                binding=bound,
            )
