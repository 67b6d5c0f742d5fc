import math
from functools import cache

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from ifthen import Beam, Greedy, Sample, Triple
from ifthen.models.banded.packing import EncodedTail, pack_events, pack_tails
from ifthen.models.banded.runtime import CachedDecoder, Runtime
from ifthen.models.banded.tokens import UNKNOWN, EventTokenizer, Vocabulary
from ifthen.models.banded.weights import load_network, save_weights
from ifthen.models.decoding import FrugalBeam
from ifthen.models.loading import load_model
from ifthen.models.search import END, follow
from ifthen.training.architectures import BANDED
from ifthen.training.banded.start import new_network
from ifthen.training.neural import train_network
from ifthen.training.observer import Observer
from ifthen.training.request import Request
from tests import toy

CPU = torch.device("cpu")
EVENTS = list(toy.GRAPH)


class PlainDecoder:
    """The torch network with no cache and no shortcuts."""

    def __init__(self, folder):
        self.network = load_network(folder)
        self.tokenizer = EventTokenizer(folder / "tokenizer.json", self.network.config.window)
        self.vocabulary = Vocabulary.load(folder / "vocabulary.txt")
        self.encode = cache(self._encode)

    @torch.no_grad()
    def _encode(self, event):
        packed = pack_events([self.tokenizer.encode(event)], CPU)
        return self.network.encoder(packed), packed.groups

    @torch.no_grad()
    def next_words(self, event, relation, prefix):
        tails = pack_tails([[EncodedTail(relation, [*prefix, END], 1)]], CPU)
        last = self.network.decoder(tails, *self.encode(event))[-1:]
        words = torch.arange(self.network.config.words)
        return self.network.decoder.log_probs(last, torch.zeros_like(words), words)

    def log_prob(self, event, relation, tail):
        words = self.vocabulary.encode(tail)
        steps = enumerate(words)
        return sum(float(self.next_words(event, relation, words[:i])[word]) for i, word in steps)

    def beam_search(self, event, relation, width):
        beams, finished = [(0.0, ())], []
        for _ in range(self.network.config.positions):
            longer = []
            for score, prefix in beams:
                following = self.next_words(event, relation, prefix) + score
                if prefix:
                    finished.append((float(following[END]), self.vocabulary.decode(prefix)))
                following[[END, UNKNOWN]] = -math.inf
                best = following.topk(width)
                longer += [(float(s), (*prefix, int(w))) for s, w in zip(*best, strict=True)]
            beams = sorted(longer, reverse=True)[:width]
        return sorted(finished, reverse=True)[:width]


@pytest.fixture(scope="module")
def folder(toy_triples, toy_bert, tmp_path_factory):
    """A tiny network as release 0.1 trained it, with two bands of rare words."""
    output = tmp_path_factory.mktemp("banded") / "model"
    options = {"train": (toy_triples,), "base": str(toy_bert), "epochs": 30, "threads": 1}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ifthen.training.banded.start._CUTOFFS", (12, 20))
        train_network(Request(output=output, **options), BANDED, None, Observer())
    return output


@pytest.fixture(scope="module")
def model(folder):
    return load_model(folder, threads=1)


@pytest.fixture(scope="module")
def plain(folder):
    return PlainDecoder(folder)


def generate(model, events, relations=("xIntent", "oReact"), k=6, decoding=None):
    return model.generate(events, relations, k=k, decoding=decoding or Beam())


@pytest.mark.parametrize("relation", ["xIntent", "xReact"])
def test_the_tuned_search_finds_what_plain_torch_finds(model, plain, relation):
    event, index = EVENTS[2], model.manifest.relations.index(relation)
    tuned = generate(model, [event], [relation])[0][relation].candidates
    expected = plain.beam_search(event, index, width=6)
    # The encoder rounds its activations to 8 bits, which moves a tail by 0.06 or so.
    assert [log_prob for _, log_prob in tuned] == pytest.approx([s for s, _ in expected], abs=0.3)
    for template, log_prob in tuned:
        assert log_prob == pytest.approx(plain.log_prob(event, index, template), abs=0.3)


@torch.no_grad()
def test_given_the_same_states_the_cached_decoder_is_exact(plain, folder):
    config, decoder, (states, _) = (
        plain.network.config,
        plain.network.decoder,
        plain.encode(EVENTS[0]),
    )
    encoded = {"gist": decoder.gist(states.mean(0))[None], "padding": 0 * states.T[None, None, :1]}
    for index, layer in enumerate(decoder.layers):
        keys, values = (
            layer.cross.key_value(states).unflatten(1, (2, 1, config.heads, -1)).unbind(1)
        )
        encoded[f"event_keys.{index}"] = keys.permute(1, 2, 3, 0) * config.head_size**-0.5
        encoded[f"event_values.{index}"] = values.permute(1, 2, 0, 3)
    arrays = {name: tensor.contiguous().numpy() for name, tensor in encoded.items()}
    tails = ["to feed the family", "smug", "to eat the fresh bread to get a strong life"]
    step = CachedDecoder(Runtime(folder, config, 1), arrays, np.zeros(3, int), np.arange(3))
    expected = [plain.log_prob(EVENTS[0], index, tail) for index, tail in enumerate(tails)]
    assert follow(step, [*map(plain.vocabulary.encode, tails)]) == pytest.approx(expected, abs=1e-3)


def test_the_next_word_probabilities_add_up_to_one(plain):
    assert float(plain.next_words(EVENTS[0], 0, []).exp().sum()) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "decoding", [Beam(), FrugalBeam(5), Greedy(), Sample(top_k=8), Sample(top_p=0.8, seed=3)]
)
def test_results_do_not_depend_on_the_batch_and_agree_with_scoring(model, decoding):
    for event, together in zip(EVENTS, generate(model, EVENTS, decoding=decoding), strict=True):
        alone = generate(model, [event], ["oReact"], decoding=decoding)[0]["oReact"]
        templates, log_probs = zip(*alone.candidates, strict=True)
        assert together["oReact"].candidates == [
            (template, pytest.approx(log_prob, abs=1e-3)) for template, log_prob in alone.candidates
        ]
        scores = model.score([Triple(event, "oReact", template) for template in templates])
        assert scores == pytest.approx(log_probs, abs=1e-3)


def test_a_frugal_beam_finds_most_of_what_a_wide_one_finds(model):
    wide, frugal = (
        {
            (event, relation, template)
            for event, of in zip(EVENTS, generate(model, EVENTS, k=10, decoding=how), strict=True)
            for relation in of
            for template, _ in of[relation].candidates
        }
        for how in (Beam(60), FrugalBeam(15))
    )
    assert len(wide & frugal) >= 0.85 * len(wide)


def test_a_vocabulary_learns_which_words_end_tails(tmp_path):
    words = ["<end>", "<unknown>", "to", "sleep", "unseen"]
    Vocabulary(words).after_reading({"to sleep": 99}).save(tmp_path / "words.txt")
    assert Vocabulary.load(tmp_path / "words.txt").endings[2:] == pytest.approx([0.01, 1, 0.7])


def test_a_seed_repeats_its_samples(model):
    one, again, other = (generate(model, EVENTS[:1], decoding=Sample(seed=s)) for s in (1, 1, 2))
    assert one == again != other


def test_unknown_words_cost_more_the_longer_they_are(model):
    tails = ["to help", "to qzx", "to qzxvvkjw", "TO HELP."]
    known, short, long, shouted = model.score([Triple(EVENTS[1], "xIntent", t) for t in tails])
    assert known > short > long
    assert shouted == pytest.approx(known, abs=1e-3)


def test_the_cost_of_a_word_stops_growing_in_a_very_long_tail(model, monkeypatch):
    decoder, in_view = model._runtime.decoder, []

    def watched(inputs):
        in_view.append(len(inputs["past_keys.0"]))
        return decoder(inputs)

    monkeypatch.setattr(model._runtime, "decoder", watched)
    model.score([Triple(EVENTS[1], "xIntent", "to help " * 20)])
    assert in_view == [*range(32), *[32] * 9]


def test_stored_weights_survive_a_trip_through_torch(plain, folder, tmp_path):
    save_weights(plain.network, tmp_path)
    again = load_file(tmp_path / "weights.safetensors")
    for name, shipped in load_file(folder / "weights.safetensors").items():
        assert torch.allclose(again[name].float(), shipped.float(), rtol=1e-5), name


@torch.no_grad()
def test_the_encoder_is_the_bert_that_it_was_loaded_from(toy_bert):
    network, tokenizer, _ = new_network(str(toy_bert), {"<end>": 2, "<unknown>": 1, "bread": 1}, 1)
    events = [tokenizer.encode(event) for event in ("PersonX bakes bread", "PersonX runs")]
    bert = AutoModel.from_pretrained(toy_bert)
    expected = torch.cat([bert(torch.tensor([event])).last_hidden_state[0] for event in events])
    assert torch.allclose(network.encoder(pack_events(events, CPU)), expected, atol=1e-4)


@torch.no_grad()
def test_a_tree_of_tails_has_the_loss_of_its_tails_one_by_one(plain):
    tails = [(0, "to get fit", 2), (0, "to get help", 1), (2, "to get fit", 1), (0, "to get", 3)]
    encoded = [EncodedTail(r, plain.vocabulary.encode(tail), n) for r, tail, n in tails]
    packed = pack_tails([encoded[:1], encoded], CPU)
    events = pack_events([plain.tokenizer.encode(event) for event in EVENTS[1:3]], CPU)
    total = (plain.network(events, packed) * packed.target_weights).sum()
    expected = 2 * plain.log_prob(EVENTS[1], 0, "to get fit")
    expected += sum(n * plain.log_prob(EVENTS[2], r, tail) for r, tail, n in tails)
    assert float(total) == pytest.approx(expected, abs=1e-3)
    by_tail = packed.sum_by_tail(plain.network(events, packed))[1:].tolist()
    assert by_tail == pytest.approx(
        [plain.log_prob(EVENTS[2], r, t) for r, t, _ in tails], abs=1e-3
    )
