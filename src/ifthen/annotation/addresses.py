"""Where the workers' links lead, and where the project was last served, which should agree."""

from collections.abc import Mapping
from dataclasses import dataclass
from sqlite3 import Connection

# Made on first use. Nothing else depends on it, so it needs no new version of the file.
_TABLE = "CREATE TABLE IF NOT EXISTS addresses (worker TEXT PRIMARY KEY, url TEXT NOT NULL)"
SERVER = ""  # in place of a worker's name, which is never empty


@dataclass(frozen=True, slots=True)
class Addresses:
    """Those that are known. `links` maps an address to the workers whose links begin with it."""

    served: str | None
    links: Mapping[str, tuple[str, ...]]


def note_address(db: Connection, worker: str, url: str | None) -> None:
    db.execute(_TABLE)
    db.execute("DELETE FROM addresses WHERE worker = ?", (worker,))
    if url:
        db.execute("INSERT INTO addresses VALUES (?, ?)", (worker, url))


def read_addresses(db: Connection) -> Addresses:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'addresses'").fetchone():
        return Addresses(None, {})
    urls = dict(db.execute("SELECT worker, url FROM addresses"))
    links: dict[str, tuple[str, ...]] = {}
    for (name,) in db.execute("SELECT name FROM workers WHERE link NOT NULL ORDER BY folded"):
        if url := urls.get(name):
            links[url] = (*links.get(url, ()), name)
    return Addresses(urls.get(SERVER), links)
