"""The reports as tables of text, which the command line and the owner's page both show."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass

from ifthen.annotation.comparison import MIN_EVENTS, Difference, Estimate, Results
from ifthen.annotation.flags import FLAGS
from ifthen.annotation.quality import Pace, Quality
from ifthen.annotation.status import Status, Undecided, Worker

_SIGNIFICANT = 0.05
_UNKNOWN = "-"
_UNDECIDED_SHOWN = 50
_TERMS = {
    "missing": "answers that are still needed",
    "leased": "places held by workers who have a task open now",
    "items": "options and yes-or-no questions that at least two workers answered",
    "pairwise": "how often two workers give the same verdict",
    "alpha": "Krippendorff's agreement beyond chance: 1 is perfect, 0 no better than guessing",
    "hourly pay": "the pay for a task, over the mean time on one",
    "valid": "the share of judges who accept their tails",
    "agrees": "how often their verdict is another worker's too",
    "none": "how often they say that a question does not apply",
    "copied": "answers that repeat the event, the example or another answer",
    "junk": "answers with mashed keys or evasions",
    "rushed": "answers sent sooner than they could be read and typed",
    "p": "how often chance alone would give a difference so large",
}


@dataclass(frozen=True, slots=True)
class Section:
    """A table, which may have no rows, and the notes below it."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()

    @property
    def terms(self) -> dict[str, str]:
        """What the columns mean whose names do not say it."""
        return {name: _TERMS[name] for name in self.header if self.rows and name in _TERMS}


def status_report(status: Status) -> Iterator[Section]:
    notes = [f"Events to write for: {status.events:,}, with {status.readings:,} kept by a vote."]
    if status.set_aside:
        notes.append(f"Answers that are stored but do not count: {status.set_aside:,}.")
    if status.short_of_workers:
        notes.append(f"Tasks that need more workers than are invited: {status.short_of_workers:,}.")
    yield Section(
        "Progress",
        ("kind", "tasks", "finished", "answers", "missing", "leased"),
        [[kind, *(f"{n:,}" for n in astuple(counts))] for kind, counts in status.kinds.items()],
        notes,
    )
    if status.undecided:
        yield _undecided(status.undecided)
    yield Section(
        "Workers",
        ("worker", "standing", "answers", "skipped"),
        [[w.name, _standing(w), f"{w.answers:,}", f"{w.skipped:,}"] for w in status.workers],
        () if status.workers else ["Nobody is invited yet: see `ifthen annotate invite`."],
    )


def _undecided(events: Sequence[Undecided]) -> Section:
    def support(found: Undecided) -> str:
        votes = (f"{reading}: {n} of {found.voters}" for reading, n in found.votes.items() if n)
        return "; ".join(votes) or "nobody accepted any"

    notes = [
        f"Events that get no writing tasks, as no reading won their vote: {len(events):,}. "
        "To keep one, add the reading that you mean as an event, with the coreference vote off."
    ]
    if len(events) > _UNDECIDED_SHOWN:
        notes.append("The status as JSON lists all.")
    rows = [[found.event, support(found)] for found in events[:_UNDECIDED_SHOWN]]
    return Section("Votes with no majority", ("event", "readings"), rows, notes)


def quality_report(quality: Quality) -> Iterator[Section]:
    yield Section(
        "Agreement",
        ("on", "items", "pairwise", "alpha"),
        [
            [asked, f"{found.items:,}", f"{found.pairwise:.0%}", _number(found.alpha, ".2f")]
            for asked, found in quality.agreement.items()
        ],
        [
            f"Of {quality.validated_tails:,} validated tails, {quality.valid:.1%} are valid."
            if quality.valid is not None
            else "No tail has been validated yet: see `ifthen annotate validate`."
        ],
    )
    paces = {
        "kind": quality.pace,
        "worker": {worker.name: worker.pace for worker in quality.workers},
    }
    for label, by_name in paces.items():
        yield Section(
            f"Time and pay by {label}",
            (label, "answers", "median time", "hourly pay"),
            [[name, *_pace(pace)] for name, pace in by_name.items()],
        )
    yield Section(
        "Work by worker",
        ("worker", "valid", "agrees", "none", *FLAGS),
        [
            [
                worker.name,
                *(_number(x, ".0%") for x in (worker.valid, worker.agreement, worker.none_rate)),
                *(f"{count:,}" for count in worker.flags.values()),
            ]
            for worker in quality.workers
        ],
    )
    examples = {(flag.worker, flag.flag): flag for flag in quality.flags}
    yield Section(
        "Flagged answers",
        ("worker", "flag", "event", "reason"),
        [[*which, flag.event, flag.reason] for which, flag in sorted(examples.items())],
        ["One example of each. The quality report as JSON lists all."] if examples else (),
    )


def results_report(results: Results) -> Iterator[Section]:
    systems = results.systems
    notes = [f"Judges who took part: {results.judges:,}."]
    if results.missing_answers:
        notes.append(f"Not final. Answers still missing: {results.missing_answers:,}.")
    notes.append(f"95% intervals and p-values are given from {MIN_EVENTS} judged events up.")
    rows = [
        *(
            [name, *(_estimate(s.by_relation.get(name)) for s in systems)]
            for name in results.relations
        ),
        ["average", *(_estimate(system.average) for system in systems)],
        ["events", *(f"{system.average.events:,}" for system in systems)],
        ["tails a list", *(f"{system.tails:.1f}" for system in systems)],
    ]
    header = ("relation", *(system.name for system in systems))
    yield Section("Precision@10 (%)", header, rows if systems else (), notes)
    yield Section(
        "Paired differences",
        ("first", "minus second", "difference", "p", f"relations with p < {_SIGNIFICANT}"),
        [_difference(difference) for difference in results.differences],
    )


def _difference(found: Difference) -> list[str]:
    significant = ", ".join(
        f"{name} {gap.value:+.0f}"
        for name, gap in found.by_relation.items()
        if gap.p_value is not None and gap.p_value < _SIGNIFICANT
    )
    average = (_estimate(found.average, "+.1f"), _number(found.average.p_value, ".3f"))
    return [found.first, found.second, *average, significant or _UNKNOWN]


def _standing(worker: Worker) -> str:
    return "excluded" if worker.excluded else "invited" if worker.has_link else "no link"


def _pace(pace: Pace) -> list[str]:
    seconds = _UNKNOWN if pace.median_seconds is None else f"{pace.median_seconds:,.0f} s"
    return [f"{pace.answers:,}", seconds, _number(pace.hourly_pay, ",.2f")]


def _estimate(estimate: Estimate | None, style: str = ".1f") -> str:
    if not estimate:
        return _UNKNOWN
    bounds = ", ".join(format(bound, style) for bound in estimate.interval or ())
    return format(estimate.value, style) + (bounds and f" [{bounds}]")


def _number(value: float | None, style: str) -> str:
    return _UNKNOWN if value is None else format(value, style)
