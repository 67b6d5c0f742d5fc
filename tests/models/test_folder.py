import json
import shutil

import onnx
import pytest

from ifthen.models.folder import checksum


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


def test_a_graph_that_the_runtime_refuses_is_not_called_damaged(cli, folder):
    graph = onnx.load(folder / "encoder.onnx", load_external_data=False)
    graph.ir_version = 999  # as an old runtime sees a new graph
    (folder / "encoder.onnx").write_bytes(graph.SerializeToString())
    files = json.loads((folder / "ifthen.json").read_text())["files"]
    edit_manifest(folder, files=files | {"encoder.onnx": checksum(folder / "encoder.onnx")})
    finished = cli("infer", "Ada bakes bread.", "--model", folder)
    assert finished.code == 2
    assert "pip install -U onnxruntime" in finished.stderr and "damaged" not in finished.stderr


def test_a_folder_of_links_loads_as_the_hub_cache_makes_them(cli, toy_model, tmp_path):
    for path in toy_model.iterdir():
        (tmp_path / path.name).symlink_to(path)
    assert cli("infer", "Ada bakes bread.", "--model", tmp_path).code == 0
