"""The guides that start from a user's own files work as they are written."""

import re
import shlex
from pathlib import Path

import pytest

from tests import toy

DOCS = Path(__file__).resolve().parents[1] / "docs"

pytestmark = pytest.mark.slow


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_comet_users_python():
    names = {}
    exec("\n".join(blocks("comet.md", "python")), names)
    assert list(names["inference"].relations) == ["xReason", "isAfter"]
    assert set(names["table"]["relation"]) == {"ObjectUse"}
    assert all(each.relations["xReason"].tails for each in names["reasons"])


@pytest.mark.parametrize("command", "".join(blocks("comet.md", "sh")).splitlines())
def test_comet_users_commands(cli, command):
    Path("graph.jsonl").write_text(blocks("comet.md", "json")[0])
    arguments = shlex.split(command)[1:]
    if "--model" in arguments:
        toy.write_bart(Path(arguments[arguments.index("--model") + 1]))
    finished = cli(*arguments)
    assert finished.code == 0, finished.stderr
    assert finished.stdout or Path("kept.jsonl").exists() or "2 triples" in finished.stderr


def test_adapting_to_natural_text(cli, toy_model):
    Path("ops.csv").write_text(blocks("training.md", "csv")[0])
    for command in blocks("training.md", "sh")[0].splitlines():
        finished = cli(*shlex.split(command.replace("ifthen-compact", str(toy_model)))[1:])
        assert finished.code == 0, finished.stderr
    assert "Risk" in finished.stdout and "Tool" in finished.stdout
