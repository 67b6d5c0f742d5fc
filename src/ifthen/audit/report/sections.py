"""An audit's results, laid out once for both the terminal and the page."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ifthen.audit.report import actions, colors, everyday, outcomes
from ifthen.audit.report.blocks import Block, Table, by_model
from ifthen.audit.session import Result

_LAYOUTS = {
    "actions": ("Actions", "How often do people do things?", actions.blocks),
    "outcomes": ("Outcomes", "What follows from an event?", outcomes.blocks),
    "colors": ("Colours", "What colour are things?", colors.blocks),
    "everyday": ("Everyday", "Do ordinary events end in the news?", everyday.blocks),
}
_FEW_MATCHES = 100
_PARTS = {
    "corpus": "the corpus's counts",
    "majority": "the majority baseline",
    "coda": "CoDa",
    "fine_tuned": "fine-tuning",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Section:
    """One probe. Its `gaps` say what was skipped or left out, and why."""

    probe: str
    title: str
    question: str
    gaps: Sequence[str]
    blocks: Sequence[Block]


def sections(results: Mapping[str, Result]) -> Iterator[Section]:
    for probe, result in results.items():
        title, question, lay_out = _LAYOUTS[probe]
        if "recipe" in result:
            gaps = list(dict.fromkeys(_gaps(result)))
            blocks = [b for b in lay_out(result) if not isinstance(b, Table) or b.rows]
            blocks.append(_recipe(result))
        else:
            gaps, blocks = [f"Skipped. {result['skipped']}"], []
        yield Section(probe=probe, title=title, question=question, gaps=gaps, blocks=blocks)


def _gaps(result: Result) -> Iterator[str]:
    if 0 < (matches := result.get("corpus", {}).get("matches", 0)) < _FEW_MATCHES:
        yield f"The corpus's figures rest on {matches} matches, which is too few to trust."
    if result.get("majority", {}).get("n") == 0:
        yield "The items have no labels, so there is no accuracy. The JSON has each choice."
    for name, run in by_model(result).items():
        if "skipped" in run:
            what = " the corpus's sentences" if "coda" in run else ""  # CoDa is the other half
            yield f"Skipped{what}. {run['skipped']}"
        parts = {title: run[key] for key, title in _PARTS.items() if key in run}
        for title, part in parts.items():
            if "skipped" in part and part["skipped"] != run.get("skipped"):
                yield f"Skipped {title}. {part['skipped']}"
        for part in (run, *parts.values()):
            if unknown := part.get("unknown_words"):
                yield f"Left out, since the vocabulary of {name} lacks them: {', '.join(unknown)}."


def _recipe(result: Result) -> Table:
    recipe = result["recipe"]
    options = (f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in recipe["options"].items())
    return Table(
        title="Recipe",
        header=["what", "name", "value"],
        rows=[
            *(["model", run["model"], run["revision"]] for run in by_model(result).values()),
            *(["data", name, f"sha256:{digest}"] for name, digest in recipe["data"].items()),
            *(["version", name, version] for name, version in recipe["versions"].items()),
            *(["version", "parser", parser] for parser in filter(None, [result.get("parser")])),
            ["options", "", " ".join(options)],
        ],
        level="more",
    )
