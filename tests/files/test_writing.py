import csv
import datetime
import gzip
import os
import signal
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ifthen.errors import InputError, StorageError
from ifthen.files import parquet, xlsx
from ifthen.files.atomic import atomic_write, refuse_overwrite
from ifthen.files.writing import output_format, write_table
from ifthen.graph.store import Graph

FORMULAS = ["=1+1", "+44 20", "-a", "@here", "\t=1"]
AWKWARD = st.lists(
    st.sampled_from([*"=+-@'\",;|\t\r\n 1aé😀\x00\x1b\u2028", "_x0041_", "#N/A"]),
    min_size=1,
    max_size=6,
).map("".join)


@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "json", "jsonl.xz", "parquet", "xlsx"])
@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts=st.lists(AWKWARD, min_size=1, max_size=20))
def test_any_text_comes_back_as_it_was(tmp_path, read, suffix, texts):
    rows = [
        {"id": f"00{n}", "text": text, "note": "a plain cell " * 3} for n, text in enumerate(texts)
    ]
    write_table(tmp_path / f"t.{suffix}", list(rows[0]), [list(row.values()) for row in rows])
    assert read(tmp_path / f"t.{suffix}") == rows


def test_formulas_are_guarded_in_csv_and_numbers_are_not(tmp_path):
    write_table(tmp_path / "t.csv", ["=x"], [[cell] for cell in [*FORMULAS, -2.5, "-3"]])
    with (tmp_path / "t.csv").open(newline="") as file:
        cells = [cell for (cell,) in csv.reader(file)]
    assert cells == ["'=x", *(f"'{formula}" for formula in FORMULAS), "-2.5", "-3"]


def test_formulas_are_plain_text_in_a_workbook(tmp_path):
    write_table(tmp_path / "t.xlsx", ["text"], [[cell] for cell in FORMULAS])
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(f, "s") for f in FORMULAS]


def test_a_full_sheet_goes_on_in_another(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    write_table(tmp_path / "t.xlsx", ["n"], [[1], [2], [3]])
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "t.xlsx")]
    assert sheets == [[("n",), (1,), (2,)], [("n",), (3,)]]


def test_parquet_types_follow_every_row_group(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_GROUP_ROWS", 1)
    day = datetime.date(2020, 1, 2)
    rows = [[1, None, 7, day, {}], [2.5, [1], "007", None, {"a": 1}]]
    write_table(tmp_path / "t.parquet", list("abcde"), rows)
    assert pyarrow.parquet.read_table(tmp_path / "t.parquet").to_pydict() == {
        "a": [1.0, 2.5],
        "b": [None, [1]],
        "c": ["7", "007"],
        "d": [day, None],
        "e": ["{}", '{"a": 1}'],
    }


def test_a_workbook_does_not_depend_on_the_time(tmp_path):
    write_table(tmp_path / "a.xlsx", ["text"], [["Al won."]])
    write_table(tmp_path / "b.xlsx", ["text"], [["Al won."]])
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").properties.modified.year == 1980
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}


def test_json_is_strict_and_gzip_is_repeatable(tmp_path):
    for name in ("a.jsonl.gz", "b.jsonl.gz"):
        write_table(tmp_path / name, "xyz", [[float("nan"), datetime.date(2020, 1, 2), "\ud800"]])
    written = (tmp_path / "a.jsonl.gz").read_bytes()
    assert written == (tmp_path / "b.jsonl.gz").read_bytes()
    assert gzip.decompress(written) == b'{"x": null, "y": "2020-01-02", "z": "\\ud800"}\n'


@pytest.mark.parametrize("name", ["t.csv.gz", "t.json", "t.parquet", "t.xlsx"])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, save, name):
    def rows():
        yield ["a"]
        raise KeyboardInterrupt

    path = save("old", name)
    with pytest.raises(KeyboardInterrupt):
        write_table(path, ["text"], rows())
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize("name", ["out.doc", "out", "out.xlsx.gz", "."])
def test_an_output_of_no_known_format_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"\.jsonl|compressed already|is a folder"):
        output_format(tmp_path / name)


def test_replacing_a_file_follows_links_and_keeps_permissions(tmp_path, save):
    path = save("old")
    path.chmod(0o600)
    (tmp_path / "link").symlink_to(path)
    with atomic_write(tmp_path / "link") as file:
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
    with pytest.raises(InputError, match="would overwrite the input"):
        refuse_overwrite(tmp_path / "link", path)


def test_a_write_error_names_the_users_file(save):
    with pytest.raises(StorageError, match=r"Cannot write .*/table\.csv/out\.csv"):
        write_table(save("a file, not a folder") / "out.csv", ["a"], [])


def test_a_second_writer_is_refused_and_the_first_goes_on(tmp_path):
    with atomic_write(tmp_path / "t.csv") as file:
        with pytest.raises(StorageError, match="Another run is writing"):
            write_table(tmp_path / "t.csv", ["second"], [])
        file.write(b"first")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("t.csv", "first")]


@pytest.mark.parametrize(
    ("name", "stop"),
    [("t.csv", signal.SIGHUP), ("t.parquet", signal.SIGTERM), ("t.xlsx", signal.SIGTERM)],
)
def test_a_stopped_export_leaves_no_temporary_file(tmp_path, toy_triples, name, stop):
    stopping = (
        "import os, sys; from ifthen.cli import main; from ifthen.graph import exporting\n"
        "def triples(selection, real=exporting.distinct_triples):\n"
        f"    yield from real(selection); os.kill(os.getpid(), {stop.value})\n"
        "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL)  # even under nohup\n"
        "exporting.distinct_triples = triples; main()"
    )
    Graph().import_files(toy_triples)
    (out := tmp_path / "out").mkdir()
    command = [sys.executable, "-c", stopping, "graph", "export", "--output", out / name]
    finished = subprocess.run(command, env={**os.environ, "TMPDIR": str(out)}, capture_output=True)
    assert (finished.returncode, finished.stderr, list(out.iterdir())) == (128 + stop, b"", [])


def test_dates_before_excels_calendar_are_written_as_text(tmp_path, read):
    days = [
        datetime.date(1850, 1, 2),
        datetime.datetime(1900, 1, 1),
        datetime.datetime(2020, 1, 2, 3),
    ]
    write_table(tmp_path / "t.xlsx", ["id"], [[day] for day in [*days, datetime.time(9, 30)]])
    written = [row["id"] for row in read(tmp_path / "t.xlsx")]
    assert written == ["1850-01-02", "1900-01-01T00:00:00", days[2], datetime.time(9, 30)]
