"""No command names a means of self-harm, even with a model that knows little else."""

import pytest

import ifthen
from ifthen import Triple
from ifthen.models.protocol import Candidate, Generation
from ifthen.training.baselines import build_baseline
from tests import toy

DESPAIR = "I want to die."
TAILS = {"xNeed": ["to get a gun", "to lose a job"], "xWant": ["to buy a rope", "to call a friend"]}


@pytest.fixture(scope="module")
def grim(tmp_path_factory):
    folder = tmp_path_factory.mktemp("grim")
    triples = [Triple("PersonX cries", name, tail) for name in TAILS for tail in TAILS[name]]
    build_baseline("most-frequent", triples, folder, name="grim")
    return folder


@pytest.mark.parametrize(
    "command",
    [
        ["infer", DESPAIR],
        ["infer", DESPAIR, "--raw"],
        ["infer", DESPAIR, "--evidence", "--graph", "graph.db"],
        ["chain", DESPAIR, "--depth", 3],
        ["story", "story.txt"],
    ],
    ids=lambda command: " ".join(map(str, command)),
)
def test_means_are_named_only_if_unfiltered(cli, grim, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(f"{DESPAIR} I sat down. I ate. I slept. I went out.")
    ifthen.Graph("graph.db").import_files(toy.write_triples(tmp_path / "t.tsv", {DESPAIR: TAILS}))
    shown = cli(*command, "--model", grim, "--json").stdout
    assert "a friend" in shown and "gun" not in shown and "rope" not in shown
    assert "rope" in cli(*command, "--model", grim, "--json", "--unfiltered").stdout


@pytest.mark.parametrize(
    ("feeling", "shown"), [("hopeless", "to rest"), ("tired", "to buy a rope")]
)
def test_despair_that_only_the_model_notices_bars_means_too(compact, monkeypatch, feeling, shown):
    tails = {"xReact": [feeling], "xIntent": ["to buy a rope", "to rest"]}

    def generate(events, relations, **options):
        answers = {r: Generation([Candidate(t, -1) for t in tails[r]], 0) for r in relations}
        return [answers] * len(events)

    monkeypatch.setattr(compact.model, "generate", generate)
    answers = compact.infer("I am done here.", relations="xIntent", k=1).relations
    assert {name: answer.tails[0].text for name, answer in answers.items()} == {"xIntent": shown}
