"""Model folders named by their place on the Hugging Face hub, and why one cannot be had."""

import re
from collections.abc import Sequence
from pathlib import Path

from ifthen.errors import ModelError, first_line, needs_extra

NETWORK_CONFIG = "config.json"

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")


def local_folder(name: str | Path) -> Path | None:
    """Return the folder `name`, or None if it can only be a name on the hub."""
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        return folder
    hub_name = isinstance(name, str) and _HUB_NAME.fullmatch(name)
    if not hub_name or folder.exists() or (hub_name[1] and folder.parent.exists()):
        raise _no_folder(name)
    return None


def fetch_folder(name: str | Path, patterns: Sequence[str]) -> Path:
    """Return the folder `name`, or else download the files that match `patterns` from the hub."""
    if folder := local_folder(name):
        return folder
    if "/" not in str(name):  # far more often a mistyped folder than a model without an owner
        raise _no_folder(name)
    with needs_extra("train", f"There is no folder {name}, and to look for it on the hub, ifthen"):
        from huggingface_hub import snapshot_download
    try:
        return Path(snapshot_download(str(name), allow_patterns=list(patterns)))
    except Exception as error:  # the hub's client raises many unrelated types
        raise ModelError(
            hub_failure(name, error)
            or f"{name} is not a folder, and could not be fetched from the hub: {first_line(error)}"
        ) from error


def hub_failure(name: str | Path, error: BaseException) -> str | None:
    """Return the cause and remedy if it was the hub that refused or could not be reached."""
    from huggingface_hub.errors import GatedRepoError, LocalEntryNotFoundError

    causes = [error]
    while causes[-1].__cause__:
        causes.append(causes[-1].__cause__)
    statuses = {getattr(getattr(cause, "response", None), "status_code", 0) for cause in causes}
    if any(isinstance(cause, GatedRepoError) for cause in causes):
        return (
            f"{name} is gated. Accept its terms at https://huggingface.co/{name}, "
            "then run: hf auth login"
        )
    if statuses & {401, 403, 404}:
        return (
            f"{name} is not a folder, and the hub has no such model that you may read. "
            "Check its spelling. For a private model, run: hf auth login"
        )
    if any(isinstance(cause, LocalEntryNotFoundError) for cause in causes):
        return (
            f"{name} is not a folder and is not cached, and the hub cannot be reached. Check the "
            "network and HF_HUB_OFFLINE, or download the model elsewhere and give its folder."
        )
    return None


def _no_folder(name: str | Path) -> ModelError:
    return ModelError(f"There is no model folder at {name or repr(name)}.")
