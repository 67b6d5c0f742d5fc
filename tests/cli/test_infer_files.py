import csv
import gzip
import io
import json
import signal
import subprocess
import sys

import pytest

import ifthen
from ifthen.files.reading import read_table
from ifthen.files.writing import write_table
from ifthen.knowledge import Triple
from ifthen.training.baselines import build_baseline

ROW = ["007", "Alex thanked Taylor.", "=1+1"]


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fixed")
    triples = [Triple("PersonX won", "xReact", "glad", 2), Triple("PersonX won", "xReact", "calm")]
    build_baseline("most-frequent", triples, folder, name="fixed")
    return folder


@pytest.fixture
def infer(cli, fixed, tmp_path, monkeypatch):
    """Run over a file of this content, in a folder of its own."""
    monkeypatch.chdir(tmp_path)

    def call(content, *arguments, name="in.csv"):
        if content is not None:
            (tmp_path / name).write_text(content)
        return cli("infer", "--model", fixed, "--input", name, *arguments)

    return call


def documents(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("suffix", ["csv.gz", "txt", "json", "jsonl", "parquet", "xlsx"])
def test_every_format_goes_in_and_comes_out(infer, tmp_path, suffix):
    write_table(tmp_path / f"in.{suffix}", ["id", "Sentence", "note"], [ROW, ROW])
    assert infer(None, "--output", f"out.{suffix}", name=f"in.{suffix}").code == 0
    with read_table(tmp_path / f"out.{suffix}") as table:
        written = [table.as_dict(record) for record in table.checked()]
    if "json" in suffix:
        assert [row["fields"] for row in written] == [{"id": "007", "note": "=1+1"}] * 2
    else:
        assert [(str(row["row"]), row["id"], row["note"], row["tail"]) for row in written] == [
            (number, "007", "=1+1", tail) for number in "12" for tail in ("glad", "calm")
        ]


def about(number):
    return pytest.approx(float(number), abs=1e-3)


def test_rows_are_what_single_calls_give(cli, reasoner, monkeypatch):
    texts = ["Alex thanked Taylor.", "I lost my keys.", "Alex thanked Taylor."]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n\n".join(texts).encode())))
    lines = cli("infer", "--input", "-", "-r", "xWant").stdout.splitlines()
    assert [json.loads(line, parse_float=about) for line in lines] == [
        {**reasoner.infer(text, relations="xWant").to_dict(), "row": row}
        for row, text in enumerate(texts, 1)
    ]


def test_standard_input_can_go_to_a_file(infer, tmp_path, monkeypatch):
    piped = gzip.compress("id\ttext\r\n1\tZoë won.\r\n".encode("utf-16"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    finished = infer(None, "--output", "out.jsonl", "--json", name="-")
    assert json.loads(finished.stdout)["rows"] == 1
    assert documents((tmp_path / "out.jsonl").read_text())[0]["text"] == "Zoë won."


def test_an_event_is_computed_once_whatever_its_names(infer, fixed, monkeypatch):
    kind, asked = type(ifthen.load(fixed).model), []
    generate = kind.generate

    def watched(model, events, *arguments, **options):
        asked.append(events)
        return generate(model, events, *arguments, **options)

    monkeypatch.setattr(kind, "generate", watched)
    assert len(documents(infer("Alex won.\nMaria won.\n" * 200).stdout)) == 400
    assert asked == [["PersonX won"]] * 3  # with two wider beams, for the lists stay short


def test_json_prints_one_document(infer):
    assert [row["row"] for row in json.loads(infer("Al won.\nBo lost.", "--json").stdout)] == [1, 2]


def test_bad_rows_become_error_records_and_exit_3(infer):
    lines = ['{"text": "Al won."}', "{oops", '{"id": 7}', '{"text": ["a"]}']
    lines += [json.dumps({"text": text}) for text in ("x" * 10_001, "\ud800", "Bo lost.")]
    finished = infer("\n".join(lines), name="in.jsonl")
    rows = documents(finished.stdout)
    assert (finished.code, [row["row"] for row in rows]) == (3, [1, 2, 3, 4, 5, 6, 7])
    assert [row["row"] for row in rows if "relations" in row] == [1, 7]
    assert rows[2] == {
        "row": 3,
        "text": "",
        "error": "Line 3: There is no text under 'text'.",
        "fields": {"id": 7},
    }
    assert "5 of 7 rows failed. Line 2: This is not valid JSON" in finished.stderr


def test_a_table_keeps_late_and_clashing_columns_and_bad_rows(infer, tmp_path):
    lines = ['{"text": "Al won."}'] * 99 + ['{"text": "", "Tail": "mine"}']
    assert infer("\n".join(lines), "--output", "out.csv", name="in.jsonl").code == 3
    last = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))[-1]
    assert (last["row"], last["input_Tail"], last["tail"]) == ("100", "mine", "")
    assert last["error"].startswith("Line 100")


def test_the_text_column_is_found_or_the_candidates_listed(infer):
    found = infer("id,story\n1,Al won the race.\n")
    assert documents(found.stdout)[0]["text"] == "Al won the race."
    assert found.stderr.count("'story'") == 1
    two = "id,cause,effect\n1,Al won the race.,Al got a prize.\n"
    assert "candidates are: 'cause', 'effect'." in infer(two).stderr
    assert documents(infer(two, "--column", "EFFECT").stdout)[0]["text"] == "Al got a prize."
    assert "Closest match: 'cause'" in infer(two, "--column", "caus").stderr


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("text\n", ["--output", "out.csv"], "has no rows"),
        ("Al won.", ["--output", "./in.csv"], "would overwrite the input"),
        ("Al won.", ["--output", "out.doc"], "which format"),
        ("Al won.", ["-k", "0"], "from 1 to"),
        ("Al won.", ["--resume"], "--resume needs --output"),
        ("Al won.", ["--workers", "0"], "--workers must be"),
        ("Al won.", ["--encoding", "klingon"], "Unknown encoding"),
        ("Al won.\tBo ran.\nBo lost.\tAl sat.\n", [], "'column 1', 'column 2'"),
    ],
)
def test_an_unusable_call_writes_nothing(infer, tmp_path, content, arguments, message):
    finished = infer(content, *arguments)
    assert (finished.code, finished.stdout) == (2, "")
    assert message in finished.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("in.csv", content)]


MANY = "".join(f"Alex counted {number} sheep.\n" for number in range(400))
KILLED = """
import os, signal, sys, ifthen
from ifthen.reasoning.bulk import Run, infer_file
run = Run(report=lambda done, total: done == 200 and os.kill(os.getpid(), signal.SIGKILL))
infer_file(ifthen.load(sys.argv[1]), "in.csv", "out.jsonl", run=run)
"""
SMALL_DISK = """
import resource, ifthen.cli
resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))
ifthen.cli.main()
"""


def test_a_killed_run_resumes_to_the_same_file(infer, fixed, tmp_path):
    infer(MANY, "--output", "whole.jsonl")
    assert subprocess.run([sys.executable, "-c", KILLED, fixed]).returncode == -signal.SIGKILL
    assert not (tmp_path / "out.jsonl").exists()
    assert (
        "began: k (it was 5)." in infer(None, "--output", "out.jsonl", "--resume", "-k", 1).stderr
    )
    assert infer(None, "--output", "out.jsonl", "--resume").stderr.startswith("Wrote")
    assert (tmp_path / "out.jsonl").read_bytes() == (tmp_path / "whole.jsonl").read_bytes()
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "out.jsonl", "whole.jsonl"}


@pytest.mark.parametrize("output", ["out.jsonl", "out.xlsx"])
def test_a_full_disk_gives_one_line_and_a_run_to_resume(infer, fixed, tmp_path, output):
    (tmp_path / "in.csv").write_text(MANY)
    (tmp_path / output).write_text("an earlier result")
    arguments = ["infer", "--model", fixed, "--input", "in.csv", "--output", output]
    full = subprocess.run([sys.executable, "-c", SMALL_DISK, *arguments], capture_output=True)
    assert (full.returncode, full.stderr.count(b"\n")) == (2, 1), full.stderr
    assert b"Cannot write" in full.stderr
    assert b"--resume" in full.stderr
    assert (tmp_path / output).read_text() == "an earlier result"
    assert infer(None, "--output", output, "--resume").stderr.startswith("Wrote")


def test_a_closed_pipe_ends_the_run_quietly(fixed, tmp_path):
    (tmp_path / "in.txt").write_text(MANY * 10)
    command = [sys.executable, "-m", "ifthen", "infer", "--model", fixed, "--input"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, tmp_path / "in.txt"], **pipes) as process:
        assert json.loads(process.stdout.readline())["row"] == 1
        process.stdout.close()
        assert process.stderr.read() == b""
