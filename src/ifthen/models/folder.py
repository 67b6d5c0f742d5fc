"""A model on disk: a folder whose manifest names its kind, relations and files."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ifthen.errors import ModelError, first_line

FORMAT_VERSION = 1
MANIFEST = "ifthen.json"
MODEL_CARD = "README.md"
TRAINING_EVENTS = "training-events.txt"
COMPACT = "compact-2"
"""The kind of the bundled model. Plain "compact" is that of release 0.1, in `models/banded`."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Manifest:
    """What a model is.

    Attributes:
        kind: Which code runs it.
        config: That kind's own settings.
        training: The recipe behind the weights, for people to read.
        files: The SHA-256 of each file that the model needs.
    """

    name: str
    kind: str
    relations: tuple[str, ...]
    config: Mapping[str, Any]
    training: Mapping[str, Any]
    files: Mapping[str, str]

    @property
    def reads_context(self) -> bool:
        """Whether it takes a binding's `reading`, and so can follow `about` and `context`."""
        return self.kind == COMPACT

    @property
    def label(self) -> str:
        """The name with a digest of the content, such as `ifthen-compact@3fa9c1`."""
        content = json.dumps([self.kind, self.relations, self.config, self.files], sort_keys=True)
        return f"{self.name}@{hashlib.sha256(content.encode()).hexdigest()[:6]}"


def read_manifest(folder: Path) -> Manifest:
    """Read a folder's manifest, and check that every file it lists is intact."""
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        version = fields["format_version"]
        if version > FORMAT_VERSION:
            raise ModelError(
                f"The model in {folder} has format version {version}, and this ifthen reads up "
                f"to version {FORMAT_VERSION}. Upgrade ifthen to use it."
            )
        manifest = Manifest(
            name=str(fields["name"]),
            kind=str(fields["kind"]),
            relations=tuple(map(str, fields["relations"])),
            config=dict(fields["config"]),
            training=dict(fields["training"]),
            files=dict(fields["files"]),
        )
    except FileNotFoundError:
        raise ModelError(f"{folder} is not a model folder: it has no {MANIFEST}.") from None
    except KeyError as error:
        raise damaged(folder, f"{MANIFEST} lacks {error}") from error
    except (ValueError, TypeError, RecursionError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read: {error}") from error
    for name, expected in manifest.files.items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if checksum(folder / name) != expected:
            raise damaged(folder, f"{name} does not match its checksum")
    return manifest


def write_manifest(
    folder: Path,
    *,
    name: str,
    kind: str,
    relations: Sequence[str],
    config: Mapping[str, Any],
    training: Mapping[str, Any],
) -> None:
    """Complete a model folder, listing every file that is in it now but the model card."""
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    files = {
        relative: checksum(path)
        for relative, path in paths.items()
        if path.is_file() and relative not in (MANIFEST, MODEL_CARD)
    }
    manifest = Manifest(
        name=name,
        kind=kind,
        relations=tuple(relations),
        config=config,
        training=training,
        files=files,
    )
    fields = {"format_version": FORMAT_VERSION, **asdict(manifest)}
    if (folder / MODEL_CARD).exists():  # so that a card that was edited since is never deleted
        fields["card"] = checksum(folder / MODEL_CARD)
    (folder / MANIFEST).write_text(json.dumps(fields, indent=2) + "\n", encoding="utf-8")


def event_digest(event: str) -> str:
    """Identify an event without revealing it, whatever its case, spacing and punctuation."""
    letters = "".join(filter(str.isalnum, event.casefold()))
    return hashlib.blake2b(letters.encode(), digest_size=5).hexdigest()


def write_training_events(folder: Path, digests: Iterable[str]) -> None:
    """Record the `event_digest` of each training event, so that evaluation can warn of leaks."""
    (folder / TRAINING_EVENTS).write_text("\n".join(sorted(set(digests))) + "\n", encoding="ascii")


def read_training_events(folder: Path) -> frozenset[str]:
    """Return the digests that `write_training_events` recorded: none if it was never called."""
    path = folder / TRAINING_EVENTS
    return frozenset(path.read_text(encoding="ascii").split() if path.exists() else ())


def damaged(folder: Path, reason: str) -> ModelError:
    return ModelError(f"The model in {folder} is damaged: {reason}. Copy or train it again.")


def unreadable(folder: Path, error: Exception) -> ModelError:
    """For a failure to load files that match their checksums."""
    return ModelError(
        f"The model in {folder} matches its checksums, but cannot be loaded here: "
        f"{first_line(error) or type(error).__name__}. Upgrade ifthen and its dependencies."
    )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
