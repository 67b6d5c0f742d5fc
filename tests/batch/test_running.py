import sqlite3
from contextlib import closing, contextmanager, nullcontext

import pytest

from ifthen.batch.mapping import CHUNK_ROWS, InProcess
from ifthen.batch.results import open_results
from ifthen.batch.running import run_job
from ifthen.errors import InputError, StorageError
from ifthen.files.text import open_text
from ifthen.files.writing import write_table

ROWS = 3 * CHUNK_ROWS + 5


class Lines:
    @contextmanager
    def read(self, source, name):
        with open_text(source, name=name) as text:
            yield ((line.strip(), line.strip()) for line in text)

    def write(self, output, finished):
        write_table(output, ["line", "result"], finished)


@pytest.fixture
def run(tmp_path):
    """Run a job whose results show their batch, and return the items that it computed."""
    (tmp_path / "in.txt").write_text("".join(f"line {n}\n" for n in range(ROWS)))

    def call(output="out.csv", *, fail_at=None, failure=KeyboardInterrupt, k=1, **options):
        computed = []

        def function(items):
            if fail_at is not None and len(computed) >= fail_at:
                raise failure
            computed.extend(items)
            return [f"{item.upper()} beside {items[0]}" for item in items]

        executor = nullcontext(InProcess(function))
        source, output = tmp_path / "in.txt", tmp_path / output
        run_job(Lines(), source, output, recipe={"-k": k}, executor=executor, **options)
        return computed

    return call


@pytest.fixture
def interrupted(run, tmp_path):
    (tmp_path / "out.csv").write_text("an earlier result")
    with pytest.raises(KeyboardInterrupt):
        run(fail_at=2 * CHUNK_ROWS)
    return tmp_path / "out.csv.partial" / "results.sqlite"


def test_resuming_skips_finished_rows_and_gives_the_same_file(run, interrupted, tmp_path):
    assert (tmp_path / "out.csv").read_text() == "an earlier result"
    assert len(run(resume=True)) == ROWS - 2 * CHUNK_ROWS
    assert len(run("whole.csv")) == ROWS
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.txt", "out.csv", "whole.csv"]


def test_a_changed_option_or_input_is_refused_and_nothing_is_lost(run, interrupted, tmp_path):
    with pytest.raises(InputError, match=r"changed since the run began: k \(it was 1\)"):
        run(resume=True, k=2)
    original = (tmp_path / "in.txt").read_text()
    (tmp_path / "in.txt").write_text(original.replace("line 190", "lion 190"))
    with pytest.raises(InputError, match=r"began: the input\."):
        run(resume=True)
    (tmp_path / "in.txt").write_text(original)
    assert len(run(resume=True)) == ROWS - 2 * CHUNK_ROWS


def test_without_resume_other_options_start_over(run, interrupted, caplog):
    assert len(run(k=2)) == ROWS
    assert "Discarding" in caplog.text


def test_an_error_midway_says_how_to_go_on(run):
    with pytest.raises(StorageError, match=r"No room\. .* add `resume=`"):
        run(fail_at=1, failure=StorageError("No room."))


def test_a_run_that_finished_nothing_leaves_nothing(run, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(fail_at=0)
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


def test_newer_busy_or_damaged_state_is_refused(run, interrupted):
    with open_results(interrupted), pytest.raises(StorageError, match="Another run"):
        run()
    with closing(sqlite3.connect(interrupted)) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(StorageError, match="format version 99"):
        run(resume=True)
    interrupted.write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match="is damaged"):
        run(resume=True)


def test_progress_counts_rows_towards_their_total(run):
    reports = []
    run(report=lambda done, total: reports.append((done, total)))
    assert reports == [(done, ROWS) for done in range(ROWS + 1)]


def test_the_input_is_never_overwritten(run):
    with pytest.raises(InputError, match="would overwrite the input"):
        run("in.txt")
