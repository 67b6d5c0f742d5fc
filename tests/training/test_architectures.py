"""What every kind of trained model must do, and what is particular to the GRUs and seq2seq."""

import json
import math
import shutil
from collections import Counter

import pytest
import torch

import ifthen
from ifthen import Triple
from ifthen.datasets.answers import Answers
from ifthen.errors import UnknownRelationError
from ifthen.knowledge import RELATIONS_BY_NAME
from ifthen.models.calibration import FEATURES, Calibration, write_calibration
from ifthen.models.decoding import Beam, Greedy, Sample
from ifthen.models.features.joined import Features
from ifthen.models.folder import event_digest, read_training_events
from ifthen.models.gru.config import encoder_names
from ifthen.models.loading import load_model
from ifthen.training import loop, run
from ifthen.training.data import hold_out_events
from ifthen.training.gru.frozen import frozen_features
from ifthen.training.gru.instances import make_instances
from ifthen.training.observer import Observer
from ifthen.training.request import Request
from tests import toy

EVENTS = list(toy.GRAPH)
JARGON = {
    "PersonX deploys the service": {"Tool": ["kubectl"], "XREACT": ["sleepless"]},
    "PersonX bakes bread": {"tool": ["a banneton"]},
}


def trained(output, train, *, observer=None, **options):
    run.train(Request(train=(train,), output=output, threads=1, **options), observer or Observer())
    return output


def best(model, event, relation):
    (answer,) = model.generate([event], [relation], k=1, decoding=Beam(4))
    return answer[relation].candidates[0].template


@pytest.fixture(scope="module")
def bart(tmp_path_factory):
    return toy.write_bart(tmp_path_factory.mktemp("comet"))


@pytest.fixture(scope="module")
def gru(toy_triples, tmp_path_factory):
    output = tmp_path_factory.mktemp("gru") / "gru"
    return trained(output, toy_triples, arch="event2involuntary", epochs=25, batch_size=4)


@pytest.fixture(scope="module")
def seq2seq(toy_triples, bart, tmp_path_factory):
    output = tmp_path_factory.mktemp("seq2seq") / "seq2seq"
    options = {"base": str(bart), "epochs": 120, "learning_rate": 0.01}
    return trained(output, toy_triples, arch="seq2seq", **options)


@pytest.fixture(scope="module", params=["gru", "seq2seq"])
def model(request):
    return load_model(request.getfixturevalue(request.param), threads=1)


def test_a_model_learns_its_graph_and_when_a_relation_applies(model):
    runner, rescuer = ifthen.Reasoner(model).infer_many(EVENTS[2:], k=1)
    assert runner.relations["xIntent"].tails[0].text == "to test themselves"
    assert rescuer.relations["xIntent"].tails[0].text == "to save a life"
    assert runner.relations["oReact"].applies < 0.3 < 0.7 < rescuer.relations["oReact"].applies


@pytest.mark.parametrize("decoding", [Beam(), Greedy(), Sample(top_k=2, seed=1)])
def test_decoding_agrees_with_scoring_whatever_the_batch(model, decoding):
    together = model.generate(EVENTS, ["xIntent", "xReact"], k=2, decoding=decoding)
    for event, answers in zip(EVENTS, together, strict=True):
        (alone,) = model.generate([event], ["xReact"], k=2, decoding=decoding)
        found = dict(answers["xReact"].candidates)
        assert dict(alone["xReact"].candidates) == pytest.approx(found, abs=1e-3)
        tail, log_prob = answers["xIntent"].candidates[0]
        scores = model.score([Triple(event, "xIntent", tail), Triple(event, "xReact", "a b c d e")])
        assert scores[0] == pytest.approx(log_prob, abs=1e-3)


def test_a_long_event_is_cut_and_says_where(model):
    event = "PersonX bakes " + "bread " * 200 + "again"
    assert model.overflow(event).endswith("bread again")
    assert model.overflow(EVENTS[0]) == ""
    assert math.isfinite(model.score([Triple(event, "xReact", "proud")])[0])


def test_a_relation_that_the_model_lacks_lists_those_it_has(model):
    with pytest.raises(UnknownRelationError, match="xIntent, xReact, oReact"):
        model.generate(EVENTS, ["xWant"], k=1, decoding=Beam())


@pytest.mark.parametrize(
    ("origin", "options"),
    [
        ("toy_model", {"epochs": 30, "learning_rate": 0.001}),
        ("gru", {"epochs": 25}),
        ("seq2seq", {"epochs": 120, "learning_rate": 0.005}),
    ],
)
def test_adapting_adds_relations_and_words(origin, options, request, tmp_path):
    folder = request.getfixturevalue(origin)
    mine = toy.write_triples(tmp_path / "mine.tsv", JARGON)
    adapted = load_model(trained(tmp_path / "new", mine, origin=str(folder), **options), threads=1)
    assert adapted.manifest.relations == ("xIntent", "xReact", "oReact", "Tool")
    assert best(adapted, "PersonX deploys the service", "Tool") == "kubectl"
    assert best(adapted, "PersonX bakes bread", "Tool") == "a banneton"
    assert read_training_events(tmp_path / "new") == set(map(event_digest, [*EVENTS, *JARGON]))
    if origin != "seq2seq":  # which has nothing to keep an untaught relation alive
        before = best(load_model(folder), "PersonX bakes bread", "xIntent")
        assert best(adapted, "PersonX bakes bread", "xIntent") == before


def test_new_relations_differ_from_the_start(toy_model, tmp_path):
    event, relations = "PersonX bakes bread", ["Tool", "Risk"]
    mine = toy.write_triples(tmp_path / "mine.tsv", {event: {n: ["heat"] for n in relations}})
    adapted = load_model(trained(tmp_path / "new", mine, origin=str(toy_model), epochs=1))
    tool, risk = adapted.score([Triple(event, name, "to save a life") for name in relations])
    assert tool != pytest.approx(risk, abs=0.01)


def test_an_adapted_baseline_remembers_both_graphs(toy_triples, tmp_path):
    old = trained(tmp_path / "old", toy_triples, arch="nearest-neighbor")
    mine = toy.write_triples(tmp_path / "mine.tsv", JARGON)
    adapted = load_model(trained(tmp_path / "new", mine, origin=str(old)))
    assert best(adapted, "PersonX deploys the service", "Tool") == "kubectl"
    assert best(adapted, "PersonX runs a marathon", "xReact") == "tired"


def test_adapting_drops_the_calibration_and_says_so(cli, toy_triples, tmp_path):
    old, new = trained(tmp_path / "old", toy_triples, arch="nearest-neighbor"), tmp_path / "new"
    manifest = load_model(old).manifest
    weights, biases = dict.fromkeys(FEATURES, 1.0), dict.fromkeys(manifest.relations, 0.0)
    fitted = Calibration(weights=weights, biases=biases, applies_lines={}, report={})
    write_calibration(old, manifest, fitted)
    finished = cli("train", "--from", old, "--train", toy_triples, "--output", new)
    assert "run `ifthen calibrate`" in finished.stderr
    assert ifthen.load(new).score(EVENTS[0], "xReact", "proud").plausibility is None


@pytest.mark.parametrize("origin", ["toy_model", "gru", "seq2seq"])
def test_a_resumed_run_ends_the_same(origin, request, tmp_path, monkeypatch):
    mine = toy.write_triples(tmp_path / "mine.tsv", JARGON)
    options = {"origin": str(request.getfixturevalue(origin)), "dev": mine, "epochs": 2}
    unbroken = load_model(trained(tmp_path / "unbroken", mine, batch_size=1, **options))

    def stop(done, total):
        if done == total:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "broken", mine, batch_size=1, observer=Observer(on_step=stop), **options)
    resumed = load_model(trained(tmp_path / "broken", mine, batch_size=1, resume=True, **options))
    assert resumed.manifest.files == unbroken.manifest.files


@pytest.mark.parametrize("origin", ["toy_model", "gru", "seq2seq"])
def test_mixed_precision_gives_nearly_the_same_loss(origin, request, toy_triples, tmp_path):
    options = {"origin": str(request.getfixturevalue(origin)), "epochs": 1}
    losses = []
    for precision in "fp32", "bf16":
        observer = Observer(on_epoch=lambda result: losses.append(result.train_loss))
        trained(
            tmp_path / precision, toy_triples, precision=precision, observer=observer, **options
        )
    assert losses[0] != losses[1] == pytest.approx(losses[0], abs=0.05)


def test_early_stopping_keeps_the_best_epoch(cli, toy_triples, tmp_path):
    swapped = dict(zip(EVENTS, reversed(toy.GRAPH.values()), strict=True))
    dev, output = toy.write_triples(tmp_path / "dev.tsv", swapped), tmp_path / "model"
    files = ["--train", toy_triples, "--dev", dev, "--output", output]
    finished = cli("train", "--arch", "9enc9dec", "--epochs", 40, "--patience", 1, *files)
    assert finished.code == 0, finished.stderr
    training = json.loads((output / "ifthen.json").read_text())["training"]
    losses = [epoch["dev_loss"] for epoch in training["history"]]
    assert len(losses) - 1 == training["kept_epoch"] == losses.index(min(losses)) + 1
    assert f"Kept the weights of epoch {len(losses) - 1}" in finished.stderr


def test_held_out_events_share_no_first_two_content_words_with_the_rest():
    events = [f"PersonX eats dish{n}{when}" for n in range(30) for when in ("", " at noon")]
    held = hold_out_events(events, 0.1, seed=0)
    assert list(Counter(event.split()[2] for event in held).values()) == [2, 2, 2]


@pytest.mark.parametrize(
    ("system", "decoders"),
    [
        ("9enc9dec", [1] * 9),
        ("event2involuntary", [4, 5]),
        ("event2personxy", [6, 3]),
        ("event2prepost", [2, 6]),
    ],
)
def test_encoders_are_shared_as_in_the_paper(system, decoders):
    encoders = encoder_names(system, [*RELATIONS_BY_NAME, "Tool"])
    assert list(Counter(encoders.values()).values()) == [*decoders, 1]
    assert ("xAttr" in encoders) == (system != "event2prepost")


def test_an_instance_is_a_worker_where_the_data_keeps_workers():
    def instances(grouped):
        rows = [Answers(event="e", tails=[("xReact", t, 1)], grouped=grouped) for t in "ab"]
        return [len(instance.tails) for instance in make_instances([rows], ["xReact"])]

    assert instances(grouped=True) == [1, 1]
    assert instances(grouped=False) == [2]


def test_a_gru_model_needs_none_of_the_files_that_it_was_built_from(cli, toy_triples, tmp_path):
    elmo, output = toy.write_elmo(tmp_path / "elmo"), tmp_path / "model"
    (elmo / "glove.txt").write_text("bread 1 0\nriver 0 1\n")
    options = ["--vectors", elmo / "glove.txt", "--base", elmo, "--epochs", 1, "--output", output]
    assert cli("train", "--arch", "event2personxy", "--train", toy_triples, *options).code == 0
    shutil.rmtree(elmo)
    assert load_model(output).manifest.config["feature_width"] == 2 + 8
    scored = json.loads(cli("evaluate", "--gold", toy_triples, "--model", output, "--json").stdout)
    assert scored["leaked_events"] == 4


def test_frozen_features_are_computed_once(toy_bert):
    features, passes = Features.read(None, str(toy_bert), ()), []
    rows = [
        frozen_features(features, [words], lambda done, total: passes.append(done))
        for words in (["x", "bakes"], ["x", "bakes"], ["x", "runs"])
    ]
    assert len(passes) == 2
    assert torch.equal(rows[0], rows[1])
    assert not torch.equal(rows[0], rows[2])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "either --arch"),
        (["--arch", "compact", "--from", "ifthen-compact"], "either --arch"),
        (["--arch", "most-frequent", "--vectors", "glove.txt"], "no use for --vectors"),
        (["--arch", "9enc9dec", "--vectors", "absent.txt"], "absent.txt"),
        (["--arch", "9enc9dec", "--prompt", "{event} {relation}"], "no use for --prompt"),
        (["--from", "./absent"], "no model folder"),
    ],
)
def test_a_wrong_choice_is_refused_before_training(cli, toy_triples, tmp_path, options, cause):
    finished = cli("train", "--train", toy_triples, "--output", tmp_path / "model", *options)
    assert finished.code == 2
    assert cause in finished.stderr
