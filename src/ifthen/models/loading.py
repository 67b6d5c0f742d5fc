"""From a name or a folder to a running model, importing only the code of its kind."""

import os
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ifthen.errors import InputError, ModelError, needs_extra
from ifthen.models.folder import COMPACT, MANIFEST, Manifest, read_manifest
from ifthen.models.hub import NETWORK_CONFIG, fetch_folder
from ifthen.models.protocol import Model
from ifthen.models.seq2seq.config import is_generator, open_comet, with_prompt

BUNDLED_NAME = "ifthen-compact"
BUNDLED_FOLDER = Path(__file__).parent / "bundled"

# Each loader is called as `loader(folder, manifest, threads=threads)`.
_LOADERS = {
    COMPACT: "ifthen.models.compact.model:CompactModel",
    "compact": "ifthen.models.banded.model:BandedModel",
    "gru": "ifthen.models.gru.model:GruModel",
    "most-frequent": "ifthen.models.baselines.model:load_baseline",
    "nearest-neighbor": "ifthen.models.baselines.model:load_baseline",
    "seq2seq": "ifthen.models.seq2seq.model:Seq2SeqModel",
}


class Stored(NamedTuple):
    """A model that is not running."""

    folder: Path
    manifest: Manifest


def open_model(name: str | os.PathLike[str] | None, prompt: str | None = None) -> Stored:
    """Find the bundled model, a folder or a name on the hub, and check that it can be run."""
    manifest = None
    if name is None or name == BUNDLED_NAME:
        folder = BUNDLED_FOLDER
    else:
        name = name if isinstance(name, str) else Path(name)
        folder = fetch_folder(name, [MANIFEST, NETWORK_CONFIG])
        if (folder / MANIFEST).exists():
            folder = fetch_folder(name, ["*"])
        elif is_generator(folder):
            folder, manifest = open_comet(name, prompt)
    manifest = manifest or read_manifest(folder)
    if manifest.kind not in _LOADERS:
        raise ModelError(
            f"The model in {folder} is of kind {manifest.kind!r}, and this ifthen runs "
            f"{', '.join(_LOADERS)}. Upgrade ifthen to use it."
        )
    return Stored(folder, manifest if prompt is None else with_prompt(manifest, prompt))


def load_model(
    name: str | os.PathLike[str] | None = None,
    *,
    threads: int | None = None,
    prompt: str | None = None,
) -> Model:
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}.")
    folder, manifest = open_model(name, prompt)
    module, _, loader = _LOADERS[manifest.kind].partition(":")
    with needs_extra("train", f"A {manifest.kind} model"):
        model: Model = getattr(import_module(module), loader)(folder, manifest, threads=threads)
    return model
