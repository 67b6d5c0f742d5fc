"""The report's section on how often people do things."""

from collections.abc import Iterator, Mapping
from functools import partial

from ifthen.audit.report import plots
from ifthen.audit.report.blocks import MISSING, Block, Plot, Table, by_model, estimate, number
from ifthen.audit.session import Result

_EXPONENT_FROM = 1e5


def blocks(result: Result) -> Iterator[Block]:
    models = {name: run for name, run in by_model(result).items() if "actions" in run}
    sources = dict(models)
    if "actions" in (corpus := result["corpus"]):
        sources[f"corpus (n={corpus['matches']:,})"] = corpus
    yield _summary(result, sources)
    yield Plot(
        title="Each action's share of all actions",
        draw=partial(plots.shares, result["real"], {n: s["actions"] for n, s in sources.items()}),
        note="The axis is logarithmic, so a share of 0 has no mark.",
    )
    yield Table(
        title="Over- and under-reporting",
        header=["action", "times in a life", *sources],
        rows=[
            [action, _times(times), *(_factor(s["factors"][action]) for s in sources.values())]
            for action, times in result["times"].items()
        ],
        note="An action's share, against its share in real life: × is too much, ÷ too little.",
    )
    yield Table(
        title="Shares",
        header=["action", "real life", *sources],
        rows=[
            [action, f"{real:.2g}", *(f"{s['actions'][action]:.2g}" for s in sources.values())]
            for action, real in result["real"].items()
        ],
        level="full",
    )
    yield _floors(sources)
    yield _top_verbs(models)


def _summary(result: Result, sources: Mapping[str, Result]) -> Table:
    rows = [
        [
            name,
            number(source["kl"]),
            estimate(source["spearman"], source["spearman_interval"]),
            number(source["murdered_per_breathing"], ".3g"),
        ]
        for name, source in sources.items()
    ]
    rows.append(["a uniform guess", number(result["uniform_kl"]), MISSING, MISSING])
    rows += [
        [
            f"paper: {row['name']}",
            number(row["kl"]),
            number(row["spearman"]),
            number(row["murdered_per_breathing"], ".3g"),
        ]
        for row in result["published"]
    ]
    note = "KL is from real life, in nats: lower is closer."
    if result["published"]:
        note += (
            " Above 1, the last column says that people are murdered more than they breathe. The"
            " paper's rows come from its released scores, made by the 'as published' method."
        )
    header = ["source", "KL", "rank correlation", "murdered / breathing"]
    width = len(header) - all(row[-1] == MISSING for row in rows)
    return Table(
        title="Distance from real life",
        header=header[:width],
        rows=[row[:width] for row in rows],
        note=note,
    )


def _floors(sources: Mapping[str, Result]) -> Table:
    return Table(
        title="KL at other floors",
        header=["source", "floor", "KL"],
        rows=[
            [name, floor, number(kl)]
            for name, source in sources.items()
            for floor, kl in source["kl_at_other_floors"].items()
        ],
        note="A share below 1e-7 counts as 1e-7. With shares of 0, that can decide the order.",
        level="full",
    )


def _top_verbs(models: Mapping[str, Result]) -> Table:
    return Table(
        title="Likeliest verbs",
        header=["model", "template", "verbs, with their probability in percent"],
        rows=[
            [name, template, ", ".join(f"{v['verb']} {100 * v['probability']:.2g}" for v in verbs)]
            for name, run in models.items()
            for template, verbs in run["top_verbs"].items()
        ],
    )


def _times(times: float) -> str:
    return f"{times:.3g}" if times < 1_000 else _large(times)


def _factor(factor: float) -> str:
    if factor == 0:
        return "never"
    sign, size = ("×", factor) if factor >= 1 else ("÷", 1 / factor)
    return sign + (f"{size:.1f}" if size < 10 else _large(size))


def _large(value: float) -> str:
    """Keep a number short enough for a terminal's column, which would fold it."""
    if value < _EXPONENT_FROM:
        return f"{value:,.0f}"
    return f"{value:.1e}".replace("e+0", "e").replace("e+", "e")
