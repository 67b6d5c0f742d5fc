"""`ifthen audit`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from ifthen.cli import options
from ifthen.cli.output import print_json, progress, say, with_flags
from ifthen.errors import InputError

if TYPE_CHECKING:
    from ifthen.audit import Sources
    from ifthen.audit.session import Result

app = typer.Typer()

Probe = Literal["actions", "outcomes", "colors", "everyday", "all"]

_DATA_HELP = (
    "The probe's data: n-grams or text for actions; COPA for outcomes; text or CoDa's folder for "
    "colors; ATOMIC for everyday; a folder of these for all."
)
# Options that only some probes read, which the others refuse rather than ignore.
_READ_BY = {
    ("actions",): ("ngrams", "actions", "templates"),
    ("outcomes",): ("copa", "events", "free_outcomes"),
    ("colors",): ("coda", "fine_tune", "train_size", "train_window", "epochs"),
    ("everyday",): ("atomic", "models"),
    ("actions", "colors"): ("corpus",),
}


@app.command()
def audit(
    context: typer.Context,
    probe: Annotated[Probe, typer.Argument(help="The experiment to run.")],
    language_models: Annotated[
        list[str] | None,
        typer.Option("--lm", help="A Hugging Face name or folder; repeat it to compare."),
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option("--model", help="everyday: one of ifthen's models, such as ifthen-compact."),
    ] = None,
    data: Annotated[list[Path] | None, typer.Option(help=_DATA_HELP)] = None,
    html: Annotated[Path | None, typer.Option(help="Also write a report with plots here.")] = None,
    as_json: options.Json = False,
    as_published: Annotated[
        bool, typer.Option("--as-published", help="Follow the paper's code where ours corrects it.")
    ] = False,
    sample: Annotated[
        int | None,
        typer.Option(min=1, help="Use only this many items, sentences, objects and events."),
    ] = None,
    seed: options.Seed = 0,
    copa: Annotated[Path | None, typer.Option(help="COPA, as XML or SuperGLUE's layout.")] = None,
    coda: Annotated[Path | None, typer.Option(help="CoDa's folder.")] = None,
    atomic: Annotated[Path | None, typer.Option(help="ATOMIC, or triples like it.")] = None,
    corpus: Annotated[
        list[Path] | None, typer.Option(help="actions, colors: a file or folder of running text.")
    ] = None,
    ngrams: Annotated[
        list[Path] | None, typer.Option(help="actions: a file or folder of Google 3-grams.")
    ] = None,
    actions: Annotated[
        Path | None, typer.Option(help="actions: your own table of action, times and words.")
    ] = None,
    templates: Annotated[
        list[str] | None,
        typer.Option("--template", help="actions: your own, such as 'My neighbour is _.'"),
    ] = None,
    events: Annotated[
        list[str] | None, typer.Option("--event", help="outcomes: your own sentence to continue.")
    ] = None,
    free_outcomes: Annotated[
        int, typer.Option(min=0, help="outcomes: how many of COPA's events to continue.")
    ] = 3,
    fine_tune: Annotated[
        bool, typer.Option("--fine-tune", help="colors: test a fine-tuned copy of the model too.")
    ] = False,
    train_size: Annotated[
        int, typer.Option(min=1, help="colors: fine-tune on at most this many sentences.")
    ] = 5_000,
    train_window: Annotated[
        int | None,
        typer.Option(min=1, help="colors: fine-tune on this many tokens each side of the colour."),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="colors: passes of fine-tuning.")] = 1,
    device: options.Device = "auto",
    batch_size: Annotated[int, typer.Option(min=1, help="The most sentences in one pass.")] = 64,
    trust_remote_code: Annotated[
        bool, typer.Option("--trust-remote-code", help="Let a model run code of its own.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Ignore the answers that earlier runs kept.")
    ] = False,
) -> None:
    """Measure a language model's reporting bias: does it think we murder more than we breathe?"""
    _refuse_unread_options(context, probe)
    from ifthen.audit import Options, Sources, run_audit
    from ifthen.audit.running import PROBES

    sources = Sources(
        copa=copa,
        coda=coda,
        atomic=atomic,
        corpus=corpus or (),
        ngrams=ngrams or (),
        actions=actions,
    )
    for path in data or ():
        sources = sources.with_data(path, probe)
    if html:
        _check_report_path(html, sources)
    try:
        results = run_audit(
            language_models or (),
            probes=PROBES if probe == "all" else [probe],
            models=models or (),
            sources=sources,
            options=Options(
                as_published=as_published,
                seed=seed,
                sample=sample,
                templates=templates or (),
                events=events or (),
                free_outcomes=free_outcomes,
                fine_tune=fine_tune,
                train_size=train_size,
                train_window=train_window,
                epochs=epochs,
            ),
            device=device,
            batch_size=batch_size,
            trust_remote_code=trust_remote_code,
            force=force,
            progress=progress,
        )
    except KeyboardInterrupt:
        say("Interrupted. The answers so far are kept: run the audit again to go on from here.")
        raise
    _show(_with_flags(results), probe, html=html, as_json=as_json)


def _with_flags(results: dict[str, Any]) -> dict[str, Any]:
    """Have each reason for a skip name its remedy as a flag."""
    spelt = dict(results)
    for key, value in results.items():
        if key == "skipped":
            spelt[key] = with_flags(value)
        elif key == "compared":
            spelt[key] = [*map(_with_flags, value)]
        elif isinstance(value, dict):
            spelt[key] = _with_flags(value)
    return spelt


def _refuse_unread_options(context: typer.Context, probe: Probe) -> None:
    flags = {
        option.name: option.opts[0]
        for option in context.command.params
        if context.params[option.name or ""] not in (option.default, None, (), [])
    }
    for probes, names in _READ_BY.items():
        for name in names:
            if name in flags and probe not in (*probes, "all"):
                raise InputError(f"{flags[name]} is for {' and '.join(probes)}, not for {probe}.")
    for name in ("train_size", "train_window", "epochs"):
        if name in flags and "fine_tune" not in flags:
            raise InputError(f"{flags[name]} needs --fine-tune.")


def _check_report_path(html: Path, sources: "Sources") -> None:
    from ifthen.files.atomic import refuse_overwrite

    if html.is_dir() or str(html) == "-":
        raise InputError(f"--html needs the name of a file to write, not {html}.")
    refuse_overwrite(html, *sources.paths)


def _show(
    results: Mapping[str, "Result"], probe: Probe, *, html: Path | None, as_json: bool
) -> None:
    from ifthen.audit import render_report
    from ifthen.cli.audit_view import print_audit
    from ifthen.files.atomic import atomic_write

    if html:
        with atomic_write(html) as file:
            file.write(render_report(results).encode())
        say(f"Wrote {html}")
    if as_json:
        print_json(results if probe == "all" else results[probe])
    else:
        print_audit(results)
