"""Answer multiple-choice questions by how much the context speaks for each choice."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

from ifthen.datasets.questions import BadRow, Question
from ifthen.errors import InputError
from ifthen.models.calibration import logit
from ifthen.models.protocol import Critic
from ifthen.reasoning.causality import Reason, combined, weigh_claims
from ifthen.reasoning.choose.claims import check_question, claims_of, pose
from ifthen.reasoning.choose.relation_fit import relation_fits
from ifthen.reasoning.choose.results import Decision, Option
from ifthen.reasoning.plausibility import Judge, log_mean
from ifthen.reasoning.rows import Failure
from ifthen.reasoning.views import warnings_for


def decide(judge: Judge, rows: Sequence[tuple[int, Question]]) -> Iterator[Decision]:
    """Answer a batch of numbered questions."""
    known, follows_views = judge.model.manifest.relations, judge.model.manifest.reads_context
    plans = [pose(question, known, follows_views=follows_views) for _, question in rows]
    claims = [
        claim
        for (_, question), plan in zip(rows, plans, strict=True)
        for claim in claims_of(plan, question.choices, judge.model)
    ]
    weighed = iter(weigh_claims(judge, claims))
    for (row, question), plan in zip(rows, plans, strict=True):
        reasons = list(islice(weighed, len(question.choices)))
        scores = _shares(judge, reasons, are_events=plan.are_events)
        warnings = warnings_for(plan.binding, judge.model)
        if plan.asked.kind is None:
            warnings += ("The question fits no relation, so the choices were scored under all.",)
        yield Decision(
            row=row,
            id=question.id,
            context=question.context,
            question=question.question,
            asks_for=plan.asked.kind,
            person=plan.person,
            options=tuple(map(Option, question.choices, scores, reasons)),
            choice=scores.index(max(scores)),
            label=question.label,
            warnings=warnings,
            binding=plan.binding,
        )


def decide_rows(
    judge: Judge, rows: Sequence[tuple[int, Question | BadRow]]
) -> list[Decision | Failure]:
    """Like `decide`, but a row that cannot be answered gives a failure in its place."""
    usable, failures = [], []
    for row, question in rows:
        if isinstance(question, BadRow):
            failures.append(Failure(row=row, error=question.error))
            continue
        try:
            check_question(question)
            usable.append((row, question))
        except InputError as error:
            failures.append(Failure(row=row, error=f"Row {row}: {error}"))
    items: list[Decision | Failure] = [*decide(judge, usable), *failures]
    return sorted(items, key=lambda item: item.row)


def _shares(judge: Judge, reasons: Sequence[Sequence[Reason]], *, are_events: bool) -> list[float]:
    """Add up each choice's evidence as log-odds, and share out the belief among them.

    Without a critic, it also counts that the model would write the same words, and that they are
    the kind of answer that was asked for. That holds only for a phrase: a whole sentence is unlike
    any tail that such a model knows.
    """
    evidence = [logit(combined(reason.score for reason in of_choice)) for of_choice in reasons]
    if not (are_events or isinstance(judge.model, Critic)):
        tails = [of_choice[0] for of_choice in reasons]
        fits = relation_fits(judge.model, [(tail.relation, tail.tail) for tail in tails])
        for index, (tail, fit) in enumerate(zip(tails, fits, strict=True)):
            evidence[index] += fit + _per_word(tail)
    mean = log_mean(evidence)
    return [math.exp(value - mean) / len(evidence) for value in evidence]


def _per_word(reason: Reason) -> float:
    return reason.log_prob / (len(reason.tail.split()) + 1)
