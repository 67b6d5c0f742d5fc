import pickle
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pandas as pd
import pytest

import ifthen
from ifthen import Failure, InputError, ModelError, Triple
from ifthen.training.baselines import build_baseline

TEXTS = ["Tom insulted Lisa.", "Lisa slapped Tom."]


def test_a_reasoner_pickles_as_a_reference(reasoner):
    pickled = pickle.dumps(reasoner)
    restored = pickle.loads(pickled)
    assert len(pickled) < 300 and pickled == pickle.dumps(restored)
    assert restored.infer(TEXTS[0]) == reasoner.infer(TEXTS[0])
    assert pickle.loads(pickled) is restored


def test_a_pickle_refuses_another_model_in_its_folder(small_world, tmp_path):
    folder = shutil.copytree(small_world.model.folder, tmp_path / "model")
    pickled = pickle.dumps(ifthen.load(folder))
    shutil.rmtree(folder)
    folder.mkdir()
    build_baseline("most-frequent", [Triple("PersonX won", "xReact", "glad")], folder, name="other")
    with pytest.raises(ModelError, match="and not small-world"):
        pickle.loads(pickled)


@pytest.mark.slow
def test_a_process_pool_returns_whole_results(small_world):
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        results = list(pool.map(partial(small_world.infer, k=1), TEXTS))
    assert results == [small_world.infer(text, k=1) for text in TEXTS]


DATASETS = """
import datasets, ifthen
reasoner = ifthen.load(threads=1)

def feelings(batch):
    open("calls", "a").write("x")
    inferences = reasoner.infer_many(batch["text"], relations="xReact", k=1)
    return {"feeling": [i.relations["xReact"].tails[0].text for i in inferences]}

texts = datasets.load_from_disk("texts")
print(list(texts.map(feelings, batched=True, num_proc=2)["feeling"]))
"""


@pytest.mark.slow
def test_datasets_maps_in_processes_and_caches(reasoner, tmp_path):
    import datasets

    datasets.Dataset.from_dict({"text": TEXTS}).save_to_disk(tmp_path / "texts")
    expected = [i.relations["xReact"].tails[0].text for i in reasoner.infer_many(TEXTS, k=1)]
    for _ in range(2):
        assert python(DATASETS, tmp_path) == f"{expected}\n"
    assert (tmp_path / "calls").read_text() == "xx"
    with pytest.raises(InputError, match="whole table"):
        reasoner.infer_many(datasets.load_from_disk(tmp_path / "texts"))


def python(program, folder):
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_bad_row_is_named_or_recorded(small_world):
    texts = pd.Series([TEXTS[0], None, TEXTS[1]])
    results = small_world.infer_many(texts)
    assert next(results).row == 1
    with pytest.raises(InputError, match="Row 2: The text must be a string"):
        next(results)
    first, failed, last = small_world.infer_many(texts, errors="record")
    assert isinstance(failed, Failure) and list(failed.to_dict()) == ["row", "text", "error"]
    assert (first.row, failed.row, last.row, last.text) == (1, 2, 3, TEXTS[1])


def test_a_data_frame_is_refused_with_the_remedy(small_world):
    for call in (small_world.infer_many, small_world.embed):
        with pytest.raises(InputError, match=r'one column of it, such as table\["text"\]'):
            call(pd.DataFrame({"text": TEXTS}))
        with pytest.raises(InputError, match="whole table"):
            call({"utterance": TEXTS})
    for call in (small_world.score_many, small_world.choose_many):
        with pytest.raises(InputError, match="not a tuple"):
            list(call([("Ana left.", "xReact", "sad")]))


def test_inferences_become_a_row_for_each_tail(small_world):
    results = small_world.infer_many([*TEXTS, ""], relations="xReact", k=1, errors="record")
    frame = ifthen.to_frame(results)
    assert frame[["row", "relation", "rank", "tail"]].dropna().to_numpy().tolist() == [
        [1, "xReact", 1, "smug"],
        [2, "xReact", 1, "guilty"],
    ]
    assert frame["error"].notna().tolist() == [False, False, True]


def test_every_result_becomes_a_frame(small_world):
    score = ifthen.to_frame(small_world.score(TEXTS[0], "oReact", "hurt"))
    assert score[["text", "tail"]].to_numpy().tolist() == [[TEXTS[0], "hurt"]]
    story = ifthen.to_frame(small_world.story(TEXTS[0], k=1)).set_index(["character", "kind"])
    assert story.loc[("Lisa", "feelings"), "tail"] == "hurt"
    chain = ifthen.to_frame(small_world.chain(TEXTS[0], relations="oWant,oEffect", k=1))
    assert chain[["origin", "text"]].to_numpy().tolist()[1] == ["Lisa slaps Tom", "Tom cries"]
    decision = small_world.choose(TEXTS[0], "How does Lisa feel?", ["smug", "hurt"])
    assert ifthen.to_frame([decision])["answer"].tolist() == ["hurt"]


SPACY = """
import spacy
from spacy.tokens import DocBin

nlp = spacy.blank("en")
nlp.add_pipe("sentencizer")
nlp.add_pipe("ifthen", config={"model": %r, "relations": ["xReact"], "context_sentences": 1})
nlp.to_disk("pipeline")
docs = spacy.load("pipeline").pipe(["Tom met Ana. She thanked him.", " "])
for doc in DocBin(store_user_data=True, docs=docs).get_docs(nlp.vocab):
    print([s._.ifthen and (s._.ifthen["people"], *s._.ifthen["relations"]) for s in doc.sents])
"""


@pytest.mark.slow
def test_spacy_finds_the_component_by_its_entry_point(toy_model, tmp_path):
    # The entry point as this checkout declares it, however long ago ifthen was installed.
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    target = project["entry-points"]["spacy_factories"]["ifthen"]
    (installed := tmp_path / "ifthen-0.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: ifthen\nVersion: 0\n")
    (installed / "entry_points.txt").write_text(f"[spacy_factories]\nifthen = {target}\n")
    story, blank = python(SPACY % str(toy_model), tmp_path).splitlines()
    first, second = eval(story)
    assert first == ({"PersonX": "Tom", "PersonY": "Ana"}, "xReact")
    assert second[0]["PersonX"] in ("Ana", "She") and blank == "[None]"
