"""Other people's COMETs: tiny random networks, in folders laid out as theirs are."""

import json
import pickle
import re
import shutil

import pytest
import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import (
    AutoTokenizer,
    BartConfig,
    BartForConditionalGeneration,
    GPT2Config,
    GPT2LMHeadModel,
)

import ifthen
from ifthen import Beam, InputError, ModelError, Triple
from ifthen.models.loading import load_model
from ifthen.models.seq2seq.config import COMET_RELATIONS
from tests import toy

EVENT, TAIL = "PersonX bakes bread", "to feel strong"
TAGS = ["<head>", "</head>", "<relation>", "</relation>"]
ADDED = {
    "bart": [*COMET_RELATIONS, "[GEN]"],
    "bart_aaai": [*COMET_RELATIONS],
    "gpt2": ["[EOS]", *COMET_RELATIONS, "[GEN]", "[PAD]"],
    "distil": [*TAGS, *COMET_RELATIONS, "[GEN]"],
    "gpt2_untrained": [],
}
# What each network read in training. Every item is tokenised by itself, so none can add a space.
READ = {
    "bart": ["<s>", f" {EVENT}", "xIntent", "[GEN]", "</s>"],
    "bart_aaai": ["<s>", f" {EVENT}", "xIntent", "</s>"],
    "gpt2": [EVENT, "xIntent", "[GEN]"],
    "distil": ["<head>", EVENT, "</head>", "<relation>", "xIntent", "</relation>", "[GEN]"],
}
WRITTEN = {
    "bart": [f" {TAIL}", "</s>"],
    "bart_aaai": [f" {TAIL}", "</s>"],
    "gpt2": [TAIL, "[EOS]"],
    "distil": [TAIL, "<|endoftext|>"],
}


def write_checkpoint(folder, kind):
    """The files of transformers 3: a vocabulary, merges, added tokens and pickled weights."""
    is_bart = kind.startswith("bart")
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"] if is_bart else ["<|endoftext|>"]
    pieces = ByteLevelBPETokenizer()
    text = re.sub(r"\W+", " ", str(toy.GRAPH))
    pieces.train_from_iterator([text], 450, 1, show_progress=False, special_tokens=special)
    pieces.save_model(str(folder))
    added = {token: pieces.get_vocab_size() + n for n, token in enumerate(ADDED[kind])}
    (folder / "added_tokens.json").write_text(json.dumps(added))
    if kind == "gpt2":
        roles = {"eos_token": "[EOS]", "pad_token": "[PAD]"}
        roles["additional_special_tokens"] = ADDED[kind][1:-1]
        (folder / "special_tokens_map.json").write_text(json.dumps(roles))
    torch.manual_seed(0)
    size = pieces.get_vocab_size() + len(added)
    if is_bart:
        sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
        both = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
        config = BartConfig(vocab_size=size, d_model=32, init_std=0.3, **both)
        network = BartForConditionalGeneration(config)
    else:
        sizes = {"n_embd": 32, "n_layer": 1, "n_head": 2, "n_positions": 64}
        config = GPT2Config(vocab_size=size, initializer_range=0.3, **sizes)
        network = GPT2LMHeadModel(config)
    config.save_pretrained(folder)
    torch.save(network.state_dict(), folder / "pytorch_model.bin")
    return folder, network.eval()


@pytest.fixture(scope="module")
def comets(tmp_path_factory):
    return {kind: write_checkpoint(tmp_path_factory.mktemp(kind), kind) for kind in ADDED}


@torch.no_grad()
def own_score(checkpoint, read, written):
    """The log-probability of `written`, from transformers alone."""
    folder, network = checkpoint
    tokenizer = AutoTokenizer.from_pretrained(folder)

    def ids(items):
        return [n for item in items for n in tokenizer.encode(item, add_special_tokens=False)]

    prompt, tail = ids(read), ids(written)
    if network.config.is_encoder_decoder:
        decoded = torch.tensor([ids(["</s>", "<s>"]) + tail])
        logits = network(input_ids=torch.tensor([prompt]), decoder_input_ids=decoded).logits
    else:
        logits = network(torch.tensor([prompt + tail])).logits
    log_probs = logits[0, -len(tail) - 1 : -1].log_softmax(1)
    return pytest.approx(float(log_probs[range(len(tail)), tail].sum()), abs=1e-3)


@pytest.mark.parametrize("kind", READ)
def test_a_checkpoint_reads_the_pieces_that_it_was_trained_on(comets, kind):
    comet = load_model(comets[kind][0])
    longer = Triple("PersonX rescues PersonY from the river", "xWant", "to eat fresh bread again")
    score, _ = comet.score([Triple(EVENT, "xIntent", TAIL), longer])
    assert score == own_score(comets[kind], READ[kind], WRITTEN[kind])
    assert len(comet.manifest.relations) == (7 if kind == "distil" else 23)


def test_the_prompt_can_be_set(comets, cli):
    folder, prompt = comets["bart"][0], " {event}{relation}"
    expected = own_score(comets["bart"], READ["bart_aaai"], WRITTEN["bart"])
    reasoner = ifthen.load(folder, prompt=prompt)
    assert reasoner.name != ifthen.load(folder).name
    assert pickle.loads(pickle.dumps(reasoner)).score(EVENT, "xIntent", TAIL).log_prob == expected
    said = cli("score", EVENT, "xIntent", TAIL, "--model", folder, "--prompt", prompt, "--json")
    assert json.loads(said.stdout)[0]["log_prob"] == expected


def test_a_plain_language_model_needs_a_prompt(comets):
    checkpoint = comets["gpt2_untrained"]
    with pytest.raises(ModelError, match="plain language model"):
        load_model(checkpoint[0])
    model = load_model(checkpoint[0], prompt="{event} {relation}: {tail}")
    expected = own_score(checkpoint, [f"{EVENT} xIntent:"], [f" {TAIL}", "<|endoftext|>"])
    assert model.score([Triple(EVENT, "xIntent", TAIL)]) == [expected]


@pytest.mark.parametrize("prompt", ["", "{event} [GEN]", "{tail} {event} {relation}"])
def test_a_prompt_that_cannot_be_filled_is_refused(comets, prompt):
    with pytest.raises(InputError, match="once each"):
        ifthen.load(comets["bart"][0], prompt=prompt)


def test_a_model_without_a_prompt_says_so(cli):
    assert "takes no --prompt" in cli("infer", EVENT, "--prompt", "{event} {relation}").stderr


def test_a_checkpoint_is_refused_before_the_work_of_calibrating(comets, toy_triples):
    with pytest.raises(InputError, match="no place for a calibration"):
        ifthen.calibrate(comets["bart"][0], toy_triples)


def test_an_adapted_decoder_keeps_its_prompt_and_writes_what_it_scores(comets, tmp_path):
    graph = toy.GRAPH | {EVENT: {"Tool": ["a banneton"]}}
    triples = toy.write_triples(tmp_path / "mine.tsv", graph)
    options = {"epochs": 60, "learning_rate": 0.01, "threads": 1}
    model = load_model(ifthen.train(triples, tmp_path / "new", origin=comets["gpt2"][0], **options))
    assert model.manifest.config["prompt"] == "{event}{relation}[GEN]{tail}"
    answers = model.generate(list(graph), ["Tool", "xIntent"], k=2, decoding=Beam())
    assert answers[0]["Tool"].candidates[0].template == "a banneton"
    for event, answer in list(zip(graph, answers, strict=True))[1:]:
        tail, log_prob = answer["xIntent"].candidates[0]
        assert model.score([Triple(event, "xIntent", tail)]) == pytest.approx([log_prob], abs=1e-3)
    long = "PersonX bakes " + "bread " * 200 + "again"
    assert model.overflow(long).endswith("bread again")
    assert model.generate([long], ["Tool"], k=1, decoding=Beam())[0]["Tool"].candidates


@pytest.mark.parametrize(
    ("lost", "cause"),
    [(["vocab.json", "merges.txt", "added*"], "tokenizer"), (["*.bin"], "has no weights")],
)
def test_an_incomplete_checkpoint_is_refused(comets, tmp_path, lost, cause):
    shutil.copytree(comets["bart"][0], tmp_path / "comet", ignore=shutil.ignore_patterns(*lost))
    with pytest.raises(ModelError, match=cause):
        load_model(tmp_path / "comet")
