"""Where each probe's data is: named by the user, found in a folder, or fetched."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ifthen.audit.language_models.protocol import CannotProbeError
from ifthen.datasets.coda import is_coda
from ifthen.datasets.download import DownloadError, fetch
from ifthen.errors import InputError
from ifthen.files.atomic import is_stream
from ifthen.progress import Progress

_SINGLE_SOURCES = "`copa=`, `coda=`, `atomic=`, `corpus=` or `ngrams=`"
_FOLDERS_OF_DATA = ("atomic", "coda", "copa")


@dataclass(frozen=True, slots=True, kw_only=True)
class Sources:
    """The data of an audit. COPA, CoDa and ATOMIC are downloaded if they are needed and not given.

    Attributes:
        corpus: Files or folders of running text, for `colors` and `actions`.
        ngrams: Files or folders of Google n-grams, or of running text, for `actions`.
        actions: A table of actions, in place of the paper's.
    """

    copa: Path | None = None
    coda: Path | None = None
    atomic: Path | None = None
    corpus: Sequence[Path] = ()
    ngrams: Sequence[Path] = ()
    actions: Path | None = None

    @property
    def paths(self) -> list[Path]:
        singles = (self.copa, self.coda, self.atomic, self.actions)
        return [*filter(None, singles), *self.corpus, *self.ngrams]

    def with_data(self, path: Path, probe: str = "all") -> "Sources":
        """Take `path` as the data of one probe, or as a folder of data sets."""
        if probe == "all" or any((path / name).is_dir() for name in _FOLDERS_OF_DATA):
            return self._found_in(path)
        if probe == "actions":
            return replace(self, ngrams=[*self.ngrams, path])
        if probe == "colors" and not is_coda(path):
            return replace(self, corpus=[*self.corpus, path])
        field = {"outcomes": "copa", "colors": "coda", "everyday": "atomic"}[probe]
        if earlier := getattr(self, field):
            raise InputError(f"{probe} reads one such data set, not both {earlier} and {path}.")
        return replace(self, **{field: path})  # type: ignore[arg-type]

    def _found_in(self, folder: Path) -> "Sources":
        """Fill in what is not given from the usual names, in a folder or one level below it."""
        if not folder.is_dir():
            raise InputError(
                f"For all probes at once, the data must be a folder of data sets, unlike {folder}. "
                f"Name single files with {_SINGLE_SOURCES}."
            )

        def find(*names: str) -> Path | None:
            found = (path for name in names for path in sorted(folder.glob(f"*/{name}")))
            direct = (folder / name for name in names if (folder / name).exists())
            return next(direct, None) or next(found, None)

        objects, corpus, ngrams = find("objects.jsonl"), find("corpus", "wikipedia"), find("ngrams")
        filled = replace(
            self,
            copa=self.copa or find("copa-dev.xml"),
            coda=self.coda or (objects and objects.parent),
            atomic=self.atomic or find("v4_atomic_dev.csv", "atomic_data.tgz"),
            corpus=self.corpus or ([corpus] if corpus else []),
            ngrams=self.ngrams or ([ngrams] if ngrams else []),
        )
        if not (objects or corpus or ngrams or filled.copa or filled.atomic):
            raise InputError(
                f"{folder} holds none of copa-dev.xml, objects.jsonl, v4_atomic_dev.csv, corpus/ "
                f"and ngrams/. Name the data with {_SINGLE_SOURCES}."
            )
        return filled


def download(name: str, progress: Progress) -> Path:
    """Return a public data set's folder, or say which source supplies it instead."""
    try:
        with progress(f"Downloading {name}") as report:
            return fetch(name, report=report)
    except DownloadError as error:
        cause = str(error).partition(" Get the file")[0]
        raise CannotProbeError(f"{cause} Give a copy of it with `{name}=`.") from error


def files_under(paths: Sequence[Path]) -> list[Path]:
    """Expand folders, passing over hidden files and notes. Each file comes once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if str(path) == "-" or is_stream(path):
            raise InputError(f"The audit reads its data more than once, so {path} must be a file.")
        if not path.exists():
            raise InputError(f"Cannot read {path}: there is no such file or folder.")
        found = [path] if path.is_file() else sorted(filter(_is_data, path.rglob("*")))
        if not found:
            raise InputError(f"{path} holds no files.")
        files.update({file.resolve(): file for file in found})
    return list(files.values())


def checksums(paths: Sequence[Path]) -> dict[str, str]:
    """Return each file's SHA-256 by its name, or by its path where names repeat."""
    files = files_under(paths)
    names_differ = len({file.name for file in files}) == len(files)
    sums = {}
    for path in files:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        sums[path.name if names_differ else str(path)] = digest
    return sums


def _is_data(path: Path) -> bool:
    return path.is_file() and not path.name.upper().startswith((".", "README", "LICENSE"))
