"""Exact Smatch, its sub-scores, and bootstrap tests."""

from amrpipe.scoring.explanation import Explanation, explain
from amrpipe.scoring.metrics import METRICS
from amrpipe.scoring.results import Comparison, Counts, Score, Scores
from amrpipe.scoring.scorer import compare, score

__all__ = [
    "METRICS",
    "Comparison",
    "Counts",
    "Explanation",
    "Score",
    "Scores",
    "compare",
    "explain",
    "score",
]
