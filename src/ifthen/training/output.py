"""Where a run writes: a model's folder, which may hold the user's files too, and a checkpoint."""

import json
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile

from ifthen.errors import InputError
from ifthen.files.atomic import explain_write_errors, free_name, unused_name
from ifthen.models.folder import MANIFEST, MODEL_CARD, checksum
from ifthen.training.request import Request

logger = logging.getLogger(__name__)


def check_output(request: Request) -> None:
    """Refuse, before any work, an output that cannot be written or is not ours to replace."""
    output, checkpoint = request.output, request.checkpoint
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file. Name a folder to write.")
    if (output / MANIFEST).exists():
        if not request.force:
            raise InputError(f"{output} holds a model already. Pass `force=` to replace it.")
    elif output.exists() and any(output.iterdir()) and not checkpoint.exists():
        raise InputError(f"{output} is not empty and holds no model. Name a new folder.")
    if checkpoint.exists() and not _is_checkpoint(checkpoint):
        raise InputError(f"{checkpoint} is in the way of this run's checkpoint. Move it first.")
    if checkpoint.exists() and not (request.resume or request.force):
        raise InputError(
            f"An unfinished run left {checkpoint}. "
            "Pass `resume=` to go on with it, or `force=` to start again."
        )


def check_writable(output: Path) -> None:
    nearest = next(folder for folder in output.resolve().parents if folder.exists())
    try:
        TemporaryFile(dir=nearest).close()  # permissions do not tell of every mount that refuses
    except OSError as error:
        raise InputError(f"Cannot write {output}: {nearest} is not a writable folder.") from error


def _is_checkpoint(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'"ifthen"' in file.read(64)  # the first key of its header


@contextmanager
def replacing_model(output: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `output` if the block succeeds.

    Only the files of the model that was there are deleted. All others move into the new folder.
    """
    target = output.resolve()
    draft, previous = unused_name(target, "tmp"), unused_name(target, "old")
    with explain_write_errors(output):
        draft.mkdir(parents=True)
        try:
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
                target.rename(previous)
            draft.rename(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            if previous.exists() and not target.exists():
                previous.rename(target)
            elif previous.exists():
                _move_others(previous, target, _model_files(previous))


def _model_files(folder: Path) -> set[Path]:
    """Find what training wrote. A model card counts only while nobody has edited it."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        fields = json.loads((folder / MANIFEST).read_bytes())
        card = folder / MODEL_CARD
        is_ours = card.is_file() and checksum(card) == fields.get("card")
        return {folder / name for name in (MANIFEST, *fields["files"], *[MODEL_CARD] * is_ours)}
    return set()


def _move_others(old: Path, new: Path, ours: set[Path]) -> None:
    for path in list(old.iterdir()):
        kept = new / path.name
        if path in ours and not path.is_dir():
            path.unlink()
        elif not path.is_symlink() and any(path in file.parents for file in ours):
            _move_others(path, kept, ours)
        else:
            kept = free_name(kept)
            if kept.name != path.name:
                logger.warning(
                    "The new model has a %s. The earlier one is now %s.", path.name, kept
                )
            kept.parent.mkdir(parents=True, exist_ok=True)
            path.rename(kept)
    old.rmdir()
