"""Write constraints.txt: the installed version of everything that the `dev` extra needs.

To move the pins, install ".[dev]" afresh without them, and run this once the tests pass.
"""

import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
HEADER = "# The versions with which scripts/test passes. Written by scripts/constraints.py.\n"


def requirements(name: str, extra: str) -> list[Requirement]:
    if name == "ifthen":
        lines = PROJECT["optional-dependencies"][extra] if extra else PROJECT["dependencies"]
    else:
        lines = metadata.requires(name) or []
    parsed = map(Requirement, lines)
    return [each for each in parsed if not each.marker or each.marker.evaluate({"extra": extra})]


def main() -> None:
    seen, pending = set(), [("ifthen", ""), ("ifthen", "dev")]
    while pending:
        if (wanted := pending.pop()) not in seen:
            seen.add(wanted)
            for each in requirements(*wanted):
                pending += [(canonicalize_name(each.name), extra) for extra in ("", *each.extras)]
    names = sorted({name for name, _ in seen} - {"ifthen"})
    pins = [f"{name}=={Version(metadata.version(name)).public}\n" for name in names]
    (ROOT / "constraints.txt").write_text(HEADER + "".join(pins))


if __name__ == "__main__":
    main()
