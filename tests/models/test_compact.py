import math
import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, MPNetConfig, MPNetModel

from ifthen import Beam, Greedy, Sample, Triple
from ifthen.models.compact.config import Mark
from ifthen.models.compact.packing import pack_tails, pack_texts
from ifthen.models.compact.pieces import PieceTokenizer
from ifthen.models.compact.vocabulary import BARE, NOTHING, SPECIAL_WORDS, Vocabulary
from ifthen.models.compact.weights import ZERO_POINT, quantize, read_weights, write_weights
from ifthen.models.decoding import FrugalBeam
from ifthen.models.loading import BUNDLED_FOLDER, load_model, open_model
from ifthen.models.threads import usable_cores
from ifthen.training.compact.adapting import load_parts
from ifthen.training.compact.lessons import Lesson
from ifthen.training.compact.start import new_parts
from tests import toy

CPU = torch.device("cpu")
READINGS = [
    "PersonX repelled PersonY's attack",
    "PersonX sneezes",
    "PersonX carefully tunes the old piano before the concert",
    "The river had been rising all week\nPersonX: PersonX carried the old piano upstairs at last",
    "PersonX paints the old fence",
]


@pytest.fixture(scope="module")
def model(reasoner):
    return reasoner.model


@pytest.fixture(scope="module")
def parts():
    return load_parts(open_model(None))


@torch.no_grad()
def plain_scores(parts, reading, relation_index, relation, tails):
    """Return log-probabilities and the critic's log-odds from torch, with no cache or rounding."""
    network, tokenizer, vocabulary = parts
    asked = [tokenizer.tail(relation, tail) for tail in tails]
    encoded, critic = network(pack_texts([tokenizer.reading(reading)], [asked], CPU))
    packed = pack_tails([[(relation_index, vocabulary.encode(relation, t)) for t in tails]], CPU)
    states, queries = (x[packed.step_nodes] for x in network.decoder(packed, encoded))
    words = network.decoder.next_words(states, queries, 0 * packed.step_nodes, encoded)
    words = words[torch.arange(len(words)), packed.step_words]
    odds = network.decoder.ending(states, queries, packed.step_words)
    stop = torch.sigmoid(odds).log() @ torch.tensor([1, *network.config.strictness])
    go_on = torch.sigmoid(-odds[:, 0]).log()
    routes = packed.routes.split(packed.lengths.tolist())
    totals = [words[r].sum() + go_on[r[:-1]].sum() + stop[r[-1]] for r in routes]
    return list(map(float, totals)), critic.tolist()


def generate(model, readings, relations=("xIntent", "oReact"), k=6, decoding=None):
    return model.generate(readings, relations, k=k, decoding=decoding or Beam(), allow_none=False)


@pytest.mark.parametrize("relation", ["xIntent", "xAttr", "isAfter"])
def test_the_graphs_compute_what_plain_torch_does(model, parts, relation):
    reading, index = READINGS[3], model.manifest.relations.index(relation)
    tails, log_probs = zip(
        *generate(model, [reading], [relation])[0][relation].candidates, strict=True
    )
    expected, critic = plain_scores(parts, reading, index, relation, tails)
    # The graphs round activations to 8 bits.
    assert log_probs == pytest.approx(expected, abs=0.5)
    assert model.criticize([Triple(reading, relation, t) for t in tails]) == pytest.approx(
        critic, abs=0.5
    )


@pytest.mark.parametrize(
    "decoding", [Beam(), FrugalBeam(5), Greedy(), Sample(top_k=8), Sample(top_p=0.8, seed=3)]
)
def test_results_do_not_depend_on_the_batch_and_agree_with_scoring(model, decoding):
    for reading, together in zip(
        READINGS, generate(model, READINGS, decoding=decoding), strict=True
    ):
        alone = generate(model, [reading], ["xIntent"], decoding=decoding)[0]["xIntent"]
        templates, log_probs = zip(*alone.candidates, strict=True)
        assert together["xIntent"].candidates == [
            (template, pytest.approx(log_prob, abs=1e-3)) for template, log_prob in alone.candidates
        ]
        scores = model.score([Triple(reading, "xIntent", template) for template in templates])
        assert scores == pytest.approx(log_probs, abs=1e-3)


def test_neither_neighbours_nor_threads_change_the_critic_or_the_vectors(model):
    triples = [Triple(reading, "xWant", "to take a nap") for reading in READINGS]
    other = load_model(threads=2)
    alone = [other.criticize([triple])[0] for triple in triples]
    assert model.criticize(triples) == pytest.approx(alone, abs=1e-3)
    vectors = [other.embed_relations([reading], ["xReact"])[0] for reading in READINGS]
    assert model.embed_relations(READINGS, ["xNeed", "xReact"])[:, 1:] == pytest.approx(
        np.array(vectors), abs=1e-3
    )


def test_a_beam_finds_the_best_of_all_one_word_tails(model, parts):
    words = parts.vocabulary.words[len(SPECIAL_WORDS) :]
    words = [word for word in words if word.isalpha() and word.islower()][:3_000]
    scores = model.score([Triple(READINGS[1], "xReact", word) for word in words])
    best = [word for _, word in sorted(zip(scores, words, strict=True), reverse=True)[:3]]
    found = generate(model, READINGS[1:2], ["xReact"], k=20)[0]["xReact"].candidates
    assert [template for template, _ in found if " " not in template][:3] == best


def test_a_frugal_beam_finds_most_of_what_a_wide_one_finds(model):
    wide, frugal = (
        {
            (reading, relation, template)
            for reading, of in zip(
                READINGS, generate(model, READINGS, k=10, decoding=how), strict=True
            )
            for relation in of
            for template, _ in of[relation].candidates
        }
        for how in (Beam(60), FrugalBeam(10))
    )
    assert len(wide & frugal) >= 0.8 * len(wide)


def test_a_seed_repeats_its_samples(model):
    one, again, other = (generate(model, READINGS[:1], decoding=Sample(seed=s)) for s in (1, 1, 2))
    assert one == again != other


def test_none_has_the_probability_that_is_reported(model):
    answer = model.generate(READINGS[1:2], ["oWant"], k=3, decoding=Beam())[0]["oWant"]
    assert math.exp(dict(answer.candidates)["none"]) == pytest.approx(answer.none_prob, abs=0.01)


def test_unknown_words_cost_more_the_longer_they_are(model):
    tails = ["to rest", "to qzx", "to qzxvvkjw", "TO REST."]
    known, short, long, shouted = model.score([Triple(READINGS[1], "xWant", t) for t in tails])
    assert known > short > long
    assert shouted == pytest.approx(known, abs=1e-3)


def test_events_are_embedded_by_meaning(model):
    events = ["PersonX fixed PersonY's bike", "PersonX repairs PersonY's bicycle", READINGS[1]]
    fixed, repairs, sneezes = model.embed(events)
    assert np.linalg.norm(fixed) == pytest.approx(1)
    assert fixed @ repairs > fixed @ sneezes + 0.1


def test_the_encoder_never_sees_a_gender(parts):
    his, hers = (
        "The man PersonX hugged his wife PersonY",
        "The woman PersonX hugged her husband PersonY",
    )
    assert parts.tokenizer.reading(his) == parts.tokenizer.reading(hers)


def test_a_full_window_loses_the_oldest_context_before_any_text():
    tokenizer = PieceTokenizer(BUNDLED_FOLDER / "tokenizer.json", window=20)
    text = "PersonX ran home"
    reading = f"one two three four five six seven\neight nine ten eleven\n{text}"
    ids, marks = tokenizer.reading(reading)
    assert ids[-4:] == tokenizer.reading(text).ids[1:] and len(ids) == 15
    assert marks[-5:] == [Mark.CONTEXT, Mark.PERSON_X, Mark.TEXT, Mark.TEXT, Mark.TEXT]
    assert tokenizer.overflow(reading) == "one two three"
    assert tokenizer.overflow("so " * 13 + "very long") == "very long"
    assert tokenizer.overflow(text) == ""


@pytest.mark.parametrize(
    ("relation", "tail", "ids"),
    [
        ("xWant", "to go home", [5, 6]),
        ("xWant", "home", [BARE, 6]),
        ("xWant", "none", [NOTHING]),
        ("xEffect", "to go", [4, 5]),
    ],
)
def test_an_infinitive_costs_no_word(relation, tail, ids):
    vocabulary = Vocabulary([*SPECIAL_WORDS, "to", "go", "home"], ["xWant"])
    assert vocabulary.encode(relation, tail) == ids
    assert vocabulary.decode(relation, [*ids, 0]) == tail


@given(st.integers(1, 9), st.integers(1, 9), st.sampled_from([6, 7, 8]), st.integers(0, 99))
def test_weights_come_back_within_half_a_step(tmp_path_factory, rows, columns, bits, seed):
    matrix = np.random.default_rng(seed).normal(size=(rows, columns)).astype("f4")
    integers, scales = quantize(matrix, bits)
    folder = tmp_path_factory.mktemp("weights")
    write_weights({"w": integers}, folder)
    read = read_weights(folder, {path.name: "" for path in folder.iterdir()})["w"]
    error = (read.astype("f4") - ZERO_POINT) - matrix / scales[:, None]
    assert np.abs(error).max() <= 2 ** (7 - bits) + 1e-3


def test_the_bundled_model_has_no_large_file():
    sizes = [path.stat().st_size for path in BUNDLED_FOLDER.iterdir()]
    assert max(sizes) <= 50e6


@pytest.mark.parametrize("kind", ["bert", "mpnet"])
@torch.no_grad()
def test_the_encoder_is_the_one_that_it_was_loaded_from(kind, tmp_path):
    folder = toy.write_bert(tmp_path)
    if kind == "mpnet":
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
        config = MPNetConfig(vocab_size=200, initializer_range=0.2, intermediate_size=64, **sizes)
        MPNetModel(config).save_pretrained(folder)
    lessons = [Lesson("PersonX runs", {("xReact", "tired"): 1})]
    network, tokenizer, _ = new_parts(str(folder), lessons, ["xReact"], bool, bits=8)
    texts = [tokenizer.reading(text) for text in ("PersonX bakes fresh bread " * 5, "PersonX runs")]
    theirs = AutoModel.from_pretrained(folder)
    expected = torch.cat([theirs(torch.tensor([text.ids]))[0][0] for text in texts])
    assert torch.allclose(network.encoder(pack_texts(texts, [[], []], CPU)), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("files", "most"),
    [
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "max 100000\n"}, 64),
        ({"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_a_container_quota_limits_the_cores(files, most, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert usable_cores(tmp_path) == most


@pytest.mark.slow
def test_a_forked_child_answers_and_exits():
    program = """
import os, sys, ifthen
reasoner = ifthen.load(threads=2)
expected = reasoner.infer("Ada baked bread.")
if not os.fork():
    sys.exit(reasoner.infer("Ada baked bread.") != expected)
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=120).returncode == 0


def test_context_is_cut_long_before_the_window_is_full():
    tokenizer = PieceTokenizer(BUNDLED_FOLDER / "tokenizer.json", window=512)
    reading = "old " * 3 + "new " * 127 + "\nPersonX ran home"
    assert tokenizer.reading(reading).marks.count(Mark.CONTEXT) == 128
    assert tokenizer.overflow(reading).split() == ["old"] * 3
