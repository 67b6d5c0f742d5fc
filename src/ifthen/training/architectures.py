"""What `arch` and `origin` can train, and the defaults of each."""

from dataclasses import dataclass

from ifthen.errors import InputError, closest_match
from ifthen.models.baselines.model import KINDS as BASELINES
from ifthen.models.folder import COMPACT
from ifthen.models.gru.config import SYSTEMS


@dataclass(frozen=True, kw_only=True)
class Architecture:
    """One way to train.

    Attributes:
        learner: What turns a `Setup` into a learner, which is imported when needed.
            A baseline has none.
        patience: Training stops after this many epochs without a better dev loss. 0 is never.
        takes: The options that not every architecture has a use for.
        reads_context: Whether it learns from readings, with their `about` and `context`.
    """

    learner: str | None = None
    epochs: float = 0
    patience: int = 0
    takes: tuple[str, ...] = ()
    reads_context: bool = False


_GRU = "ifthen.training.gru.start:gru_learner"
_SEQ2SEQ = "ifthen.training.seq2seq:Seq2SeqLearner"

BANDED = Architecture(learner="ifthen.training.banded.learner:new_banded_learner", epochs=3)
"""What `compact` meant in release 0.1, for the runs that it left unfinished."""

ARCHITECTURES = {
    "compact": Architecture(
        learner="ifthen.training.compact.start:new_learner",
        epochs=3,
        takes=("base", "contrast", "verdicts", "bits"),
        reads_context=True,
    ),
    **dict.fromkeys(
        SYSTEMS, Architecture(learner=_GRU, epochs=20, patience=2, takes=("base", "vectors"))
    ),
    **dict.fromkeys(BASELINES, Architecture()),
    "seq2seq": Architecture(learner=_SEQ2SEQ, epochs=3, patience=1, takes=("base", "prompt")),
}

ADAPTATIONS = {
    COMPACT: Architecture(
        learner="ifthen.training.compact.adapting:adapted_learner",
        epochs=6,
        patience=2,
        takes=("contrast", "verdicts", "bits"),
        reads_context=True,
    ),
    "compact": Architecture(
        learner="ifthen.training.banded.adapting:adapted_learner",
        epochs=6,
        patience=2,
        takes=("contrast",),
    ),
    "gru": Architecture(learner=_GRU, epochs=10, patience=2),
    **dict.fromkeys(BASELINES, Architecture()),
    "seq2seq": Architecture(learner=_SEQ2SEQ, epochs=3, patience=1, takes=("prompt",)),
}
"""By the kind of the model that is adapted."""


def find_architecture(name: str) -> Architecture:
    if name not in ARCHITECTURES:
        raise InputError(
            f"Unknown architecture {name!r}.{closest_match(name, ARCHITECTURES)} "
            f"Available: {', '.join(ARCHITECTURES)}."
        )
    return ARCHITECTURES[name]
