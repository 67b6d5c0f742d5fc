"""The `ifthen` program: finds the command, and turns errors into one line and an exit code."""

import gc
import logging
import os
import pkgutil
import signal
import sys
from collections import deque
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from ifthen.cli import commands
from ifthen.cli.output import say
from ifthen.errors import IfThenError
from ifthen.version import __version__

EXIT_UNUSABLE_INPUT = 2
EXIT_INTERRUPTED = 130
EXIT_CLOSED_PIPE = 141

COMMANDS = tuple(module.name for module in pkgutil.iter_modules(commands.__path__))


def main() -> NoReturn:
    # Starting up makes many objects and no garbage, and what is left at the end needs no sorting.
    gc.set_threshold(50_000)
    _unwind_when_stopped()
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)


def _unwind_when_stopped() -> None:
    """Have `kill` and a closed terminal remove unfinished files, as Ctrl-C does."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    _WARNINGS.recent.clear()
    logging.getLogger("ifthen").addHandler(_WARNINGS)
    try:
        command = typer.main.get_command(build_app(arguments[0] if arguments else None))
        code = command.main(list(arguments) or ["--help"], "ifthen", standalone_mode=False)
        sys.stdout.flush()
    except typer.TyperException as error:
        return _fail(error.format_message())
    except BrokenPipeError:
        # Python flushes stdout again on exit, and would complain of the same closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_CLOSED_PIPE
    except (IfThenError, OSError) as error:
        return _fail(str(error))
    except (KeyboardInterrupt, typer.Abort):
        return EXIT_INTERRUPTED
    return code if isinstance(code, int) else 0


def build_app(wanted: str | None = None) -> typer.Typer:
    """Assemble the program. For a quick start, only the `wanted` command is imported."""
    app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    app.callback()(_root)
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        app.add_typer(import_module(f"{commands.__name__}.{name}").app)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"ifthen {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Everyday commonsense reasoning: causes, effects and feelings for any sentence."""


def _fail(message: str) -> int:
    say(f"error: {message}")
    return EXIT_UNUSABLE_INPUT


class _WarningHandler(logging.Handler):
    """Gives a warning once, though some commands read their input twice."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.recent: deque[str] = deque(maxlen=20)

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno > logging.WARNING or message not in self.recent:
            self.recent.append(message)
            say(f"warning: {message}")


_WARNINGS = _WarningHandler()
