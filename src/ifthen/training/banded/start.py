"""A new compact network's starting point: a pretrained encoder, and word vectors taken from it."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.functional import normalize

from ifthen.errors import ModelError
from ifthen.models.banded.config import TOKENIZER_FILE, BandedConfig
from ifthen.models.banded.network import BandedNetwork, Encoder
from ifthen.models.banded.packing import pack_events
from ifthen.models.banded.tokens import SPECIAL_WORDS, EventTokenizer, Vocabulary
from ifthen.models.hub import fetch_folder
from ifthen.models.words import split_words
from ifthen.training.compact.examples import Example
from ifthen.training.compact.start import principal_components

DEFAULT_BASE = "sentence-transformers/all-MiniLM-L6-v2"

_CUTOFFS = (768, 3_584)
_MAX_WORDS = 14_000
_LAYER_NAMES = {
    "attention.output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "output_norm": "output.LayerNorm",
}


def count_words(examples: Iterable[Example], is_word: Callable[[str], bool]) -> dict[str, int]:
    """Count the words of a new vocabulary, in the order of their ids."""
    counts: Counter[str] = Counter()
    tails = 0
    for example in examples:
        for (_, tail), weight in example.tails.items():
            tails += weight
            for word in split_words(tail):
                counts[word] += weight
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    kept = {word: counts[word] for word in islice(filter(is_word, ranked), _MAX_WORDS)}
    unknown = counts.total() - sum(kept.values())
    return dict(zip(SPECIAL_WORDS, (tails, unknown + 1), strict=True)) | kept


def new_network(
    base: str, word_counts: dict[str, int], relations: int
) -> tuple[BandedNetwork, EventTokenizer, Vocabulary]:
    """Build a network on `base`: the hub name or folder of a BERT encoder."""
    folder = fetch_folder(base, ["config.json", "model.safetensors", TOKENIZER_FILE])
    try:
        config = _config(folder, len(word_counts), relations)
        network = BandedNetwork(config)
        _load_bert(network.encoder, load_file(folder / "model.safetensors"))
        tokenizer = EventTokenizer(folder / TOKENIZER_FILE, config.window)
    except (OSError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            f"{base} is not a BERT encoder with model.safetensors and {TOKENIZER_FILE}: {error}"
        ) from error

    vocabulary = Vocabulary(list(word_counts))
    counts = torch.tensor(list(word_counts.values()), dtype=torch.float32)
    decoder = network.decoder
    with torch.no_grad():
        meanings = embed_words(network.encoder, tokenizer, vocabulary.words)
        decoder.words.weight.copy_(principal_components(meanings, config.width))
        decoder.word_bias.copy_((counts / counts.sum()).log())
        for index, band in enumerate(config.bands[1:]):
            decoder.band_bias[index] = decoder.word_bias[band.start : band.stop].logsumexp(0)
    return network, tokenizer, vocabulary


@torch.no_grad()
def embed_words(encoder: Encoder, tokenizer: EventTokenizer, words: Sequence[str]) -> Tensor:
    """Return the encoder's unit vector for each word on its own."""
    vectors = []
    for start in range(0, len(words), 256):
        pieces = [tokenizer.encode(word) for word in words[start : start + 256]]
        packed = pack_events(pieces, encoder.pieces.weight.device)
        vectors.append(packed.groups.mean(encoder(packed)))
    return normalize(torch.cat(vectors))


def _config(folder: Path, words: int, relations: int) -> BandedConfig:
    bert = json.loads((folder / "config.json").read_bytes())
    if (bert["model_type"], bert["hidden_act"]) != ("bert", "gelu"):
        raise ValueError(f"it is a {bert['model_type']} with {bert['hidden_act']}")
    return BandedConfig(
        pieces=bert["vocab_size"],
        window=bert["max_position_embeddings"],
        encoder_width=bert["hidden_size"],
        encoder_layers=bert["num_hidden_layers"],
        encoder_heads=bert["num_attention_heads"],
        encoder_hidden=bert["intermediate_size"],
        relations=relations,
        words=words,
        cutoffs=tuple(cutoff for cutoff in _CUTOFFS if cutoff < words),
    )


def _load_bert(encoder: Encoder, weights: dict[str, Tensor]) -> None:
    bert = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
        for name, tensor in weights.items()
    }
    # Every piece is of the first segment, so that embedding is folded into the positions.
    segment = bert["embeddings.token_type_embeddings.weight"][0]
    state = {
        "pieces.weight": bert["embeddings.word_embeddings.weight"],
        "positions.weight": bert["embeddings.position_embeddings.weight"] + segment,
    }
    for part in ("weight", "bias"):
        state[f"norm.{part}"] = bert[f"embeddings.LayerNorm.{part}"]
        for index in range(len(encoder.layers)):
            ours, theirs = f"layers.{index}", f"encoder.layer.{index}"
            state[f"{ours}.attention.query_key_value.{part}"] = torch.cat(
                [bert[f"{theirs}.attention.self.{x}.{part}"] for x in ("query", "key", "value")]
            )
            for our_name, their_name in _LAYER_NAMES.items():
                state[f"{ours}.{our_name}.{part}"] = bert[f"{theirs}.{their_name}.{part}"]
    encoder.load_state_dict(state)
