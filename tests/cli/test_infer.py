import json
import os
import subprocess
import sys

import pytest
from rich.cells import cell_len

from ifthen.knowledge import RELATIONS, Triple
from ifthen.models.decoding import Beam, Greedy, Sample
from ifthen.training.baselines import build_baseline

TEXT = "Alex thanked Taylor."


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    """A model whose answers are known, with one relation that ATOMIC lacks."""
    triples = [
        Triple("PersonX waves", "xIntent", "to greet PersonY"),
        Triple("PersonX waves", "xAttr", "[bold]friendly[/bold]"),
        Triple("PersonX waves", "xEffect", "smiles"),
        Triple("PersonX waves", "xReact", "glad"),
        Triple("PersonX waves", "oReact", "none", 3),
        Triple("PersonX waves", "oReact", "noticed"),
        Triple("PersonX waves", "HinderedBy", "a sore arm"),
    ]
    folder = tmp_path_factory.mktemp("fixed")
    build_baseline("most-frequent", triples, folder, name="fixed")
    return folder


def test_the_table_groups_the_questions_and_marks_what_does_not_apply(cli, fixed, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    assert cli("infer", TEXT, "--model", fixed).stdout.splitlines() == [
        "Alex thanked Taylor.",
        "PersonX thanked PersonY",
        "",
        "Before",
        "  xIntent     Why did Alex do it?     to greet Taylor",
        "",
        "How Alex is seen",
        "  xAttr       How is Alex seen?       [bold]friendly[/bold]",
        "",
        "After",
        "  xEffect     What happens to Alex?   smiles",
        "  xReact      How does Alex feel?     glad",
        "  oReact      How do others feel?     probably does not apply (29%)",
        "                                      noticed",
        "",
        "Around the event",
        "  HinderedBy  What could prevent it?  a sore arm",
    ]


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("I won.", ["How am I seen?", "What happens to me?", "How do I feel?"]),
        ("She won.", ["How is she seen?", "What happens to her?", "How does she feel?"]),
        ("The kids won.", ["How are the kids seen?", "How do the kids feel?"]),
        ("It rained.", ["How does someone feel?"]),
    ],
)
def test_questions_are_grammatical(cli, fixed, text, questions):
    shown = cli("infer", text, "--model", fixed).stdout
    assert [question for question in questions if question not in shown] == []


@pytest.mark.parametrize("width", [20, 40, 70])
def test_odd_text_stays_text_within_the_terminal(cli, fixed, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    shown = cli("infer", f"Alex won [/red] \x1b[2J {'😀' * 50}", "--model", fixed).stdout
    assert "\x1b" not in shown
    assert all(part in shown for part in ("[/red]", r"\x1b[2J", "😀", "noticed"))
    assert max(map(cell_len, shown.splitlines())) <= width


def test_json_has_every_relation_by_default(cli):
    document = json.loads(cli("infer", TEXT, "--json").stdout)
    assert list(document) == ["row", "text", "event", "people", "model", "relations"]
    assert list(document["relations"]) == [relation.name for relation in RELATIONS]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--people Taylor,Alex --raw", {"people": ["Taylor", "Alex"], "raw": True}),
        ("--beams 3 --unfiltered", {"decoding": Beam(3), "unfiltered": True}),
        ("--decoding greedy", {"decoding": Greedy()}),
        ("--decoding top-k --seed 7", {"decoding": Sample(top_k=10, seed=7)}),
        ("--top-p 0.5 --temperature 2", {"decoding": Sample(top_p=0.5, temperature=2)}),
    ],
)
def test_options_give_what_python_gives(cli, reasoner, flags, options):
    printed = cli("infer", TEXT, "-r", "xwant", "-k", 3, "--json", *flags.split()).stdout
    assert json.loads(printed) == reasoner.infer(TEXT, relations="xWant", k=3, **options).to_dict()


def test_a_warning_goes_to_stderr_and_stays_in_the_json(cli):
    finished = cli("infer", "Alex walked " + "on and " * 900, "-r", "xReact", "--json")
    (warning,) = json.loads(finished.stdout)["warnings"]
    assert (finished.code, finished.stderr) == (0, f"warning: {warning}\n")


def test_evidence_is_kept_apart_from_the_tails(cli, tmp_path):
    (tmp_path / "t.csv").write_text(
        "event,relation,tail\nPersonX thanks PersonY,xReact,all aglow\n"
    )
    cli("graph", "import", tmp_path / "t.csv", "--graph", tmp_path / "g.db")
    call = ("infer", TEXT, "-r", "xReact", "--evidence", "--graph", tmp_path / "g.db")
    document = json.loads(cli(*call, "--json").stdout)
    assert [found["event"] for found in document["evidence"]] == ["PersonX thanks PersonY"]
    generated, stored = cli(*call).stdout.split("Evidence")
    assert ("all aglow" in generated, "all aglow" in stored) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either a text"),
        ([TEXT, "--input", "a.txt"], "Give either a text"),
        ([" "], "empty"),
        (["x" * 10_001], "10,000"),
        ([TEXT, "-r", "xWnat"], "Closest match: 'xWant'"),
        ([TEXT, "-k", "0"], "from 1 to"),
        ([TEXT, "--people", "Kim"], "not in the text"),
        ([TEXT, "--decoding", "greedy", "--top-k", "3"], "--top-k works only with"),
        ([TEXT, "--top-p", "0"], "top-p must be"),
        ([TEXT, "--resume"], "--resume works only with --input"),
        ([TEXT, "--graph", "g.db"], "--graph works only with --evidence"),
        (["--input", "missing.csv"], "Cannot read missing.csv"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_call_gets_one_line(cli, fixed, arguments, message):
    finished = cli("infer", *arguments, *([] if "-r" in arguments else ["--model", fixed]))
    assert (finished.code, finished.stdout, finished.stderr.count("\n")) == (2, "", 1)
    assert message in finished.stderr


def test_one_text_loads_no_file_or_table_code_and_suits_an_ascii_terminal():
    program = (
        "import sys; from ifthen.cli.app import run; run(['infer', 'Zo\\u00eb won.']);"
        "assert not {'ifthen.files.reading', 'sqlite3', 'rich.table', 'torch'} & set(sys.modules)"
    )
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    shown = subprocess.check_output([sys.executable, "-c", program], env=environment)
    assert rb"How does Zo\xeb feel?" in shown


def test_a_file_and_a_sentence_given_for_each_other_are_pointed_out(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "posts.csv").write_text(TEXT)
    assert "pass --input" in cli("infer", "posts.csv").stderr
    assert "Give a story as a file" in cli("story", TEXT).stderr
