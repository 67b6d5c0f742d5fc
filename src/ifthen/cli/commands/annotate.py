"""`ifthen annotate`: collect people's answers, check them, and have people judge models."""

import secrets
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ifthen.cli import options
from ifthen.cli.annotation_links import checked_url, link_address, misdirection
from ifthen.cli.annotation_views import print_report
from ifthen.cli.commands.evaluate import gold_triples, run_models
from ifthen.cli.output import print_json, printable, say
from ifthen.errors import InputError, needs_extra

if TYPE_CHECKING:
    from ifthen.annotation import Project

app = typer.Typer()
group = typer.Typer(help="Collect people's answers, check them, and have people judge models.")
app.add_typer(group, name="annotate")

_PORT = 8100
_FAULTS_SHOWN = 100
_EVENTS_HELP = "Output of `ifthen mine`, any table with an event column, or one event a line."

ProjectPath = Annotated[Path, typer.Argument(metavar="PROJECT", help="The project file.")]
Name = Annotated[str, typer.Argument(help="A worker's name.")]
Coreference = Annotated[
    bool, typer.Option(help="Have workers vote on who is who, where an event mentions several.")
]
Column = Annotated[str | None, typer.Option(help="A table's column of events. Default: event.")]
Judges = Annotated[int, typer.Option(help="How many people judge each tail.")]
Pay = Annotated[float | None, typer.Option(help="The pay for one task, to work out hourly pay.")]


@group.command()
def create(
    path: ProjectPath,
    events: Annotated[list[str] | None, typer.Argument(help=_EVENTS_HELP)] = None,
    workers: Annotated[int, typer.Option(help="How many people answer each task.")] = 3,
    coreference: Coreference = True,
    lease_minutes: Annotated[
        float, typer.Option(help="How long a task waits for a worker who has opened it.")
    ] = 20,
    pay: Pay = None,
    column: Column = None,
) -> None:
    """Make a project from events. One that only judges models needs none."""
    from ifthen.annotation import Project

    project = Project.create(
        path,
        _events(events or (), column),
        coreference=coreference,
        workers=workers,
        lease_minutes=lease_minutes,
        pay=pay,
    )
    count = sum(kind.tasks for kind in project.status().kinds.values())
    say(f"Made {path}. Tasks: {count:,}. Next, `ifthen annotate invite` its workers.")


@group.command()
def add(
    path: ProjectPath,
    events: Annotated[list[str], typer.Argument(help=_EVENTS_HELP)],
    coreference: Coreference = True,
    column: Column = None,
) -> None:
    """Add more events. Those that the project has already are passed over."""
    added = _open(path).add(_events(events, column), coreference=coreference)
    say(f"New events: {added:,}.")


@group.command()
def invite(
    path: ProjectPath,
    names: Annotated[list[str], typer.Argument(help="A name or address for each worker.")],
    url: Annotated[
        str | None,
        typer.Option(help="Where workers will reach the server. Default: where it last ran."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print a private link for each worker. Links are shown only this once."""
    project = _open(path)
    served = project.addresses().served
    url = checked_url(url or link_address(served, _PORT))
    tokens = project.invite(names, url=url)
    links = {name: f"{url}/work/{token}" for name, token in tokens.items()}
    if served and (fault := misdirection(url, served, hosts=["*"])):
        say(f"warning: These links lead to {url}, but the server last ran at {served}. {fault}")
    if as_json:
        print_json({"links": links})
    else:
        typer.echo("\n".join(f"{printable(name)}\t{link}" for name, link in links.items()))


@group.command()
def revoke(path: ProjectPath, name: Name) -> None:
    """Make a worker's link open nothing. Their answers still count."""
    _open(path).revoke(name)
    say(f"The link of {name} opens nothing now.")


@group.command()
def serve(
    path: ProjectPath,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = _PORT,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A name that the server goes by. May be repeated.")
    ] = None,
) -> None:
    """Serve the workers' pages, and a private page of progress for you."""
    with needs_extra("serve", "Serving tasks"):
        from ifthen.web.annotation.app import create_app
        from ifthen.web.guards import Access
        from ifthen.web.running import Server, is_loopback, listen, url_of

    project, owner = _open(path), secrets.token_hex(16)
    links = project.addresses().links  # refuses a file that is no project
    pages = create_app(project, owner_token=owner, access=Access(hosts=tuple(allow_host or ())))
    with listen(host, port) as listener:
        if not is_loopback(host):
            say("warning: Links travel unencrypted. Beyond a trusted network, add an HTTPS proxy.")
        project.note_served(url_of(listener))
        for url, names in links.items():
            if fault := misdirection(url, url_of(listener), hosts=allow_host or ()):
                say(f"warning: The links of {', '.join(names)} lead to {url}. {fault}")
        typer.echo(f"Serving at {url_of(listener)} until Ctrl-C.")
        typer.echo(f"Your own page, for this run: {url_of(listener)}/owner/{owner}")
        Server(pages).run_on(listener)


@group.command()
def status(path: ProjectPath, as_json: options.Json = False) -> None:
    """Show progress by kind of task and by worker."""
    from ifthen.annotation.reports import status_report

    found = _open(path).status()
    print_json(found.to_dict()) if as_json else print_report(status_report(found))


@group.command()
def validate(
    path: ProjectPath,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Only this many events, drawn by --seed.")
    ] = None,
    judges: Judges = 3,
    seed: options.Seed = 0,
) -> None:
    """Add tasks in which workers judge each other's tails."""
    added = _open(path).validate(sample=sample, judges=judges, seed=seed)
    say(f"New validation tasks: {added:,}. `ifthen annotate quality` shows the verdicts.")


@group.command()
def quality(path: ProjectPath, pay: Pay = None, as_json: options.Json = False) -> None:
    """Report validity, agreement, time, hourly pay and suspect work."""
    from ifthen.annotation.reports import quality_report

    found = _open(path).quality(pay=pay)
    print_json(found.to_dict()) if as_json else print_report(quality_report(found))


@group.command()
def exclude(path: ProjectPath, name: Name) -> None:
    """Set a worker's answers aside and reopen their tasks. `reinstate` undoes it."""
    say(f"Excluded {name}. Answers set aside: {_open(path).exclude(name):,}.")


@group.command()
def reinstate(path: ProjectPath, name: Name) -> None:
    """Count an excluded worker's answers again."""
    say(f"Reinstated {name}. Answers restored: {_open(path).reinstate(name):,}.")


@group.command()
def compare(
    path: ProjectPath,
    gold_files: Annotated[
        list[Path], typer.Option("--gold", help="Events with people's tails: a file or a graph.")
    ],
    models: Annotated[
        list[str] | None,
        typer.Option("--model", help="A model to judge; repeat it. Default: the bundled model."),
    ] = None,
    prediction_files: Annotated[
        list[str] | None,
        typer.Option("--predictions", help="Saved tails, as for `ifthen evaluate`; repeat it."),
    ] = None,
    split: Annotated[str | None, typer.Option(help="The split to draw events from.")] = None,
    sample: Annotated[int, typer.Option(min=1, help="How many events to draw.")] = 100,
    relations: options.Relations = None,
    judges: Judges = 5,
    seed: options.Seed = 0,
    threads: options.Threads = None,
) -> None:
    """Add blind tasks in which people judge models' tails and the gold ones."""
    from ifthen.annotation.comparison import draw_sample
    from ifthen.evaluation import read_predictions

    project = _open(path)
    project.status()  # refuses a file that is no project, before any model has run
    triples = gold_triples(gold_files, split)
    gold = draw_sample(triples, events=sample, relations=relations, seed=seed)
    systems = [read_predictions(file, gold) for file in prediction_files or ()]
    if models or not systems:
        systems[:0] = run_models(models or [None], gold, raw=False, threads=threads)
    added = project.compare(gold, systems, judges=judges)
    say(f"Events drawn: {len(gold.events):,}. New evaluation tasks: {added:,}.")


@group.command()
def results(path: ProjectPath, as_json: options.Json = False) -> None:
    """Show people's precision@10 by model and relation, with intervals and significance."""
    from ifthen.annotation.reports import results_report

    found = _open(path).results()
    if not (found.systems or found.missing_answers):
        raise InputError(f"{path} compares no models yet. Begin with `ifthen annotate compare`.")
    print_json(found.to_dict()) if as_json else print_report(results_report(found))


@group.command()
def tasks(
    path: ProjectPath,
    output: Annotated[
        str, typer.Option(help="A table such as tasks.csv, or a folder for Label Studio.")
    ],
    format: Annotated[
        Literal["table", "label-studio"], typer.Option(help="A table's extension sets its type.")
    ] = "table",
    kinds: Annotated[
        list[str] | None, typer.Option("--kind", help="Only this kind of task. May be repeated.")
    ] = None,
) -> None:
    """Write the open tasks, to be answered in a spreadsheet or on another platform."""
    count = _open(path).export_tasks(output, format=format, kinds=kinds)
    say(f"Tasks written to {output}: {count:,}.")


@group.command("import")
def import_answers(
    path: ProjectPath,
    file: Annotated[str, typer.Argument(help="A filled-in table, or Label Studio's JSON export.")],
    worker: Annotated[
        str | None, typer.Option(help="Who filled it in, if the table does not say.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Take in returned answers: all of them, or none if any line is bad."""
    from ifthen.annotation.exchange.returned import ReturnedFileError

    try:
        imported = _open(path).import_answers(file, worker=worker)
    except ReturnedFileError as error:
        if len(error.problems) == 1:
            raise
        for problem in error.problems[:_FAULTS_SHOWN]:
            say(f"error: {problem}")
        raise InputError(f"Nothing was imported. Faults: {len(error.problems):,}.") from error
    if as_json:
        print_json(asdict(imported))
        return
    say(f"New answers: {imported.added:,}. There already: {imported.known:,}.")
    if imported.new_workers:
        say(f"New workers: {', '.join(imported.new_workers)}.")
    if imported.set_aside:
        say(f"warning: Set aside, as spare or from excluded workers: {imported.set_aside:,}.")


@group.command()
def export(
    path: ProjectPath,
    output: Annotated[str | None, typer.Option(help="A table of triples to write.")] = None,
    graph: Annotated[
        Path | None, typer.Option(help="A graph to put them in, which is made if need be.")
    ] = None,
) -> None:
    """Export the tails that count, with their workers and with "none"."""
    from ifthen import Graph

    targets = [target for target in (output, graph and Graph(graph)) if target]
    if len(targets) != 1:
        raise InputError("Give either --output FILE or --graph DB.")
    say(f"Triples written to {output or graph}: {_open(path).export(targets[0]):,}.")


def _open(path: Path) -> "Project":
    from ifthen.annotation import Project

    return Project(path)


def _events(files: Iterable[str], column: str | None) -> Iterator[str]:
    from ifthen.annotation.events import read_events

    return (event for file in files for event in read_events(file, column=column))
