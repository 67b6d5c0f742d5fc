"""`ifthen graph`: import, search, export and study ATOMIC or your own triples."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ifthen.cli import graph_views as views
from ifthen.cli import options
from ifthen.cli.output import print_json, progress, say
from ifthen.errors import InputError

if TYPE_CHECKING:
    from ifthen.graph.importing import Imported
    from ifthen.graph.store import Graph
    from ifthen.reasoning.evidence import MeaningSearch

app = typer.Typer()
group = typer.Typer(help="Import, search, export and study ATOMIC or your own triples.")
app.add_typer(group, name="graph")

GraphPath = Annotated[
    Path | None, typer.Option("--graph", help="The graph file. Default: graph.db in IFTHEN_HOME.")
]
Splits = Annotated[
    list[str] | None, typer.Option("--split", help="Only these splits, such as train,dev.")
]
Sources = Annotated[
    list[str] | None, typer.Option("--source", help="Only this source. May be repeated.")
]


@group.command("import")
def import_files(
    paths: Annotated[list[str], typer.Argument(help="Files, folders or archives; - for stdin.")],
    graph: GraphPath = None,
    name: Annotated[
        str | None, typer.Option(help="What to call the source. Default: its file's name.")
    ] = None,
    split: Annotated[
        str | None,
        typer.Option(help="Put every row in this split. Default: its split column or file name."),
    ] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Import the good rows, and list the others.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Add ATOMIC, ANION, ATOMIC-2020 or plain triples. The content tells which."""
    from ifthen.datasets.triples import BadRowError

    try:
        with progress("Importing") as report:
            results = _open(graph).import_files(
                paths, name=name, split=split, skip_bad_rows=skip_bad_rows, report=report
            )
    except BadRowError as error:
        advice = "Nothing was imported; --skip-bad-rows imports the other rows."
        raise InputError(f"{str(error).removesuffix('.')}. {advice}") from error
    _finish_import(results, _open(graph), as_json)


@group.command()
def fetch(
    name: Annotated[str, typer.Argument(help="atomic, copa or coda.")],
    graph: GraphPath = None,
    as_json: options.Json = False,
) -> None:
    """Download ATOMIC, COPA or CoDa. ATOMIC is imported too."""
    from ifthen.datasets import download

    with progress(f"Downloading {name}") as report:
        folder = download.fetch(name, report=report)
    dataset = download.DATASETS[name]
    say(f"{name} is in {folder}. Credit: {dataset.credit}.")
    if name == "atomic":
        with progress("Importing") as report:
            results = _open(graph).import_files(folder / dataset.files[0].name, report=report)
        _finish_import(results, _open(graph), as_json)
    elif as_json:
        print_json({"name": name, "folder": str(folder)})


@group.command()
def sources(graph: GraphPath = None, as_json: options.Json = False) -> None:
    """List the files that were imported."""
    found = _open(graph).sources()
    if as_json:
        print_json({"sources": [source.to_dict() for source in found]})
    else:
        views.print_sources(found)


@group.command()
def remove(
    sources: Annotated[list[str], typer.Argument(help="Names of sources, or their paths.")],
    graph: GraphPath = None,
    as_json: options.Json = False,
) -> None:
    """Take sources and their triples out of the graph."""
    removed = _open(graph).remove(sources)
    if as_json:
        print_json({"removed": [source.to_dict() for source in removed]})
    else:
        views.print_removed(removed)


@group.command()
def show(
    text: Annotated[str, typer.Argument(help="An event, with variables or with names.")],
    relations: options.Relations = None,
    graph: GraphPath = None,
    as_json: options.Json = False,
) -> None:
    """Show what people wrote for an event, and how many gave each tail."""
    found = _open(graph).show(text, relations=relations)
    if as_json:
        print_json(found.to_dict())
    else:
        views.print_lookup(found)


@group.command()
def search(
    query: Annotated[
        str, typer.Argument(help='Words, or a question such as "what leaves people embarrassed?"')
    ],
    within: Annotated[
        Literal["events", "tails", "both"], typer.Option("--in", help="Where to find the words.")
    ] = "both",
    meaning: Annotated[
        bool, typer.Option("--meaning", help="Find events that mean the same, in any words.")
    ] = False,
    relations: options.Relations = None,
    limit: Annotated[int, typer.Option(min=1, help="How many results to show.")] = 20,
    offset: Annotated[int, typer.Option(min=0, help="How many results to pass over.")] = 0,
    model: options.ModelName = None,
    graph: GraphPath = None,
    as_json: options.Json = False,
) -> None:
    """Find events and tails by their words, or events by their meaning."""
    if meaning and within == "tails":
        raise InputError("--meaning searches events. Leave out --in tails.")
    if model and not meaning:
        raise InputError("--model matters only with --meaning.")
    if meaning:
        _search_by_meaning(query, _open(graph), model, relations, (limit, offset), as_json)
        return
    stored = _open(graph)
    found = stored.search(
        query,
        within=within,
        relations=relations,
        limit=limit,
        offset=offset,
        nearest=lambda text: _meaning_search(stored, None).nearest(text),
    )
    if as_json:
        print_json(found.to_dict())
    else:
        views.print_matches(found, next_offset=offset + limit)


@group.command()
def export(
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write; - for stdout.")],
    format: Annotated[
        str | None,
        typer.Option(
            help="atomic, atomic-agg, atomic2020, graphml, or plain triples as csv, tsv, json, "
            "jsonl, parquet or xlsx. Default: by the extension."
        ),
    ] = None,
    split: Splits = None,
    relations: options.Relations = None,
    source: Sources = None,
    provenance: Annotated[
        bool, typer.Option("--provenance", help="Add the columns split, source and worker.")
    ] = False,
    graph: GraphPath = None,
) -> None:
    """Write the graph as ATOMIC's CSV, plain triples or GraphML."""
    rows = _open(graph).export(
        output,
        format=format,
        split=split,
        relations=relations,
        source=source,
        provenance=provenance,
    )
    if output != "-":
        say(f"Wrote {views.counted(rows, 'row')} to {output}.")


@group.command()
def stats(
    split: Splits = None,
    relations: options.Relations = None,
    source: Sources = None,
    plot: Annotated[Path | None, typer.Option(help="Also draw them: .png, .svg or .pdf.")] = None,
    graph: GraphPath = None,
    as_json: options.Json = False,
) -> None:
    """Count triples, nodes and words, by relation and by content type."""
    statistics = _open(graph).stats(split=split, relations=relations, source=source)
    if plot:
        from ifthen.files.atomic import refuse_overwrite
        from ifthen.graph.plots import plot_statistics

        refuse_overwrite(plot, _open(graph).path)
        plot_statistics(statistics, plot)
    if as_json:
        print_json(statistics.to_dict())
    else:
        views.print_statistics(statistics)


@group.command()
def split(
    files: Annotated[
        list[str] | None, typer.Argument(help="With --check: files to check in place of the graph.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Report leaks in the present split; change nothing.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also split the events that have a split.")
    ] = False,
    seed: options.Seed = 0,
    graph: GraphPath = None,
    as_json: options.Json = False,
) -> None:
    """Split events 80/10/10, or check a split for leaks.

    Events with the same first two content words stay together.
    """
    from ifthen.graph.splitting import check_split, placed_in_files

    if check and overwrite:
        raise InputError("--check changes nothing, so it cannot go with --overwrite.")
    if files and not check:
        raise InputError("Files can only be checked: add --check, or import them first.")
    if files:
        report = check_split(placed_in_files(files))
    elif check:
        report = _open(graph).check_split()
    else:
        report = _open(graph).split(seed=seed, overwrite=overwrite)
    if as_json:
        print_json(report.to_dict())
    else:
        views.print_split(report)


@group.command()
def overlap(
    file: Annotated[str, typer.Argument(help="ConceptNet's assertions, or plain triples.")],
    labels: Annotated[
        bool, typer.Option("--labels", help="The file is a list of concept labels, as in OpenCyc.")
    ] = False,
    mapping: Annotated[
        Path | None, typer.Option(help="A table with the columns group, relations and conceptnet.")
    ] = None,
    split: Splits = None,
    source: Sources = None,
    graph: GraphPath = None,
    as_json: options.Json = False,
) -> None:
    """Compare the graph with ConceptNet or a list of concepts."""
    if labels and mapping:
        raise InputError("A list of labels has no relations. Leave out --mapping.")
    if labels:
        found = _open(graph).coverage(file, split=split, source=source)
    else:
        with progress("Comparing") as report:
            found = _open(graph).overlap(
                file, mapping=mapping, split=split, source=source, report=report
            )
    if as_json:
        print_json(found.to_dict())
    else:
        compared = views.counted(found.compared, "label" if labels else "triple")
        views.print_overlap(found, title=f"Against {compared} in {Path(file).name}")


def _open(path: Path | None) -> "Graph":
    from ifthen.graph.store import Graph

    return Graph(path)


def _finish_import(results: Sequence["Imported"], graph: "Graph", as_json: bool) -> None:
    if as_json:
        print_json({"graph": str(graph.path), "files": [result.to_dict() for result in results]})
    else:
        views.print_imported(results)
        say(f"The graph is {graph.path}.")
    if any(result.skipped for result in results):
        raise typer.Exit(3)


def _meaning_search(graph: "Graph", model: str | None) -> "MeaningSearch":
    from ifthen.models.loading import load_model
    from ifthen.reasoning.evidence import MeaningSearch

    with progress("Placing the graph's events") as report:
        return MeaningSearch(graph, load_model(model) if model else None, report=report)


def _search_by_meaning(
    query: str,
    graph: "Graph",
    model: str | None,
    relations: list[str] | None,
    page: tuple[int, int],
    as_json: bool,
) -> None:
    from ifthen.graph.lookup import checked_query

    checked_query(query)  # before the first search of a graph spends a minute on its vectors
    searcher = _meaning_search(graph, model)
    found = searcher.search(query, relations=relations, limit=page[0], offset=page[1])
    if as_json:
        events = [event.to_dict() for event in found]
        print_json({"query": query, "model": searcher.label, "events": events})
    else:
        views.print_similar(found)
