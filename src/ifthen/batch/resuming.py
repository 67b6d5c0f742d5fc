"""The folder beside an unfinished output, from which its run can be resumed."""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ifthen.batch.results import Results, open_results
from ifthen.errors import IfThenError, InputError
from ifthen.files.atomic import explain_write_errors, move_into_place, sole_writer

logger = logging.getLogger(__name__)

SUFFIX = ".partial"
INPUT, RELEASE = "the input", "ifthen's version"
_UNSET = ("None", "False", "()", "[]")
_RESULTS = "results.sqlite"
_DRAFTS = "draft"


@contextmanager
def resumable_output(
    output: Path, recipe: Mapping[str, object], *, resume: bool
) -> Iterator[tuple[Path, Results]]:
    """Yield where to write, and the results so far. If the block succeeds, that becomes `output`.

    Args:
        output: The file that the user asked for, which is not touched until the end.
        recipe: All that the results depend on, under names fit for a message.
        resume: Refuse results from another recipe, where the default is to discard them.
    """
    target = output.resolve()
    folder = target.with_name(target.name + SUFFIX)
    with explain_write_errors(output):
        folder.mkdir(parents=True, exist_ok=True)
    has_results = None  # unknown while the folder may be another run's, which is left alone
    try:
        with sole_writer(output), open_results(folder / _RESULTS) as results:
            _adopt(results, json.loads(json.dumps(recipe)), resume, output)
            draft = folder / _DRAFTS / output.name
            _remove_drafts(draft)  # what a killed run left
            try:
                yield draft, results
                with explain_write_errors(output):
                    move_into_place(draft, target)
                has_results = False
            except BaseException:
                has_results = not results.is_empty()
                raise
            finally:
                _remove_drafts(draft)
    except (IfThenError, KeyboardInterrupt) as error:
        advice = f"The finished rows are kept in {folder}: add `resume=` to go on."
        if has_results and isinstance(error, IfThenError):
            raise type(error)(f"{str(error).replace(str(draft), str(output))} {advice}") from error
        if has_results:
            logger.warning("Interrupted. %s", advice)
        raise
    finally:
        if has_results is False:
            (folder / _RESULTS).unlink()
            with suppress(OSError):  # anything else in it is the user's
                folder.rmdir()


def _remove_drafts(draft: Path) -> None:
    with suppress(OSError):
        for path in draft.parent.iterdir():
            if path == draft or path.name.startswith(f".{draft.name[:40]}."):
                path.unlink()
        draft.parent.rmdir()


def _adopt(results: Results, recipe: Mapping[str, object], resume: bool, output: Path) -> None:
    """Go on with the stored results if they are this recipe's, and else start over or refuse."""
    if results.is_empty():
        if resume:
            logger.warning("There is no unfinished run for %s: starting at the first row.", output)
        results.restart(recipe)
        return
    stored, wanted = _settings(results.recipe()), _settings(recipe)
    release = stored.pop(RELEASE, None)
    is_older = release != wanted.pop(RELEASE, None)
    changed = ", ".join(
        name if name == INPUT else f"{name} (it was {stored.get(name, 'not set')})"
        for name in {**stored, **wanted}
        if stored.get(name) != wanted.get(name)
    )
    if changed and resume:
        remedy = (
            f"Finish it with ifthen {release}, which began it" if is_older else "Change it back"
        )
        raise InputError(
            f"Cannot resume {output}, for this has changed since the run began: {changed}. "
            f"{remedy}, or leave out `resume=` to start over."
        )
    if is_older and resume:
        logger.warning("The finished rows of %s are as ifthen %s answered them.", output, release)
    elif is_older:
        _set_aside(results, output, f"{release}-{output.name}")
        results.restart(recipe)
    elif changed:
        logger.warning(
            "Discarding an unfinished run for %s, which differs in: %s.", output, changed
        )
        results.restart(recipe)


def _settings(recipe: Mapping[str, object]) -> dict[str, object]:
    """Leave out what is not set, so that a later release may add options. 0.1.0 named flags."""
    return {name.lstrip("-"): value for name, value in recipe.items() if str(value) not in _UNSET}


def _set_aside(results: Results, output: Path, name: str) -> None:
    """Keep what another release computed, which this one may be unable to compute again."""
    folder = output.resolve().with_name(Path(name).name + SUFFIX)
    with explain_write_errors(folder):
        folder.mkdir()
    results.copy_to(folder / _RESULTS)
    logger.warning(
        "Starting %s over. The unfinished run of another release is kept in %s, where that "
        "release can resume it with the output %s.",
        *(output, folder, folder.stem),
    )
