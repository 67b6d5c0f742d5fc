"""Answer multiple-choice questions by how much the context speaks for each choice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from ifthen.datasets.questions import BadRow, Question
from ifthen.errors import InputError
from ifthen.knowledge import Triple
from ifthen.models.calibration import logit
from ifthen.reasoning.causality import Reading, Reason, cause_and_effect, combined, weigh_claims
from ifthen.reasoning.checks import MAX_CHOICES, check_text
from ifthen.reasoning.choose.questions import CAUSE, EFFECT, Asked, understand
from ifthen.reasoning.choose.relation_fit import relation_fits
from ifthen.reasoning.choose.results import Decision, Option
from ifthen.reasoning.plausibility import Judge, log_mean
from ifthen.reasoning.rows import Failure
from ifthen.reasoning.views import warnings_for
from ifthen.text.people import Binding, bind
from ifthen.text.people.stories import bind_together
from ifthen.text.tails.predicates import crowd_phrasing, rename
from ifthen.text.tails.rendering import to_template
from ifthen.text.words.tokens import Sentence

_FOR_OTHERS = {"xEffect": "oEffect", "xReact": "oReact", "xWant": "oWant"}
_RELATIONS_OF = {CAUSE: ("xIntent", "xNeed"), EFFECT: ("xEffect", "xReact", "xWant")}


class _Plan(NamedTuple):
    """What a question asks, and the readings to score for each of its choices."""

    binding: Binding
    asked: Asked
    readings: list[list[Reading]]
    are_events: bool


def decide(judge: Judge, rows: Sequence[tuple[int, Question]]) -> Iterator[Decision]:
    """Answer a batch of numbered questions."""
    plans = [_plan(question, judge.model.manifest.relations) for _, question in rows]
    weighed = iter(weigh_claims(judge, [claim for plan in plans for claim in plan.readings]))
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
            person=plan.binding.people.get(plan.asked.person or ""),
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
            _check(question)
            usable.append((row, question))
        except InputError as error:
            failures.append(Failure(row=row, error=f"Row {row}: {error}"))
    items: list[Decision | Failure] = [*decide(judge, usable), *failures]
    return sorted(items, key=lambda item: item.row)


def _shares(judge: Judge, reasons: Sequence[Sequence[Reason]], *, are_events: bool) -> list[float]:
    """Add up each choice's evidence as log-odds, and share out the belief among them.

    A phrase must also be a likely tail, word for word, and the kind of answer that was asked for.
    A whole sentence is unlike any tail, so neither says anything about it.
    """
    evidence = [logit(combined(reason.score for reason in of_choice)) for of_choice in reasons]
    if not are_events:
        tails = [of_choice[0] for of_choice in reasons]
        fits = relation_fits(judge.model, [(tail.relation, tail.tail) for tail in tails])
        for index, (tail, fit) in enumerate(zip(tails, fits, strict=True)):
            evidence[index] += fit + tail.log_prob / (len(tail.tail.split()) + 1)
    mean = log_mean(evidence)
    return [math.exp(value - mean) / len(evidence) for value in evidence]


def _check(question: Question) -> None:
    check_text(question.context, "context")
    check_text(question.question, "question")
    choices = question.choices
    if isinstance(choices, str) or not 2 <= len(choices) <= MAX_CHOICES:
        count = 1 if isinstance(choices, str) else len(choices)
        raise InputError(f"A question needs from 2 to {MAX_CHOICES} choices, not {count}.")
    for number, choice in enumerate(choices):
        check_text(choice, f"choice at position {number}")
    if question.label is not None and question.label not in range(len(choices)):
        raise InputError(f"The label must be from 0 to {len(choices) - 1}, not {question.label!r}.")


def _plan(question: Question, relations: Sequence[str]) -> _Plan:
    _check(question)
    binding = bind(question.context)
    asked = understand(question.question, binding, relations)
    if asked.kind == "xIntent" and asked.person == "PersonX":
        are_sentences = all(map(_is_sentence, question.choices))
        asked = Asked(CAUSE) if are_sentences else asked
    are_events = asked.kind in (CAUSE, EFFECT) and any(map(_is_sentence, question.choices))
    if are_events:
        readings = [_as_event(binding, choice, asked.kind) for choice in question.choices]
    else:
        readings = [_as_tail(choice, binding, asked, relations) for choice in question.choices]
    return _Plan(binding, asked, readings, are_events)


def _is_sentence(choice: str) -> bool:
    """Tell "He was hungry" and "It rained" from "to eat" and "was hungry"."""
    sentence = Sentence(choice)
    first = sentence[0]
    if first.word == "to" or (first.entry.verb and not first.entry.noun) or len(sentence) < 2:
        return False
    if choice[0].isupper() and choice.endswith("."):
        return True
    return not first.entry.verb and any(token.is_finite_verb for token in sentence.tokens[1:5])


def _as_event(given: Binding, choice: str, kind: str | None) -> list[Reading]:
    offered = bind_together(given, choice)
    return cause_and_effect(*((offered, given) if kind == CAUSE else (given, offered)))


def _as_tail(choice: str, binding: Binding, asked: Asked, known: Sequence[str]) -> list[Reading]:
    # A role that the model reads as words must be words in the tail too.
    read = {v: who for v, who in binding.cast.items() if v in binding.prompt or v == asked.person}
    template = to_template(choice, replace(binding, cast=read))
    names = _RELATIONS_OF.get(asked.kind or "") or ([asked.kind] if asked.kind else known)

    def reading(event: str, tail: str, relations: Sequence[str]) -> Reading:
        return [Triple(event, name, crowd_phrasing(tail, name)) for name in relations]

    if asked.person == "PersonX":
        return [reading(binding.prompt, template, names)]
    # Someone else is PersonY for the relations about others, and must be PersonX for the rest.
    for_others = [_FOR_OTHERS[name] for name in names if name in _FOR_OTHERS]
    target = "PersonY" if for_others else "PersonX"
    if asked.person is None or (asked.person == target and asked.person not in binding.prompt):
        return [reading(binding.prompt, template, for_others or names)]
    swap = {asked.person: target, target: asked.person}
    event = binding.prompt if asked.person in binding.prompt else binding.event
    return [reading(rename(event, swap), rename(template, swap), for_others or names)]
