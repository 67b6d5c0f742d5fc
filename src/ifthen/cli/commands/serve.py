"""`ifthen serve`."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

import ifthen
from ifthen.cli import options
from ifthen.errors import InputError, needs_extra

app = typer.Typer()

# A model gives up Python's lock many times for one answer. With the usual 5 ms, it would wait that
# long each time for a thread that is reading a story.
_SWITCH_SECONDS = 0.0002


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    graph: Annotated[
        Path | None, typer.Option(help="A graph to search, and to show beside the model.")
    ] = None,
    model: options.ModelName = None,
    prompt: options.Prompt = None,
    token: Annotated[
        str | None,
        typer.Option(envvar="IFTHEN_TOKEN", help="A secret that clients must send as a bearer."),
    ] = None,
    no_token: Annotated[
        bool, typer.Option("--no-token", help="Let in anyone who can reach --host.")
    ] = False,
    allow_host: Annotated[
        list[str] | None, typer.Option(help="A name that clients reach the server by, or *.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, typer.Option(help="A site whose pages may call the API (CORS), or *.")
    ] = None,
    workers: Annotated[
        int, typer.Option(min=1, max=64, help="How many requests to work on at once.")
    ] = 2,
    queue: Annotated[
        int, typer.Option(min=1, max=10_000, help="How many may wait, before the answer is 503.")
    ] = 64,
    threads: options.Threads = None,
    quiet: Annotated[bool, typer.Option("--quiet", help="Log no line for each request.")] = False,
) -> None:
    """Start the explorer and the HTTP API."""
    with needs_extra("serve", "The server"):
        from ifthen.web.app import create_app
        from ifthen.web.guards import Access
        from ifthen.web.running import Server, is_loopback, listen, url_of

    if token is not None and no_token:
        raise InputError("There is a token, from --token or IFTHEN_TOKEN, and also --no-token.")
    if token is None and not no_token and not is_loopback(host):
        raise InputError(
            f"Other machines could reach {host}. Set a secret in IFTHEN_TOKEN or --token, or pass "
            "--no-token to let anyone in."
        )
    access = Access(
        hosts=(host, *(allow_host or ())), origins=tuple(allow_origin or ()), token=token
    )
    stored = None if graph is None else ifthen.Graph(graph)
    if stored:
        stored.relations()  # What is not a graph is refused now, and not at the first search.

    with listen(host, port) as listener:
        reasoner = ifthen.load(model, threads=threads, prompt=prompt)
        reasoner.infer("Alex thanked Taylor.")  # loads the word lists, so that no client waits
        site = create_app(reasoner, graph=stored, access=access, workers=workers, queue=queue)
        _log_to_stderr(logging.WARNING if quiet else logging.INFO)
        typer.echo(f"Serving {reasoner.name} at {url_of(listener)} (Ctrl-C to stop)")
        sys.setswitchinterval(_SWITCH_SECONDS)
        Server(site).run_on(listener)


def _log_to_stderr(level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logger = logging.getLogger("ifthen.web")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(level)
