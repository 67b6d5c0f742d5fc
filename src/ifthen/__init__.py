"""Everyday commonsense reasoning: causes, effects and feelings for any sentence.

>>> import ifthen
>>> ifthen.load().infer("Alex thanked Taylor.", relations="xIntent", k=3).event
'PersonX thanked PersonY'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ifthen.errors import IfThenError
from ifthen.knowledge import RELATIONS, Relation, Tail, Triple
from ifthen.models.decoding import Beam, Greedy, Sample
from ifthen.version import __version__

if TYPE_CHECKING:
    from ifthen.datasets.questions import Question
    from ifthen.graph.store import Graph
    from ifthen.reasoning.bulk import Run, infer_file, score_file
    from ifthen.reasoning.evidence import MeaningSearch
    from ifthen.reasoning.infer.results import Inference
    from ifthen.reasoning.reasoner import Reasoner, load
    from ifthen.reasoning.score import Score

__all__ = [
    "RELATIONS",
    "Beam",
    "Graph",
    "Greedy",
    "IfThenError",
    "Inference",
    "MeaningSearch",
    "Question",
    "Reasoner",
    "Relation",
    "Run",
    "Sample",
    "Score",
    "Tail",
    "Triple",
    "__version__",
    "infer_file",
    "load",
    "score_file",
]

# These are imported on first use, so that `ifthen --help` loads nothing heavy.
_LAZY = {
    "Graph": "ifthen.graph.store",
    "Inference": "ifthen.reasoning.infer.results",
    "MeaningSearch": "ifthen.reasoning.evidence",
    "Question": "ifthen.datasets.questions",
    "Reasoner": "ifthen.reasoning.reasoner",
    "Run": "ifthen.reasoning.bulk",
    "Score": "ifthen.reasoning.score",
    "infer_file": "ifthen.reasoning.bulk",
    "load": "ifthen.reasoning.reasoner",
    "score_file": "ifthen.reasoning.bulk",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'ifthen' has no attribute {name!r}")
        return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return __all__
