"""Workers, their private links, and their standing."""

import hashlib
import secrets
from sqlite3 import Connection

from ifthen.annotation.ledger import read_tasks, recount
from ifthen.datasets.answers import MAX_NAME_CHARACTERS, checked_text
from ifthen.errors import InputError, closest_match
from ifthen.graph.words import fold


def enrol(db: Connection, name: str) -> str:
    """Add a worker unless they are known, however spelt, and return their name as first spelt."""
    name = _checked(name)
    db.execute("INSERT OR IGNORE INTO workers (name, folded) VALUES (?, ?)", (name, fold(name)))
    return find_worker(db, name)


def find_worker(db: Connection, name: str) -> str:
    folded = fold(_checked(name))
    if found := db.execute("SELECT name FROM workers WHERE folded = ?", (folded,)).fetchone():
        return str(found[0])
    known = (other for (other,) in db.execute("SELECT name FROM workers"))
    raise InputError(f"The project has no worker {name!r}.{closest_match(name, known)}")


def invite(db: Connection, name: str) -> str:
    """Return a new token. Only its digest is stored, so a copy of the project opens no page."""
    name, token = enrol(db, name), secrets.token_hex(16)
    change = "UPDATE workers SET link = ? WHERE name = ? AND link IS NULL"
    if not db.execute(change, (_digest(token), name)).rowcount:
        raise InputError(f"{name} has a link already. For a new one, revoke it and invite again.")
    return token


def holder(db: Connection, token: str) -> str | None:
    found = db.execute("SELECT name FROM workers WHERE link = ?", (_digest(token),)).fetchone()
    return str(found[0]) if found else None


def count_answers(db: Connection, name: str) -> int:
    query = "SELECT count(*) FROM answers WHERE worker = ?"
    return int(db.execute(query, (find_worker(db, name),)).fetchone()[0])


def revoke(db: Connection, name: str) -> None:
    name = find_worker(db, name)
    db.execute("UPDATE workers SET link = NULL WHERE name = ?", (name,))
    db.execute("UPDATE leases SET expires = 0 WHERE worker = ?", (name,))


def set_excluded(db: Connection, name: str, excluded: bool) -> int:
    """Set a worker's answers aside or count them again, and return how many there are."""
    name = find_worker(db, name)
    db.execute("UPDATE workers SET excluded = ? WHERE name = ?", (excluded, name))
    if excluded:
        db.execute("UPDATE leases SET expires = 0 WHERE worker = ?", (name,))
    answered = read_tasks(db, "key IN (SELECT task FROM answers WHERE worker = ?)", name)
    for task in answered:
        recount(db, task)
    return len(answered)


def _checked(name: str) -> str:
    return " ".join(checked_text(name, "worker's name", MAX_NAME_CHARACTERS).split())


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
