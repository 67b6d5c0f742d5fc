import io
import subprocess
import sys

import numpy as np
import pytest

import ifthen
from ifthen import InputError, ModelError, Run

TEXTS = ["Alex thanked Taylor.", "I lost my keys.", "Sara was fired by John."]


def close(one, other):
    return one.shape == other.shape and np.allclose(one, other, atol=1e-3)


def test_texts_and_relations_keep_the_order_asked(compact):
    vectors = compact.embed(TEXTS, relations=["xIntent", "xReact"])
    assert vectors.dtype == np.float32 and vectors.shape[:2] == (3, 2)
    assert close(compact.embed(iter(TEXTS[::-1]), relations="xReact,xIntent"), vectors[::-1, ::-1])
    assert not close(vectors[0], vectors[1]) and not close(vectors[:, 0], vectors[:, 1])
    assert compact.embed([], relations="xIntent").shape == (0, 1, vectors.shape[2])


def test_a_view_changes_the_vectors(compact):
    plain = compact.embed(TEXTS[2:])
    assert close(compact.embed(TEXTS[2:], about="Sara"), plain)
    assert not close(compact.embed(TEXTS[2:], about="John"), plain)
    assert not close(compact.embed(TEXTS[2:], context="Sara won the race."), plain)


def test_a_bad_row_is_named_or_keeps_its_place(compact, caplog):
    with pytest.raises(InputError, match="Row 2: The text is empty"):
        compact.embed([TEXTS[0], " "])
    vectors = compact.embed([" ", TEXTS[0]], errors="record")
    assert np.isnan(vectors[0]).all() and close(vectors[1:], compact.embed(TEXTS[:1]))
    assert "Row 1 is left as NaN" in caplog.text


def test_a_model_without_vectors_says_so(small_world):
    with pytest.raises(ModelError, match="has no vectors"):
        small_world.embed(TEXTS)


def test_a_file_becomes_one_array(cli, compact, toy_model, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.npy"
    source.write_text(f"text,who\n{TEXTS[0]},\n,Al\n{TEXTS[2]},John\n{TEXTS[1]},Zed\n")
    options = ["--input", source, "--model", toy_model, "--about-column", "who", "-r", "xIntent"]
    finished = cli("embed", *options, "--output", output)
    assert finished.code == 3 and "Row 2 is left" in finished.stderr and "Row 4" in finished.stderr
    vectors = np.load(output)
    assert vectors.dtype == np.float32 and np.isnan(vectors[1::2]).all()
    assert close(vectors[::2], compact.embed(TEXTS[::2], relations="xIntent", about=[None, "John"]))
    assert "End" in cli("embed", *options, "--output", tmp_path / "out.csv").stderr
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_the_array_can_be_piped(compact, toy_model):
    command = [sys.executable, "-m", "ifthen", "embed", "--model", toy_model]
    piped = subprocess.run(
        [*command, "--input", "-", "--output", "-"],
        input="\n".join(TEXTS).encode(),
        capture_output=True,
        check=True,
    )
    assert close(np.load(io.BytesIO(piped.stdout)), compact.embed(TEXTS))


def test_an_interrupted_run_leaves_no_array_and_resumes(compact, tmp_path, monkeypatch):
    source, output = tmp_path / "in.txt", tmp_path / "out.npy"
    texts = [f"Alex baked {number} cakes." for number in range(100)]
    source.write_text("\n".join(texts))

    def interrupt(done, total):
        if done == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ifthen.embed_file(compact, source, output, run=Run(report=interrupt))
    assert not output.exists()
    with pytest.raises(InputError, match="relations"):
        ifthen.embed_file(compact, source, output, relations="xIntent", run=Run(resume=True))

    expected, asked, embed = compact.embed(texts), [], compact.model.embed_relations
    monkeypatch.setattr(
        compact.model, "embed_relations", lambda e, r: asked.extend(e) or embed(e, r)
    )
    assert ifthen.embed_file(compact, source, output, run=Run(resume=True)).rows == 100
    assert close(np.load(output), expected) and len(asked) < 50


@pytest.mark.parametrize(("gap", "warns"), [("", False), ('""\n', True)])
def test_a_skipped_row_is_pointed_out(compact, tmp_path, caplog, gap, warns):
    (tmp_path / "in.csv").write_text(f'text\n"Ana left,\nand ran."\n{gap}Tom won.\n')
    assert ifthen.embed_file(compact, tmp_path / "in.csv", tmp_path / "out.npy").rows == 2
    assert ("line 4: an empty row is skipped" in caplog.text) == warns
