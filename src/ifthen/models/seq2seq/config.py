"""What ifthen records about a prompted model, and what it assumes of one trained elsewhere."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ifthen.errors import InputError, ModelError, needs_extra
from ifthen.knowledge import RELATIONS_BY_NAME
from ifthen.models.folder import Manifest, checksum
from ifthen.models.hub import NETWORK_CONFIG, fetch_folder
from ifthen.models.seq2seq.prompts import PLAIN, Template, comet_prompt

KIND = "seq2seq"

_WEIGHT_FILES = ("model*.safetensors", "pytorch_model*.bin")  # many have both, and one will do
_OTHER_FILES = ("*.json", "*.txt", "*.model")

COMET_RELATIONS = (
    *RELATIONS_BY_NAME,
    *"AtLocation CapableOf Causes Desires HasProperty HasSubEvent HinderedBy MadeUpOf".split(),
    *"NotDesires ObjectUse isAfter isBefore isFilledBy xReason".split(),
)
"""The relations of ATOMIC-2020 (Hwang et al. 2021), on which COMET-BART was trained."""

_DISTIL_RELATIONS = ("xIntent", "xNeed", "xAttr", "xEffect", "xReact", "xWant", "HinderedBy")


@dataclass(frozen=True, slots=True, kw_only=True)
class Seq2SeqConfig:
    """`length` counts the pieces of the longest tail that is generated, with its end."""

    length: int = 24
    says_none: bool = True
    prompt: str = PLAIN

    def to_dict(self) -> dict[str, Any]:
        """Leave out the plain prompt, which a model's digest has never held."""
        return {key: value for key, value in asdict(self).items() if value != PLAIN}


def is_generator(folder: Path) -> bool:
    """Tell whether a folder holds an encoder-decoder or a left-to-right language model."""
    try:
        config = json.loads((folder / NETWORK_CONFIG).read_bytes())
        return bool(
            config.get("is_encoder_decoder")
            or config["model_type"] in ("bart", "gpt2")
            or any(name.endswith("ForCausalLM") for name in config.get("architectures") or ())
        )
    except (OSError, ValueError, KeyError, AttributeError, TypeError):
        return False


def open_comet(name: str | Path, prompt: str | None) -> tuple[Path, Manifest]:
    """Find and describe a generator that has no manifest, taking it for a COMET."""
    for pattern in _WEIGHT_FILES:
        folder = fetch_folder(name, [*_OTHER_FILES, pattern])
        if weights := sorted(folder.glob(pattern)):
            config = Seq2SeqConfig(prompt=_own_prompt(name, folder) if prompt is None else prompt)
            return folder, Manifest(
                name=Path(name).resolve().name,
                kind=KIND,
                relations=_DISTIL_RELATIONS if "<head>" in config.prompt else COMET_RELATIONS,
                config=config.to_dict(),
                training={},
                files={path.name: checksum(path) for path in [folder / NETWORK_CONFIG, *weights]},
            )
    raise ModelError(f"{name} has no weights: neither model.safetensors nor pytorch_model.bin.")


def prompt_of(manifest: Manifest) -> str | None:
    """Return a model's prompt, or None for a kind that takes none."""
    return str(manifest.config.get("prompt", PLAIN)) if manifest.kind == KIND else None


def with_prompt(manifest: Manifest, prompt: str) -> Manifest:
    if manifest.kind != KIND:
        raise InputError(
            f"{manifest.name} takes no `prompt=`, which is for COMET checkpoints and {KIND} models."
        )
    others = {key: value for key, value in manifest.config.items() if key != "prompt"}
    own = {} if prompt == PLAIN else {"prompt": Template(prompt).text}
    return replace(manifest, config=others | own)


def _own_prompt(name: str | Path, folder: Path) -> str:
    with needs_extra("train", "A COMET checkpoint"):
        from ifthen.models.pretrained import Pretrained

    files = Pretrained(str(name), folder)
    has_encoder = files.config().is_encoder_decoder
    prompt = comet_prompt(files.tokenizer().get_added_vocab(), has_encoder=has_encoder)
    if prompt is None and not has_encoder:
        raise ModelError(
            f"{name} seems to be a plain language model: its tokenizer has no [GEN]. If it was "
            f"trained on triples, pass the `prompt=` that it was trained on, such as {PLAIN!r}."
        )
    return prompt or PLAIN
