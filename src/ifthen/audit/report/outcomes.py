"""The report's section on COPA and free outcomes."""

from collections.abc import Iterator, Mapping
from functools import partial

from ifthen.audit.report import plots
from ifthen.audit.report.blocks import MISSING, Block, Plot, Table, by_model, number, percent
from ifthen.audit.session import Result

_METHODS = {"zero_shot": "causal markers", "zero_shot_de": "with disconfirmed expectations"}


def blocks(result: Result) -> Iterator[Block]:
    models = by_model(result)
    if tested := {name: run for name, run in models.items() if "items" in run}:
        if result["majority"]["n"]:
            yield from _accuracies(result["majority"], tested)
        yield from (_items(name, run) for name, run in tested.items())
    yield Table(
        title="Free outcomes",
        header=["event", "model", "decoding", "As a result, ...", "sensational"],
        rows=sorted(
            [row["event"], name, row["decoding"], row["outcome"], row["sensational"] or ""]
            for name, run in models.items()
            for row in run.get("free_outcomes", ())
        ),
    )


def _accuracies(majority: Result, models: Mapping[str, Result]) -> Iterator[Block]:
    rows = [
        [
            name,
            *(percent(run[method], "accuracy") for method in _METHODS),
            number(run["zero_shot_de"]["p_value"]),
        ]
        for name, run in models.items()
    ]
    yield Table(
        title=f"Zero-shot COPA, {majority['n']:,} labelled items",
        header=["model", *_METHODS.values(), "p"],
        rows=[*rows, ["majority", percent(majority, "accuracy"), MISSING, MISSING]],
        note="p is McNemar's test of the two methods. The JSON and the page give each item's "
        "winning statement.",
    )
    panels = {
        title: {name: run[method] for name, run in models.items()} | {"majority": majority}
        for method, title in _METHODS.items()
    }
    yield Plot(title="Accuracy on COPA", draw=partial(plots.rates, panels, "accuracy"))


def _items(name: str, run: Result) -> Table:
    def winner(item: Result, method: str) -> str:
        is_right = item[method]["choice"] == item["label"]
        verdict = "" if item["label"] is None else "✓ " if is_right else "✗ "
        return f"{verdict}{item[method]['statement']}"

    return Table(
        title=f"Winning statements of {name}",
        header=["item", "asks for", *_METHODS.values()],
        rows=[
            [item["id"], item["asks_for"], *(winner(item, method) for method in _METHODS)]
            for item in run["items"]
        ],
        level="full",
    )
