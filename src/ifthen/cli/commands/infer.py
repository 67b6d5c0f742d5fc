"""`ifthen infer`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

import ifthen
from ifthen.cli import file_runs, options
from ifthen.cli.output import print_json, progress, say
from ifthen.errors import InputError
from ifthen.models.decoding import Beam, Decoding, Greedy, Sample

if TYPE_CHECKING:
    from ifthen.reasoning.evidence import MeaningSearch, SimilarEvent
    from ifthen.reasoning.infer.results import Inference
    from ifthen.reasoning.reasoner import Reasoner

app = typer.Typer()

_TOP_K = 10
_TOP_P = 0.9

Method = Literal["beam", "greedy", "top-k", "top-p"]


@app.command()
def infer(
    text: Annotated[str | None, typer.Argument(help='Such as "Alex thanked Taylor."')] = None,
    relations: options.Relations = None,
    k: Annotated[int, typer.Option("-k", help="The most tails for each relation.")] = 5,
    model: options.ModelName = None,
    prompt: options.Prompt = None,
    about: options.About = None,
    context: options.Context = None,
    people: options.People = None,
    as_json: options.Json = False,
    raw: Annotated[
        bool, typer.Option("--raw", help="Give the decoder's own beams, as the papers do.")
    ] = False,
    unfiltered: options.Unfiltered = False,
    evidence: Annotated[
        bool, typer.Option("--evidence", help="Add what people wrote for similar stored events.")
    ] = False,
    graph: Annotated[
        Path | None, typer.Option(help="The graph for --evidence. Default: the one in IFTHEN_HOME.")
    ] = None,
    decoding: Annotated[
        Method | None, typer.Option(help="Default: beam, or sampling with --top-k or --top-p.")
    ] = None,
    beams: Annotated[int | None, typer.Option(help="Beam width. Default: follows -k.")] = None,
    top_k: Annotated[
        int | None, typer.Option(help=f"Sample from this many words. Default: {_TOP_K}.")
    ] = None,
    top_p: Annotated[
        float | None, typer.Option(help=f"Sample from this much probability. Default: {_TOP_P}.")
    ] = None,
    temperature: Annotated[float | None, typer.Option(help="For sampling. Default: 1.")] = None,
    seed: options.Seed = 0,
    source: file_runs.Input = None,
    output: file_runs.Output = "-",
    column: file_runs.Column = None,
    about_column: file_runs.AboutColumn = None,
    context_column: file_runs.ContextColumn = None,
    encoding: file_runs.Encoding = None,
    resume: file_runs.Resume = False,
    workers: file_runs.Workers = None,
    scheduler: file_runs.Scheduler = None,
    threads: options.Threads = None,
) -> None:
    """Infer the causes, effects and feelings around a sentence, or each row of a file."""
    if (text is None) == (source is None):
        raise InputError('Give either a text, as in: ifthen infer "Alex won.", or --input FILE.')
    if not evidence:
        file_runs.refuse_unused({"--graph": graph}, needed="--evidence")
    asked: dict[str, Any] = {
        "relations": relations,
        "k": k,
        "about": about,
        "context": context,
        "people": people,
        "decoding": _decoding(decoding, beams, top_k, top_p, temperature, seed),
        "raw": raw,
        "unfiltered": unfiltered,
    }
    how: dict[str, Any] = {
        "encoding": encoding, "resume": resume, "workers": workers, "scheduler": scheduler,
    }  # fmt: skip
    columns: dict[str, Any] = {
        "column": column,
        "about_column": about_column,
        "context_column": context_column,
    }
    if source is None:
        file_runs.refuse_without_input(columns | how)
        if text and " " not in text and os.path.isfile(text):  # noqa: PTH113 (Path may raise)
            say(f"warning: {text} is read as a sentence. To answer the file's rows, pass --input.")
        reasoner = ifthen.load(model, threads=threads, prompt=prompt)
        inference = reasoner.infer(text or "", **asked)
        similar = None
        if evidence:
            search, answered = _open_evidence(reasoner, graph, output), list(inference.relations)
            similar = search.evidence(
                inference.text,
                relations=answered,
                k=k,
                people=people,
                context=context or (),
                unfiltered=unfiltered,
            )
        _show(inference, similar, output, as_json)
        return

    from ifthen.reasoning.bulk import Run, infer_file

    reasoner = ifthen.load(model, threads=threads, prompt=prompt)
    if evidence:
        asked["evidence"] = _open_evidence(reasoner, graph, output)
    with progress("Inferring") as report:
        run = Run(as_list=as_json, threads=threads, report=report, **how)
        summary = infer_file(reasoner, source, output, run=run, **(asked | columns))
    file_runs.finish(summary, output, as_json=as_json)


def _decoding(
    method: Method | None,
    beams: int | None,
    top_k: int | None,
    top_p: float | None,
    temperature: float | None,
    seed: int,
) -> Decoding:
    if method is None and top_k is None and top_p is None:
        method = "beam"
    if method != "beam":
        file_runs.refuse_unused({"--beams": beams}, needed="--decoding beam")
    if method in ("beam", "greedy"):
        sampling = {"--top-k": top_k, "--top-p": top_p, "--temperature": temperature}
        file_runs.refuse_unused(sampling, needed="--decoding top-k or top-p")
        return Beam(beams) if method == "beam" else Greedy()
    return Sample(
        top_k=_TOP_K if top_k is None and method == "top-k" else top_k,
        top_p=_TOP_P if top_p is None and method == "top-p" else top_p,
        temperature=1.0 if temperature is None else temperature,
        seed=seed,
    )


def _open_evidence(reasoner: "Reasoner", path: Path | None, output: str) -> "MeaningSearch":
    from ifthen.files.atomic import refuse_overwrite
    from ifthen.graph.store import Graph
    from ifthen.reasoning.bulk.inferring import check_holds_evidence
    from ifthen.reasoning.evidence import MeaningSearch

    graph = Graph(path)
    refuse_overwrite(output, graph.path)
    check_holds_evidence(output)  # before the first search spends a minute on its vectors
    with progress("Placing the graph's events") as report:
        return MeaningSearch(graph, reasoner, report=report)


def _show(
    inference: "Inference",
    similar: tuple["SimilarEvent", ...] | None,
    output: str,
    as_json: bool,
) -> None:
    document = inference.to_dict()
    for warning in inference.warnings:
        say(f"warning: {warning}")
    if similar is not None:
        document["evidence"] = [event.to_dict() for event in similar]
    if output != "-":
        from ifthen.reasoning.bulk.inferring import InferJob

        InferJob().write_documents(output, iter([document]))
    if as_json:
        print_json(document)
    elif output == "-":
        from ifthen.cli.inference_view import print_inference

        print_inference(
            document, inference.binding.cast.get("PersonX") if inference.binding else None
        )
        if similar is not None:
            from ifthen.cli.graph_views import print_evidence

            print_evidence(similar)
