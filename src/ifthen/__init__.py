"""Everyday commonsense reasoning: causes, effects and feelings for any sentence.

>>> import ifthen
>>> ifthen.load().infer("Alex thanked Taylor.", relations="xIntent", k=3).event
'PersonX thanked PersonY'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ifthen.errors import (
    IfThenError,
    InputError,
    MissingExtraError,
    ModelError,
    StorageError,
    UnknownRelationError,
)
from ifthen.knowledge import RELATIONS, Relation, Tail, Triple
from ifthen.models.decoding import Beam, Greedy, Sample
from ifthen.version import __version__

if TYPE_CHECKING:
    from ifthen.datasets.questions import Question
    from ifthen.graph.importing import Imported
    from ifthen.graph.lookup import Lookup, StoredTail
    from ifthen.graph.overlap import Overlap
    from ifthen.graph.search import Matches
    from ifthen.graph.selection import Source
    from ifthen.graph.splitting import SplitReport
    from ifthen.graph.statistics import Statistics
    from ifthen.graph.store import Graph
    from ifthen.models.calibration import Calibration
    from ifthen.reasoning.bulk import FileSummary, Run, embed_file, infer_file, score_file
    from ifthen.reasoning.causality import Reason
    from ifthen.reasoning.chain.results import Chain, Route, Step
    from ifthen.reasoning.choose.results import Decision, Decisions, Option
    from ifthen.reasoning.evidence import MeaningSearch, SimilarEvent
    from ifthen.reasoning.infer.results import Answer, Inference
    from ifthen.reasoning.reasoner import Reasoner, load
    from ifthen.reasoning.rows import Failure
    from ifthen.reasoning.score import Score
    from ifthen.reasoning.story.results import Link, Mind, Story, StoryEvent
    from ifthen.reasoning.tables import to_frame
    from ifthen.training.api import calibrate, train

__all__ = [
    "RELATIONS",
    "Answer",
    "Beam",
    "Calibration",
    "Chain",
    "Decision",
    "Decisions",
    "Failure",
    "FileSummary",
    "Graph",
    "Greedy",
    "IfThenError",
    "Imported",
    "Inference",
    "InputError",
    "Link",
    "Lookup",
    "Matches",
    "MeaningSearch",
    "Mind",
    "MissingExtraError",
    "ModelError",
    "Option",
    "Overlap",
    "Question",
    "Reason",
    "Reasoner",
    "Relation",
    "Route",
    "Run",
    "Sample",
    "Score",
    "SimilarEvent",
    "Source",
    "SplitReport",
    "Statistics",
    "Step",
    "StorageError",
    "StoredTail",
    "Story",
    "StoryEvent",
    "Tail",
    "Triple",
    "UnknownRelationError",
    "__version__",
    "calibrate",
    "embed_file",
    "infer_file",
    "load",
    "score_file",
    "to_frame",
    "train",
]

# These are imported on first use, so that `ifthen --help` loads nothing heavy.
_LAZY = {
    "datasets.questions": "Question",
    "graph.importing": "Imported",
    "graph.lookup": "Lookup StoredTail",
    "graph.overlap": "Overlap",
    "graph.search": "Matches",
    "graph.selection": "Source",
    "graph.splitting": "SplitReport",
    "graph.statistics": "Statistics",
    "graph.store": "Graph",
    "models.calibration": "Calibration",
    "reasoning.bulk": "FileSummary Run embed_file infer_file score_file",
    "reasoning.causality": "Reason",
    "reasoning.chain.results": "Chain Route Step",
    "reasoning.choose.results": "Decision Decisions Option",
    "reasoning.evidence": "MeaningSearch SimilarEvent",
    "reasoning.infer.results": "Answer Inference",
    "reasoning.reasoner": "Reasoner load",
    "reasoning.rows": "Failure",
    "reasoning.score": "Score",
    "reasoning.story.results": "Link Mind Story StoryEvent",
    "reasoning.tables": "to_frame",
    "training.api": "calibrate train",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names.split():
                return getattr(import_module(f"ifthen.{module}"), name)
        raise AttributeError(f"module 'ifthen' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
