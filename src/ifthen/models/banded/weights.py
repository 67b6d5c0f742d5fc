"""The network's weights as 8-bit integers in one safetensors file, and back into torch.

The file keeps torch's names. A matrix `name` is stored as uint8 around 128, with `name.scale`
holding one factor for each of its rows. The ONNX graphs hold no weights: they point into it.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from ifthen.models.banded.config import WEIGHTS_FILE, BandedConfig
from ifthen.models.banded.network import BandedNetwork
from ifthen.models.compact.weights import ZERO_POINT
from ifthen.models.folder import read_manifest


def save_weights(network: BandedNetwork, folder: Path) -> None:
    tensors = {name: weight.detach().cpu() for name, weight in network.state_dict().items()}
    for name, transposed in _matrices(network).items():
        scale = tensors[name].abs().amax(1).clamp(min=1e-12) / (ZERO_POINT - 1)
        integers = ((tensors[name] / scale[:, None]).round() + ZERO_POINT).to(torch.uint8)
        tensors[name] = integers.T.contiguous() if transposed else integers
        tensors[f"{name}.scale"] = scale
    (folder / WEIGHTS_FILE).write_bytes(save(tensors))


def load_network(folder: Path) -> BandedNetwork:
    """Load a model folder into torch, to fine-tune it or to check the ONNX graphs."""
    network = BandedNetwork(BandedConfig.from_dict(read_manifest(folder).config))
    tensors: dict[str, Tensor] = load_file(folder / WEIGHTS_FILE)
    for name, transposed in _matrices(network).items():
        integers = tensors[name].T if transposed else tensors[name]
        tensors[name] = (integers.float() - ZERO_POINT) * tensors.pop(f"{name}.scale")[:, None]
    network.load_state_dict(tensors)
    return network.eval()


def _matrices(network: nn.Module) -> dict[str, bool]:
    """Name the quantised weights. Those of linear layers are stored transposed, as ONNX wants."""
    return {
        f"{name}.weight": isinstance(module, nn.Linear)
        for name, module in network.named_modules()
        if isinstance(module, nn.Linear | nn.Embedding)
    }
