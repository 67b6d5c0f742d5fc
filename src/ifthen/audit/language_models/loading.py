"""Open a Hugging Face model for an audit, if it is a language model that the probes fit."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ifthen.audit.language_models.protocol import Kind, LanguageModel
from ifthen.errors import ModelError, needs_extra
from ifthen.models.hub import NETWORK_CONFIG, local_folder

_WANTED = "Name a masked or left-to-right language model, such as bert-base-uncased or gpt2."


def open_language_model(
    name: str, *, device: str = "auto", batch_size: int = 64, trust_remote_code: bool = False
) -> LanguageModel:
    """Read a model's configuration and tokenizer. Its weights are loaded when first needed."""
    local_folder(name)  # a mistyped folder is refused before the slow imports
    with needs_extra("audit", "Auditing a language model"):
        from ifthen.audit.language_models.base import Source
        from ifthen.audit.language_models.left_to_right import LeftToRightModel
        from ifthen.audit.language_models.masked import MaskedModel
        from ifthen.models.devices import choose_device, use_threads
        from ifthen.models.pretrained import Pretrained

    use_threads()
    files = Pretrained.find(name, trust_remote_code=trust_remote_code)
    _refuse_other_heads(name, files.folder / NETWORK_CONFIG)
    source = Source(
        files=files,
        revision=files.commit or _digest(files.folder),
        device=str(choose_device(device)),
        batch_size=batch_size,
    )
    config = files.config()
    model_class = MaskedModel if _kind(name, config) == "masked" else LeftToRightModel
    return model_class(source, config, files.tokenizer())


def _refuse_other_heads(name: str, config_file: Path) -> None:
    """Go by the saved class: a classifier on tied weights would load as a language model."""
    try:
        saved_as = [str(c) for c in json.loads(config_file.read_bytes()).get("architectures") or ()]
    except (OSError, ValueError, AttributeError, TypeError) as error:
        raise ModelError(
            f"{name} has no readable config.json, so it is not a Hugging Face model. {_WANTED}"
        ) from error
    tasks = ("Classification", "QuestionAnswering", "MultipleChoice", "SentencePrediction")
    if any(task in saved for task in tasks for saved in saved_as[:1]):
        raise ModelError(f"{name} is a {saved_as[0]}, with no language-model head. {_WANTED}")


def _kind(name: str, config: Any) -> Kind:
    from transformers.models.auto import modeling_auto

    if getattr(config, "is_encoder_decoder", False):
        raise ModelError(f"{name} is an encoder-decoder, which the probes do not fit. {_WANTED}")
    own_classes = getattr(config, "auto_map", None) or {}
    is_masked = config.model_type in modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    is_causal = config.model_type in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
    reads_one_way = getattr(config, "is_decoder", False) or getattr(config, "causal", False)
    if (is_masked and not reads_one_way) or "AutoModelForMaskedLM" in own_classes:
        return "masked"
    if is_causal or "AutoModelForCausalLM" in own_classes:
        return "left-to-right"
    raise ModelError(f"{name} is a {config.model_type}, with no language-model head. {_WANTED}")


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        is_model_file = path.suffix in (".json", ".safetensors", ".bin", ".txt", ".model", ".py")
        if is_model_file and path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{digest.hexdigest()}"
