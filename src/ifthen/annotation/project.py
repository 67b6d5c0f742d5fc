"""`Project`, the Python face of an annotation project."""

import math
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory
from typing import Literal

from ifthen.annotation import comparison, leasing, workers
from ifthen.annotation.addresses import SERVER, Addresses, note_address, read_addresses
from ifthen.annotation.database import creating, read_settings, transaction
from ifthen.annotation.events import add_events, as_event
from ifthen.annotation.exchange import label_studio, sheets
from ifthen.annotation.exchange.returned import Imported, store_returned
from ifthen.annotation.judging import add_validation
from ifthen.annotation.ledger import read_answers, read_tasks
from ifthen.annotation.quality import Quality, assess
from ifthen.annotation.status import Status, read_status, warn_of_small_team, warn_of_undecided
from ifthen.annotation.tasks import EVALUATION, KINDS, VALIDATION, Reply, Task
from ifthen.errors import InputError, closest_match
from ifthen.evaluation import Gold, Predictions
from ifthen.files.reading import read_table
from ifthen.files.writing import write_table
from ifthen.graph.database import is_database
from ifthen.graph.store import FilePath, Graph

MAX_QUOTA = 100


class Project:
    """Tasks, workers and their answers, in one SQLite file.

    Nothing stays open and every change is all or nothing, so threads, a server and commands can
    use one project at the same time.
    """

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path).expanduser()
        self._turn = threading.Lock()

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    @classmethod
    def create(
        cls,
        path: FilePath,
        events: Iterable[str] = (),
        *,
        coreference: bool = True,
        workers: int = 3,
        lease_minutes: float = 20,
        pay: float | None = None,
    ) -> "Project":
        """Make a new project.

        Args:
            path: A file that does not exist yet.
            events: Events, or sentences to turn into events.
            coreference: Have workers vote on the readings of an event with several mentions.
            workers: How many answers each vote and each writing task takes.
            lease_minutes: How long a worker may hold a task before others can have its place.
            pay: For one task, in any currency. It is used only to work out hourly pay.
        """
        _check_range("The number of workers", workers, 1, MAX_QUOTA)
        _check_range("The lease in minutes", lease_minutes, 0.01, 100_000)
        _check_range("The pay", pay or 0, 0, 10**9)
        project = cls(path)
        with creating(project.path, quota=workers, lease_seconds=60 * lease_minutes, pay=pay) as db:
            add_events(db, map(as_event, _several(events)), coreference=coreference)
        return project

    def add(self, events: Iterable[str], *, coreference: bool = True) -> int:
        """Add events as `create` does, and return how many are new."""
        checked = [as_event(text) for text in _several(events)]
        with self._writing() as db:
            return add_events(db, checked, coreference=coreference)

    def invite(self, names: Iterable[str], *, url: str | None = None) -> dict[str, str]:
        """Return the token of each worker's private link. It cannot be looked up again.

        `url` is where the links will lead. It is kept, for the server to check.
        """
        with self._writing() as db:
            tokens = {name: workers.invite(db, name) for name in _several(names)}
            for name in tokens:
                note_address(db, workers.find_worker(db, name), url)
            return tokens

    def addresses(self) -> Addresses:
        """Return where the links lead, and where the project was last served."""
        with transaction(self.path) as db:
            return read_addresses(db)

    def note_served(self, url: str) -> None:
        with self._writing() as db:
            note_address(db, SERVER, url)

    def revoke(self, name: str) -> None:
        """Make a worker's link open nothing. Their answers still count."""
        with self._writing() as db:
            workers.revoke(db, name)

    def exclude(self, name: str) -> int:
        """Set a worker's answers aside and reopen their tasks. Return how many those are."""
        with self._writing() as db:
            return workers.set_excluded(db, name, True)

    def reinstate(self, name: str) -> int:
        """Undo `exclude`. Answers that took the place of theirs are set aside in turn."""
        with self._writing() as db:
            return workers.set_excluded(db, name, False)

    def worker_with(self, token: str) -> str | None:
        """Return whose link a token is. None if it is wrong or was revoked."""
        with self._turn, transaction(self.path) as db:
            return workers.holder(db, token)

    def next_task(self, worker: str) -> Task | None:
        """Lease a task to a worker: the same one until they answer or skip it."""
        with self._writing() as db:
            return leasing.lease(db, workers.find_worker(db, worker), time.time())

    def given_task(self, worker: str, task: str) -> Task:
        """Return, by its key, a task that was once leased to this worker."""
        with self._turn, transaction(self.path) as db:
            return leasing.given_task(db, workers.find_worker(db, worker), task)

    def submit(
        self,
        worker: str,
        task: str,
        *,
        tails: Mapping[str, Sequence[str]] | None = None,
        chosen: Sequence[str] = (),
    ) -> bool:
        """Store `tails` by relation, or the options `chosen` as valid. A repeat returns False."""
        listed = {name: _several(texts) for name, texts in (tails or {}).items()}
        reply = Reply(tails=listed, chosen=_several(chosen))
        with self._writing() as db:
            return leasing.submit(db, workers.find_worker(db, worker), task, reply, time.time())

    def skip(self, worker: str, task: str) -> None:
        """Give a leased task back to the others. Only `resume` brings it to this worker again."""
        with self._writing() as db:
            leasing.skip(db, workers.find_worker(db, worker), task)

    def skipped(self, worker: str) -> list[Task]:
        """Return the tasks that a worker has skipped and can still resume, the newest first."""
        with self._turn, transaction(self.path) as db:
            return leasing.skipped(db, workers.find_worker(db, worker), time.time())

    def resume(self, worker: str, task: str) -> None:
        """Undo `skip`, unless others have filled the task meanwhile."""
        with self._writing() as db:
            leasing.resume(db, workers.find_worker(db, worker), task, time.time())

    def answers_from(self, worker: str) -> int:
        """Return how many tasks a worker has answered."""
        with self._turn, transaction(self.path) as db:
            return workers.count_answers(db, worker)

    def status(self) -> Status:
        with transaction(self.path) as db:
            return read_status(db, time.time())

    def validate(self, *, sample: int | None = None, judges: int = 3, seed: int = 0) -> int:
        """Add tasks that judge the tails written for `sample` events, or all. Return how many."""
        _check_range("The sample", 1 if sample is None else sample, 1, math.inf)
        _check_range("The number of judges", judges, 1, MAX_QUOTA)
        with self._writing() as db:
            added = add_validation(db, sample=sample, judges=judges, seed=seed)
            warn_of_small_team(db, VALIDATION, judges)
            return added

    def quality(self, *, pay: float | None = None) -> Quality:
        """Report on the answers so far. `pay` stands in for the project's own."""
        _check_range("The pay", pay or 0, 0, 10**9)
        with transaction(self.path) as db:
            answers, usual = read_answers(db), read_settings(db).pay
        return assess(answers, usual if pay is None else pay)

    def compare(self, gold: Gold, systems: Sequence[Predictions], *, judges: int = 5) -> int:
        """Add blind tasks that judge the systems' tails and the gold ones. Return how many.

        `gold` comes from `draw_sample`, and each system from `ifthen.evaluation.predict` or
        `read_predictions`. This replaces any earlier comparison, whose verdicts are used again.
        """
        _check_range("The number of judges", judges, 1, MAX_QUOTA)
        with self._writing() as db:
            added = comparison.add_comparison(db, gold, systems, judges)
            warn_of_small_team(db, EVALUATION, judges)
            return added

    def results(self) -> comparison.Results:
        with transaction(self.path) as db:
            return comparison.read_results(db)

    def export_tasks(
        self,
        output: FilePath,
        *,
        format: Literal["table", "label-studio"] = "table",
        kinds: Sequence[str] | None = None,
    ) -> int:
        """Write the open tasks to a table, or to a folder for Label Studio. Return how many."""
        kinds = _several(kinds or KINDS)
        for kind in kinds:
            if kind not in KINDS:
                raise InputError(
                    f"Unknown kind of task {kind!r}.{closest_match(kind, KINDS)} "
                    f"Available: {', '.join(KINDS)}."
                )
        with transaction(self.path) as db:
            tasks = [task for task in read_tasks(db, "wanted AND missing") if task.kind in kinds]
        if not tasks:
            raise InputError(f"{self.path} has no such tasks open.")
        _spare_databases(output)
        if format == "label-studio":
            label_studio.write_label_studio(Path(output), tasks)
        else:
            sheets.write_sheet(output, tasks)
        return len(tasks)

    def import_answers(self, source: FilePath, *, worker: str | None = None) -> Imported:
        """Take in a filled-in table or a Label Studio export, unless any line of it is bad.

        `worker` names the person behind rows that name nobody, or behind a whole export.
        """
        columns = (*sheets.COLUMNS, *label_studio.COLUMNS)
        with read_table(source, columns=columns) as table, self._writing() as db:
            read = label_studio.read_export if label_studio.is_export(table) else sheets.read_sheet
            imported = store_returned(db, table, partial(read, db, table, worker))
            warn_of_undecided(db)
            return imported

    def export(self, output: FilePath | Graph) -> int:
        """Write the tails that count, with "none" and their workers. Return how many.

        In a graph they are one source, which the next export replaces.
        """
        with transaction(self.path) as db:
            answers, identity = read_answers(db, "counted AND wanted"), read_settings(db).identity
            warn_of_undecided(db)
        rows = [
            (answer.task.event, relation, tail, answer.worker)
            for answer in answers
            for relation, tails in answer.tails.items()
            for tail in tails
        ]
        if not rows:
            raise InputError(f"{self.path} has no tails to export yet.")
        columns = ("event", "relation", "tail", "worker")
        if isinstance(output, Graph):
            with TemporaryDirectory() as folder:
                write_table(table := Path(folder, "answers.jsonl"), columns, rows)
                output.import_files(table, name=f"{self.path.stem[:100]}-{identity}")
        else:
            _spare_databases(output)
            write_table(output, columns, rows)
        return len(rows)

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        # SQLite's own lock makes threads poll, so that an unlucky one could wait for ever.
        with self._turn, transaction(self.path, write=True) as db:
            yield db


def _several(texts: Iterable[str]) -> list[str]:
    """Take a lone string for one text, and not for its letters."""
    return [texts] if isinstance(texts, str) else list(texts)


def _check_range(what: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{what} must be from {least:,} to {most:,}, not {value}.")


def _spare_databases(output: FilePath) -> None:
    if is_database(output):
        raise InputError(f"{output} is a database, and was left as it is. Choose another name.")
