"""Training deletes nothing but the model that it replaces."""

import json
from contextlib import nullcontext

import pytest

import ifthen
from ifthen.errors import InputError, StorageError
from ifthen.training.output import replacing_model


@pytest.fixture
def model(tmp_path):
    return tmp_path / "model"


@pytest.fixture
def train(toy_triples, model):
    def call(arch="most-frequent", **options):
        return ifthen.train(toy_triples, model, arch=arch, threads=1, **options)

    return call


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


def test_force_replaces_the_model_and_keeps_all_else(train, model, tmp_path):
    fresh = names(train())
    train("9enc9dec", epochs=1, force=True)
    (model / "runs").mkdir()
    (model / "runs/notes.txt").write_text("mine")
    (model / "link").symlink_to("nowhere")
    train(force=True)
    assert names(model) == {*fresh, "runs", "runs/notes.txt", "link"}
    assert (model / "runs/notes.txt").read_text() == "mine"
    assert list(tmp_path.iterdir()) == [model]


def test_an_edited_model_card_is_kept_under_another_name(train, model, caplog):
    (train() / "README.md").write_text("mine")
    train(force=True)
    assert (model / "old-README.md").read_text() == "mine"
    assert "old-README.md" in caplog.text


def test_a_manifest_cannot_claim_files_outside_its_folder(train, model, tmp_path):
    (train() / "ifthen.json").write_text(json.dumps({"files": {"../notes.txt": ""}}))
    (tmp_path / "notes.txt").write_text("mine")
    train(force=True)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_during_a_run_files_may_arrive_and_a_second_writer_may_not(train, model, toy_triples):
    def meanwhile(done, total):
        model.mkdir(exist_ok=True)
        (model / "notes.txt").write_text("mine")
        for second in (lambda: train(force=True), lambda: ifthen.calibrate(model, toy_triples)):
            with pytest.raises(StorageError, match="Another run is writing"):
                second()

    train("9enc9dec", epochs=1, progress=lambda stage: nullcontext(meanwhile))
    assert (model / "notes.txt").read_text() == "mine"
    assert ifthen.load(model).model.manifest.kind == "gru"


def test_a_users_file_is_not_taken_for_a_checkpoint(train, tmp_path):
    (tmp_path / "model.checkpoint").write_text("mine")
    with pytest.raises(InputError, match="in the way"):
        train("9enc9dec", force=True)
    assert (tmp_path / "model.checkpoint").read_text() == "mine"


def test_a_failed_run_leaves_the_old_model(train, model, tmp_path):
    before = names(train().parent)
    with pytest.raises(KeyboardInterrupt), replacing_model(model) as draft:
        (draft / "broken").touch()
        raise KeyboardInterrupt
    assert names(tmp_path) == before
