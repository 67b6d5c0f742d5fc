"""What another process needs in order to load the same model."""

from pathlib import Path
from typing import NamedTuple

from ifthen.errors import ModelError
from ifthen.models.loading import BUNDLED_FOLDER, load_model
from ifthen.models.protocol import Model
from ifthen.models.seq2seq.config import prompt_of
from ifthen.version import __version__


class ModelReference(NamedTuple):
    """It changes whenever the answers could, so a cache may be keyed by its pickle.

    `folder` is None for the bundled model, which each host has in its own installation.
    """

    folder: str | None
    label: str
    version: str
    threads: int | None
    prompt: str | None

    @classmethod
    def to(cls, model: Model, threads: int | None) -> "ModelReference":
        folder = model.folder.resolve()
        named = None if folder == BUNDLED_FOLDER.resolve() else str(folder)
        return cls(named, model.manifest.label, __version__, threads, prompt_of(model.manifest))

    def load(self) -> Model:
        folder = Path(self.folder or BUNDLED_FOLDER)
        if not folder.is_dir():
            raise ModelError(f"A worker has no {folder}. Put the model there on every host.")
        model = load_model(folder, threads=self.threads, prompt=self.prompt)
        # Only the digests are compared: a checkpoint from the hub is named after its folder here.
        if (label := model.manifest.label).rpartition("@")[2] != self.label.rpartition("@")[2]:
            raise ModelError(
                f"A worker has {label} in {folder}, and not {self.label}. Copy it again."
            )
        return model
