"""Frozen features of a run's events: computed once, and kept for the next run on the same data."""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import suppress

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from ifthen.datasets.home import home
from ifthen.errors import StorageError
from ifthen.files.atomic import atomic_path
from ifthen.models.features.joined import Features
from ifthen.progress import Report

logger = logging.getLogger(__name__)

_SENTENCES_PER_BATCH = 512


def frozen_features(
    features: Features, sentences: Sequence[Sequence[str]], report: Report
) -> Tensor:
    """Return a row for each word, in half precision. Only the latest result stays on disk."""
    if set(features.kinds) <= {"vectors"}:  # quicker to look up than to read back
        return features(sentences).half()  # type: ignore[no-any-return]
    path, key = home() / "cache" / "features.safetensors", _digest(features, sentences)
    with suppress(OSError, SafetensorError, KeyError):
        return load_file(path)[key]
    parts = []
    for start in range(0, len(sentences), _SENTENCES_PER_BATCH):
        report(start, len(sentences))
        parts.append(features(sentences[start : start + _SENTENCES_PER_BATCH]).half())
    rows = torch.cat(parts)
    try:
        with atomic_path(path) as draft:
            save_file({key: rows}, draft)
    except (StorageError, SafetensorError) as error:
        logger.warning("The next run will have to compute its features again. %s", error)
    return rows


def _digest(features: Features, sentences: Sequence[Sequence[str]]) -> str:
    digest = hashlib.sha256(ascii(sentences).encode())
    # The first sentences stand for whatever is not a weight: a tokenizer, or ELMo's options.
    for tensor in (*features.state_dict().values(), features(sentences[:8]).round(decimals=1)):
        digest.update(tensor.cpu().contiguous().numpy().data)
    return digest.hexdigest()
