import json
import sys
from dataclasses import replace

import pytest
import torch
from safetensors import SafetensorError

import ifthen
from ifthen.models.compact.packing import pack_tails, pack_texts
from ifthen.models.folder import event_digest, read_training_events
from ifthen.models.loading import open_model
from ifthen.training import loop, run
from ifthen.training.architectures import ARCHITECTURES, BANDED
from ifthen.training.compact.adapting import load_parts
from ifthen.training.compact.learner import CompactLearner
from ifthen.training.observer import Observer
from ifthen.training.request import Request
from tests import toy


@pytest.fixture
def train(cli, toy_triples, toy_bert, tmp_path):
    def call(*options, output="model"):
        common = ["--arch", "compact", "--base", toy_bert, "--train", toy_triples, "--threads", 1]
        return cli("train", *common, "--epochs", 3, "--output", tmp_path / output, *options)

    return call


def weights(folder):
    return (folder / "weights-1.safetensors").read_bytes()


def test_a_trained_model_gives_each_event_its_own_tails(toy_model):
    reasoner = ifthen.load(toy_model, threads=1)
    assert reasoner.relations == ("xIntent", "xReact", "oReact")
    runner, rescuer = reasoner.infer_many(
        ["She runs a marathon", "Ada rescues Bo from the river"], k=1
    )
    assert runner.relations["xIntent"].tails[0].text == "to test herself"
    assert rescuer.relations["xIntent"].tails[0].text == "to save a life"
    assert runner.relations["oReact"].applies < 0.2 < 0.8 < rescuer.relations["oReact"].applies


def test_training_reports_dev_loss_and_leaked_events(train, toy_triples, tmp_path):
    finished = train("--dev", toy_triples)
    assert finished.code == 0
    assert "4 dev events are also in the training data" in finished.stderr
    assert "Epoch 3: train loss" in finished.stderr
    history = json.loads((tmp_path / "model/ifthen.json").read_text())["training"]["history"]
    assert history[-1]["dev_loss"] < history[0]["dev_loss"]
    assert not (tmp_path / "model.checkpoint").exists()


def test_excluded_events_are_not_trained_on(train, tmp_path):
    listed = tmp_path / "events.csv"
    listed.write_text("event,split\npersonx bakes bread.,tst\nPersonX runs a marathon,trn\n")
    assert train("--exclude", listed).code == 0
    kept = toy.GRAPH.keys() - {"PersonX bakes bread"}
    assert read_training_events(tmp_path / "model") == set(map(event_digest, kept))


def test_contrast_marks_down_a_tail_that_was_written_for_another_event(
    train, toy_triples, tmp_path
):
    def check(contrast):
        options = ["--epochs", 1, "--batch-size", 4, "--contrast", contrast, *[toy_triples] * 100]
        assert train(*options, output=str(contrast)).code == 0
        network, tokenizer, vocabulary = load_parts(open_model(tmp_path / str(contrast)))
        texts = pack_texts([tokenizer.reading("PersonX runs a marathon")], [[]], "cpu")
        tails = [(1, vocabulary.encode("xReact", tail)) for tail in ("tired", "guilty")]
        packed = pack_tails([tails], "cpu")
        states, queries = (x[packed.step_nodes] for x in network.decoder(packed, network(texts)[0]))
        own, other = network.decoder.ending(states, queries, packed.step_words)[:, 1].tolist()
        return own - other

    assert check(1) > abs(check(0)) + 1


def test_the_seed_decides_the_weights(train, tmp_path):
    for output, seed in ("a", 1), ("b", 1), ("c", 2):
        train("--seed", seed, output=output)
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")


@pytest.fixture
def interrupted(toy_triples, toy_bert, tmp_path, monkeypatch):
    """Stop a run in the middle of its second epoch, after a checkpoint within that epoch."""
    monkeypatch.setattr("ifthen.training.compact.start.LESSONS_PER_BATCH", 2)
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)

    def stop(done, total):
        if done == 5:
            raise KeyboardInterrupt

    request = Request(
        arch="compact",
        base=str(toy_bert),
        train=(toy_triples,),
        output=tmp_path / "model",
        epochs=3,
        threads=1,
    )
    with pytest.raises(KeyboardInterrupt):
        run.train(request, Observer(on_step=stop))
    return request.checkpoint


def test_a_resumed_run_ends_with_the_same_weights(interrupted, train, tmp_path):
    assert not (tmp_path / "model").exists()
    assert "Pass --resume" in train().stderr
    assert "these differ: seed" in train("--resume", "--seed", 7).stderr
    resumed = train("--resume")
    assert "Epoch 1" not in resumed.stderr
    train(output="unbroken")
    assert weights(tmp_path / "model") == weights(tmp_path / "unbroken")


def test_a_run_of_the_first_compact_network_resumes_as_that_network(request, monkeypatch, train):
    with monkeypatch.context() as first_release:
        banded = replace(ARCHITECTURES["compact"], learner=BANDED.learner, reads_context=False)
        first_release.setitem(ARCHITECTURES, "compact", banded)
        monkeypatch.setattr("ifthen.training.banded.learner.EVENTS_PER_BATCH", 2)
        checkpoint = request.getfixturevalue("interrupted")
    resumed = train("--resume")
    assert resumed.code == 0 and "Epoch 1" not in resumed.stderr
    assert ifthen.load(checkpoint.with_suffix(""), threads=1).model.manifest.kind == "compact"


def test_a_damaged_or_newer_checkpoint_is_refused(interrupted, train):
    saved = interrupted.read_bytes()
    interrupted.write_bytes(saved.replace(b'format_version\\": 1', b'format_version\\": 9'))
    assert "newer ifthen" in train("--resume").stderr
    interrupted.write_bytes(saved[:1000])
    assert "is damaged" in train("--resume").stderr
    assert train("--force").code == 0


def test_only_force_replaces_a_model_and_nothing_replaces_other_files(train, tmp_path):
    train()
    assert "Pass --force" in train().stderr
    assert train("--force").code == 0
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/draft.txt").write_text("keep")
    assert train("--force", output="thesis").code == 2
    assert (tmp_path / "thesis/draft.txt").read_text() == "keep"


def test_an_output_that_cannot_be_written_is_refused_before_training(train, tmp_path):
    (tmp_path / "file").touch()
    finished = train(output="file/model")
    assert finished.code == 2
    assert "is not a writable folder" in finished.stderr
    assert "Epoch" not in finished.stderr


@pytest.mark.parametrize("writer", ["training.checkpoint", "models.gru.parts"])
def test_a_full_disk_is_explained(train, tmp_path, monkeypatch, writer):
    def full(*arguments, **options):
        raise SafetensorError("I/O error: No space left on device")

    monkeypatch.setattr(f"ifthen.{writer}.save_file", full)
    finished = train("--arch", "9enc9dec", "--epochs", 1)
    assert finished.code == 2
    assert f"Cannot write {tmp_path / 'model'}" in finished.stderr
    assert "No space left" in finished.stderr


@pytest.mark.parametrize(
    ("event", "warned"),
    [("Dana restarts the database", True), ("PersonX calls Dana", False), ("a database", False)],
)
def test_events_that_name_their_people_get_a_warning(cli, tmp_path, event, warned):
    mine = toy.write_triples(tmp_path / "mine.tsv", {event: {"Risk": ["lost data"]}})
    finished = cli("train", "--arch", "most-frequent", "--train", mine, "--output", tmp_path / "m")
    assert finished.code == 0
    assert ("warning" in finished.stderr) == warned
    assert ("'PersonX restarts the database'" in finished.stderr) == warned


def test_a_nan_loss_stops_the_run(train, tmp_path, monkeypatch):
    nan = torch.tensor(float("nan"), requires_grad=True)
    monkeypatch.setattr(CompactLearner, "loss", lambda self, batch: (nan * 1, 1.0))
    finished = train()
    assert finished.code == 2
    assert "the loss is nan" in finished.stderr
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--arch", "compcat"], "Closest match: 'compact'"),
        (["--device", "abacus"], "device 'abacus' cannot be used"),
        (["--train", "absent.tsv"], "absent.tsv"),
        (["--base", "./absent"], "no model folder"),
        (["--epochs", "nan"], "--epochs must be a number"),
        (["--hold-out", "nan"], "--hold-out must be a number"),
    ],
)
def test_a_wrong_call_names_its_cause(train, options, cause):
    finished = train(*options)
    assert finished.code == 2
    assert cause in finished.stderr


def test_training_leaves_the_callers_arithmetic_as_it_was(toy_model):
    assert sys.float_info.min / 2 > 0
