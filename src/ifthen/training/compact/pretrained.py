"""A pretrained BERT or MPNet as the encoder of a compact network."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor

from ifthen.models.compact.config import FARTHEST

FILES = ["config.json", "model.safetensors", "tokenizer.json"]

_FEED_FORWARD = {
    "up": "intermediate.dense",
    "down": "output.dense",
    "output_norm": "output.LayerNorm",
}
# For each type: the names of its query, key and value, and of its other layers by ours.
_PROJECTIONS = {
    "bert": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mpnet": ("attention.attn.q", "attention.attn.k", "attention.attn.v"),
}
_LAYERS = {
    "bert": {
        "attention.output": "attention.output.dense",
        "attention_norm": "attention.output.LayerNorm",
    },
    "mpnet": {"attention.output": "attention.attn.o", "attention_norm": "attention.LayerNorm"},
}


def read_encoder(folder: Path) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """Return an encoder's sizes as `CompactConfig` names them, and its weights as we do."""
    config = json.loads((folder / "config.json").read_bytes())
    kind, layers = config["model_type"], config["num_hidden_layers"]
    if kind not in _LAYERS or config["hidden_act"] != "gelu":
        raise ValueError(f"it is a {kind} with {config['hidden_act']}")
    theirs = {
        name.removeprefix(f"{kind}.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
        for name, tensor in load_file(folder / "model.safetensors").items()
    }
    positions = theirs["embeddings.position_embeddings.weight"]
    ours = {"pieces.weight": theirs["embeddings.word_embeddings.weight"]}
    if kind == "bert":  # every piece is of the first segment
        ours["positions.weight"] = positions + theirs["embeddings.token_type_embeddings.weight"][0]
    else:  # places are counted from 2
        ours["positions.weight"] = positions[2:]
        ours["distance_bias"] = theirs["encoder.relative_attention_bias.weight"][
            _distance_buckets()
        ]
    for part in ("weight", "bias"):
        ours[f"norm.{part}"] = theirs[f"embeddings.LayerNorm.{part}"]
        for index in range(layers):
            layer = f"encoder.layer.{index}"
            projections = [theirs[f"{layer}.{name}.{part}"] for name in _PROJECTIONS[kind]]
            ours[f"layers.{index}.attention.query_key_value.{part}"] = torch.cat(projections)
            for our_name, their_name in (_LAYERS[kind] | _FEED_FORWARD).items():
                ours[f"layers.{index}.{our_name}.{part}"] = theirs[f"{layer}.{their_name}.{part}"]
    sizes = {
        "pieces": config["vocab_size"],
        "window": len(ours["positions.weight"]),
        "encoder_width": config["hidden_size"],
        "encoder_layers": layers,
        "encoder_heads": config["num_attention_heads"],
        "encoder_hidden": config["intermediate_size"],
        "encoder_epsilon": config["layer_norm_eps"],
        "marked_layer": layers // 3,
    }
    return sizes, ours


def _distance_buckets() -> Tensor:
    from transformers.models.mpnet.modeling_mpnet import MPNetEncoder

    buckets: Tensor = MPNetEncoder.relative_position_bucket(torch.arange(-FARTHEST, FARTHEST + 1))
    return buckets
