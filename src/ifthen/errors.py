"""The errors that ifthen raises on purpose. Each message names the cause and the remedy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class IfThenError(Exception):
    """A problem that the caller can fix. `code` names its kind in JSON."""

    code = "error"


class InputError(IfThenError, ValueError):
    """A text, option or file that cannot be used."""

    code = "invalid_input"


class UnknownRelationError(InputError):
    """A relation that neither the model nor the graph at hand has."""

    code = "unknown_relation"


class ModelError(IfThenError):
    """A model that is missing, damaged, too new, or unable to do what was asked."""

    code = "unusable_model"


class StorageError(IfThenError):
    """Stored state that cannot be opened or written: damaged, too new, locked or out of room."""

    code = "storage"


class MissingExtraError(IfThenError):
    """An optional dependency that is not installed."""

    code = "missing_extra"


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import inside the block into an error that gives the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, which is not installed. "
            f'In a checkout of ifthen, run: pip install ".[{extra}]"'
        ) from error


def first_line(error: BaseException) -> str:
    """Return what another library's error says, short enough to quote inside a sentence."""
    return str(error).strip().partition("\n")[0].rstrip(".")


def closest_match(name: str, choices: Iterable[str]) -> str:
    """Return " Closest match: 'x'." to append to a message, or "" when nothing is close."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(name.casefold(), by_folded, n=1)
    return f" Closest match: {by_folded[matches[0]]!r}." if matches else ""
