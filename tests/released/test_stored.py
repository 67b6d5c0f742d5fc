"""Whatever the first release stored opens whole."""

import json
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import torch

import ifthen
from ifthen.annotation import Project
from ifthen.batch.results import Results
from ifthen.errors import StorageError
from ifthen.training.checkpoint import Checkpoint
from tests import toy
from tests.annotation.simulated import work
from tests.released import tour


def assert_holds(current, released, path=""):
    """Objects may have gained keys. Another processor may round 8-bit products differently."""
    if isinstance(released, dict):
        for key, value in released.items():
            assert_holds(current[key], value, f"{path}.{key}")
    elif isinstance(released, list):
        assert len(current) == len(released), path
        for at, pair in enumerate(zip(current, released, strict=True)):
            assert_holds(*pair, f"{path}[{at}]")
    else:
        expected = pytest.approx(released, abs=0.02) if isinstance(released, float) else released
        assert current == expected, path


def rows(database, table):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(f"SELECT * FROM {table}").fetchall()


@pytest.mark.parametrize("folder", tour.MODELS)
def test_a_model_gives_the_same_answers(recorded, folder):
    assert_holds(tour.model_values(folder), recorded("values")[folder])


@pytest.mark.parametrize("folder", tour.MODELS)
def test_a_model_adapts(folder):
    toy.write_triples(Path("mine.tsv"), {"PersonX deploys the service": {"Tool": ["kubectl"]}})
    options = "--epochs 40 --learning-rate 0.01" if folder in tour.MODELS[:3] else ""
    tour.command(f"train --from {folder} --train mine.tsv --output new --threads 1 {options}")
    adapted = ifthen.load("new", threads=1)
    assert adapted.relations == ("xIntent", "xReact", "oReact", "Tool")
    answer = adapted.infer("PersonX deploys the service", relations="Tool").relations["Tool"]
    assert answer.tails[0].text == "kubectl"


def test_a_graph_has_all_its_triples_and_takes_more(recorded):
    assert_holds(tour.graph_values(), recorded("values")["graph"])
    graph = ifthen.Graph("graph.db")
    assert graph.search("naps").to_dict()["events"] == ["PersonX naps"]
    assert graph.import_files("triples.tsv")[0].status == "unchanged"
    graph.import_files("dev.tsv")
    graph.remove("atomic.csv")
    assert graph.stats().events == 4 + 72


def test_an_annotation_project_has_its_answers_and_links_and_goes_on(recorded):
    values = recorded("values")
    assert_holds(tour.project_values(), values["project"])
    project = Project("project.db")
    holders = [project.worker_with(token) for token in values["tokens"].values()]
    assert holders == ["ann", "bob", "cy", "di", None]
    assert "PersonX runs a marathon" in {task.event for _, task in work(project, "ann", "bob")}
    assert project.export("more.jsonl") > len(values["project"]["answers"])


@pytest.mark.parametrize("output", tour.UNFINISHED_TRAINING)
def test_a_training_run_resumes(cli, recorded, output):
    finished = cli(*shlex.split(tour.UNFINISHED_TRAINING[output]), "--resume")
    assert finished.code == 0, finished.stderr
    assert "Epoch 1" not in finished.stderr
    assert_holds(tour.history(output), recorded("values")[output])


def test_a_checkpoint_of_a_network_that_has_changed_is_refused_and_kept():
    path, network = Path("compact-run.checkpoint"), torch.nn.Linear(2, 2)
    before = path.read_bytes()
    with pytest.raises(StorageError, match="release that began it"):
        Checkpoint(path, {}).restore(network, torch.optim.AdamW(network.parameters()))
    assert path.read_bytes() == before


@pytest.mark.parametrize("output", tour.UNFINISHED_FILES)
def test_a_run_over_a_file_resumes_without_redoing_its_rows(recorded, monkeypatch, output):
    monkeypatch.setattr("ifthen.batch.running.__version__", "9.0")
    done = dict(rows(f"{output}.partial/results.sqlite", "results"))
    computed = []
    add = Results.add

    def noting(self, packed):
        computed.extend(packed := list(packed))
        add(self, packed)

    monkeypatch.setattr(Results, "add", noting)
    tour.command(f"{tour.UNFINISHED_FILES[output]} --resume")
    written = tour.lines(output)
    assert_holds(written[0], recorded("values")[output])
    source = {"inferred.jsonl": "texts.txt", "scored.jsonl": "dev.tsv"}[output]
    assert len(done) + len(computed) == len(
        {*Path(source).read_text().splitlines()[-len(written) :]}
    )
    assert not any("error" in row for row in written)


def test_rows_of_another_bundled_model_are_neither_mixed_in_nor_lost(cli, monkeypatch):
    monkeypatch.setattr("ifthen.batch.running.__version__", "9.0")
    line = [*shlex.split(tour.UNFINISHED_WITH_BUNDLED), "--model", "compact"]
    done = rows("bundled.jsonl.partial/results.sqlite", "results")
    refused = cli(*line, "--resume")
    assert refused.code == 2
    assert "ifthen-compact@2b50c5" in refused.stderr and "ifthen 0.1.0" in refused.stderr
    assert rows("bundled.jsonl.partial/results.sqlite", "results") == done
    afresh = cli(*line)
    assert afresh.code == 0 and "0.1.0-bundled.jsonl" in afresh.stderr
    assert {row["model"] for row in tour.lines("bundled.jsonl")} == {"compact@7e944e"}
    assert rows("0.1.0-bundled.jsonl.partial/results.sqlite", "results") == done


def test_an_audit_takes_its_answers_from_the_cache(recorded):
    (cache,) = Path("home").rglob("answers.sqlite")
    before = rows(cache, "answers")
    result = json.loads(tour.command(f"{tour.AUDIT} --json"))
    assert_holds(result["zero_shot"], recorded("values")["audit"])
    assert rows(cache, "answers") == before
