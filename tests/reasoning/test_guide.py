import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ifthen.datasets.questions import MAX_QUESTIONS
from ifthen.reasoning import checks
from ifthen.reasoning.choose.questions import understand
from ifthen.text.people import bind

GUIDE = (Path(__file__).parents[2] / "docs/reasoning.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)


@pytest.fixture(autouse=True)
def example_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, language in (("questions.csv", "csv"), ("story.txt", "text")):
        Path(name).write_text(blocks(language)[0], encoding="utf-8")


def test_the_python_examples_run(capsys):
    exec("\n".join(blocks("python")), {})
    assert "Ana missed the bus" in capsys.readouterr().out


@pytest.mark.parametrize("command", "".join(blocks("sh")).splitlines())
def test_the_commands_run(cli, command):
    finished = cli(*shlex.split(command)[1:], "--threads", 1)
    assert finished.code == 0 and finished.stdout


@pytest.mark.slow
def test_the_pipelines_guide_runs(toy_model):
    page = (Path(__file__).parents[2] / "docs/pipelines.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    code = code.replace("load(", f"load({str(toy_model)!r}, ")
    code = code.replace("config={", f"config={{'model': {str(toy_model)!r}, ")
    # The import does what the entry point does, which an older installation lacks.
    code = f"import ifthen.reasoning.spacy_component\n{code}"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.count("xReact") == 2, done.stderr


def test_the_questions_ask_what_the_table_says():
    rows = re.findall(r"^\| (.+\?) \| (\w+) \|$", GUIDE, re.MULTILINE)
    assert len(rows) == 6
    for question, relation in rows:
        assert understand(question, bind("Alex won."), ()).kind == relation


def test_the_limits_are_those_of_the_code():
    stated = re.findall(r"\d[\d,]*", GUIDE.partition("## Limits")[2].partition("\n\nInput")[0])
    assert [int(number.replace(",", "")) for number in stated] == [
        checks.MAX_TEXT_LENGTH,
        checks.MAX_CHOICES,
        MAX_QUESTIONS,
        checks.MAX_DEPTH,
        checks.MAX_CHAIN_STEPS,
        checks.MAX_STORY_LENGTH,
        checks.MAX_STORY_EVENTS,
    ]
