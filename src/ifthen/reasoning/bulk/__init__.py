"""`infer`, `score` and `embed` over files of any size, on one machine or on many."""

from ifthen.reasoning.bulk.embedding import embed_file
from ifthen.reasoning.bulk.inferring import infer_file
from ifthen.reasoning.bulk.job import FileSummary, Run
from ifthen.reasoning.bulk.scoring import score_file

__all__ = ["FileSummary", "Run", "embed_file", "infer_file", "score_file"]
