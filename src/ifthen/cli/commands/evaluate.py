"""`ifthen evaluate`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ifthen.cli import options
from ifthen.cli.output import print_json, progress, say
from ifthen.errors import InputError
from ifthen.knowledge import Triple

if TYPE_CHECKING:
    from ifthen.evaluation import Gold, Predictions, Scores

app = typer.Typer()


@app.command()
def evaluate(
    gold_files: Annotated[
        list[Path],
        typer.Option("--gold", help="Reference triples: a file, a folder or a graph."),
    ],
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            help="A model folder or hub name; repeat it to compare. Default: the bundled model.",
        ),
    ] = None,
    prompt: options.Prompt = None,
    prediction_files: Annotated[
        list[str] | None,
        typer.Option(
            "--predictions",
            help="Output of `ifthen infer -k 10` or of COMET-ATOMIC-2020; repeat it to compare.",
        ),
    ] = None,
    protocol: Annotated[
        str, typer.Option(help="Which pairs count: comet2019 or sap2019.")
    ] = "comet2019",
    relations: options.Relations = None,
    split: Annotated[
        str | None, typer.Option(help="The split to take from gold data that has several.")
    ] = None,
    raw: Annotated[
        bool, typer.Option("--raw", help="Score a model's own beams, as the papers do.")
    ] = False,
    train_files: Annotated[
        list[Path] | None,
        typer.Option("--train", help="Training triples, for novelty and an event-blind baseline."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Evaluate only this many events, drawn by --seed.")
    ] = None,
    seed: options.Seed = 0,
    threads: options.Threads = None,
    as_json: options.Json = False,
) -> None:
    """Score models or their predictions against gold triples: BLEU-2, hit@10 and more."""
    from ifthen import evaluation
    from ifthen.graph.sources import load_triples

    if raw and prediction_files and not models:
        raise InputError("--raw changes how a model decodes, so it needs --model.")
    gold = evaluation.select_gold(
        gold_triples(gold_files, split),
        protocol=protocol,
        relations=relations,
        sample=sample,
        seed=seed,
    )
    # Files are read before any model runs, so that a bad one does not waste minutes.
    given = [evaluation.read_predictions(path, gold) for path in prediction_files or ()]
    train = None
    if train_files:
        triples = chain.from_iterable(load_triples(path, split="train") for path in train_files)
        train = evaluation.TrainingData(triples)
    systems = [evaluation.evaluate(gold, predictions, train=train) for predictions in given]
    if train:
        systems.append(evaluation.evaluate(gold, train.event_blind(gold), train=train))
    if models or not given:
        generated = run_models(models or [None], gold, raw=raw, threads=threads, prompt=prompt)
        systems[:0] = [evaluation.evaluate(gold, made, train=train) for made in generated]
    _show(systems, as_json=as_json)


def gold_triples(paths: Sequence[Path], split: str | None) -> Iterator[Triple]:
    from ifthen.graph.sources import load_answers

    splits = set()
    for answers in chain.from_iterable(load_answers(path, split=split) for path in paths):
        splits.add(answers.split)
        yield from answers.triples()
    if len(named := sorted(filter(None, splits))) > 1:
        say(f"warning: The gold data mixes the splits {', '.join(named)}. Choose one with --split.")


def run_models(
    names: Sequence[str | None],
    gold: "Gold",
    *,
    raw: bool,
    threads: int | None,
    prompt: str | None = None,
) -> list["Predictions"]:
    from ifthen import load
    from ifthen.evaluation.generation import check_relations, predict

    reasoners = [load(name, threads=threads, prompt=prompt) for name in names]
    for reasoner in reasoners:
        check_relations(reasoner, gold)
    generated = []
    for reasoner in reasoners:
        with progress(f"Running {reasoner.name}") as report:
            generated.append(predict(reasoner, gold, raw=raw, report=report))
    return generated


def _show(systems: Sequence["Scores"], *, as_json: bool) -> None:
    from ifthen.cli.scores_view import print_scores
    from ifthen.evaluation import compare

    first, *others = systems
    differences = [compare(scores, first) for scores in others]
    if not as_json:
        print_scores(systems, differences)
        return
    compared = [
        scores.to_dict() | {"difference": {measure: asdict(gap) for measure, gap in gaps.items()}}
        for scores, gaps in zip(others, differences, strict=True)
    ]
    print_json(first.to_dict() | {"compared": compared})
