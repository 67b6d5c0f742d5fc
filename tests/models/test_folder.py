import json
import shutil

import pytest


@pytest.fixture
def folder(toy_model, tmp_path):
    return shutil.copytree(toy_model, tmp_path / "copy")


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "ifthen.json").read_text())
    (folder / "ifthen.json").write_text(json.dumps(manifest | changes))


def flip_a_weight(folder):
    content = bytearray((folder / "weights-1.safetensors").read_bytes())
    content[-100] ^= 1
    (folder / "weights-1.safetensors").write_bytes(content)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (flip_a_weight, "weights-1.safetensors does not match its checksum"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer.json is missing"),
        (lambda folder: (folder / "ifthen.json").unlink(), "no ifthen.json"),
        (lambda folder: (folder / "ifthen.json").write_text('{"form'), "cannot be read"),
        (lambda folder: (folder / "ifthen.json").write_text("[]"), "cannot be read"),
        (lambda folder: edit_manifest(folder, format_version=2), "Upgrade ifthen"),
        (lambda folder: edit_manifest(folder, kind="quantum"), "Upgrade ifthen"),
        (lambda folder: edit_manifest(folder, config={}), "is damaged"),
        (lambda folder: edit_manifest(folder, relations=["xWant"]), "is damaged"),
        (shutil.rmtree, "no model folder"),
    ],
)
def test_a_damaged_or_newer_folder_is_one_clear_line(cli, folder, damage, cause):
    damage(folder)
    finished = cli("infer", "Ada bakes bread.", "--model", folder)
    assert (finished.code, finished.stdout) == (2, "")
    assert cause in finished.stderr
    assert finished.stderr.count("\n") == 1


def test_a_folder_of_links_loads_as_the_hub_cache_makes_them(cli, toy_model, tmp_path):
    for path in toy_model.iterdir():
        (tmp_path / path.name).symlink_to(path)
    assert cli("infer", "Ada bakes bread.", "--model", tmp_path).code == 0
