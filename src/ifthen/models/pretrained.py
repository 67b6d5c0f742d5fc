"""The one way in which transformers loads a model: quietly, whole, and without running its code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from huggingface_hub import hf_hub_download
from transformers import AutoConfig, AutoTokenizer
from transformers.utils import logging as transformers_logging

from ifthen.errors import IfThenError, ModelError, first_line
from ifthen.models.hub import NETWORK_CONFIG, hub_failure, local_folder

_DAMAGED = "Check that its files are whole."
_OWN_CODE = "Pass a model whose architecture transformers has."


@dataclass(frozen=True, slots=True)
class Pretrained:
    """A Hugging Face model's files, in a folder or at one commit on the hub.

    Attributes:
        folder: The model's own, or the hub's cached snapshot, which has at least its configuration.
        commit: None for a folder.
        trust_remote_code: None where the user has no say in it.
    """

    name: str
    folder: Path
    commit: str | None = None
    trust_remote_code: bool | None = None

    @classmethod
    def find(cls, name: str | Path, *, trust_remote_code: bool | None = None) -> Self:
        if folder := local_folder(name):
            return cls(str(name), folder, None, trust_remote_code)
        with explain_failure(name):
            folder = Path(hf_hub_download(str(name), NETWORK_CONFIG)).parent
        return cls(str(name), folder, folder.name, trust_remote_code)

    def config(self) -> Any:
        return self._load(AutoConfig)

    def tokenizer(self) -> Any:
        tokenizer = self._load(AutoTokenizer)
        # transformers makes one up for a folder that has none.
        if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
            raise ModelError(
                f"{self.name} has no tokenizer. Save the one that it was trained with there."
            )
        return tokenizer

    def network(self, auto_class: Any, tokenizer: Any, *, head: str = "") -> Any:
        """Load the weights as 32-bit floats. `head` names what `auto_class` adds to the body."""
        network, found = self._load(
            auto_class, dtype=torch.float32, weights_only=True, output_loading_info=True
        )
        if lacking := sorted(key for key in found["missing_keys"] if "pooler" not in key):
            cause = f"has no {head}, or " if head else ""
            raise ModelError(
                f"{self.name} {cause}lacks {len(lacking)} of its weights, such as {lacking[0]}, "
                "which would be random. Name a complete model."
            )
        if len(tokenizer) > network.get_input_embeddings().weight.shape[0]:
            raise ModelError(
                f"The tokenizer of {self.name} has more pieces than its network. "
                "Save the tokenizer that the model was trained with."
            )
        return network.eval()

    def _load(self, auto_class: Any, **options: Any) -> Any:
        with explain_failure(self.name):
            try:
                return auto_class.from_pretrained(
                    self.name if self.commit else self.folder,
                    revision=self.commit or "main",
                    trust_remote_code=bool(self.trust_remote_code),
                    **options,
                )
            except ValueError as error:
                if "trust_remote_code" not in str(error):
                    raise
                allow = "If you have read that code and trust it, pass `trust_remote_code=`."
                raise ModelError(
                    f"{self.name} needs to run code of its own, which ifthen does not do unasked. "
                    + (_OWN_CODE if self.trust_remote_code is None else allow)
                ) from error


def save_pretrained(network: Any, tokenizer: Any, folder: Path) -> None:
    with _quiet(bars=False):
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder)


@contextmanager
def explain_failure(
    name: str | Path, doing: str = "load", remedy: str = _DAMAGED
) -> Iterator[None]:
    """Silence transformers inside the block, and turn its failures into one line."""
    try:
        with _quiet(bars=sys.stderr.isatty()):  # a download can take minutes
            yield
    except IfThenError:
        raise
    except Exception as error:  # transformers and the hub's client raise many unrelated types
        raise ModelError(
            hub_failure(name, error) or f"Cannot {doing} {name}: {first_line(error)}. {remedy}"
        ) from error


@contextmanager
def _quiet(*, bars: bool) -> Iterator[None]:
    verbosity = transformers_logging.get_verbosity()
    had_bars = transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity_error()
    if not bars:
        transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        if had_bars:
            transformers_logging.enable_progress_bar()
