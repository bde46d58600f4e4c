"""Scores, with the recipe that made them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple


class Counts(NamedTuple):
    """One metric on one pair of graphs."""

    matched: int
    predicted: int
    gold: int
    shortfall: int = 0  # at most this many more triples could be matched


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float
    matched: int
    predicted: int
    gold: int
    # Where there is a search: the pairs whose match may not be the best, and the most F1 can be.
    unproven: int | None = None
    f1_ceiling: float | None = None
    f1_interval: tuple[float, float] | None = None  # 95%, if a bootstrap was asked for

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


def micro_average(counts: Sequence[Counts], searched: bool) -> Score | None:
    """None if neither side has anything to match."""
    matched, predicted, gold, shortfall = map(sum, zip(*counts, strict=True))
    if not predicted + gold:
        return None
    return Score(
        precision=matched / predicted if predicted else 0.0,
        recall=matched / gold if gold else 0.0,
        f1=2 * matched / (predicted + gold),
        matched=matched,
        predicted=predicted,
        gold=gold,
        unproven=sum(pair.shortfall > 0 for pair in counts) if searched else None,
        f1_ceiling=2 * (matched + shortfall) / (predicted + gold) if searched else None,
    )


@dataclass(frozen=True)
class Scores:
    version: str  # of amrpipe
    convention: str
    search: str
    budget: int
    seed: int
    bootstrap: int  # resamples
    ignore_wiki: bool
    unreadable: int  # predictions that were scored as empty
    metrics: dict[str, Score | None]
    ids: list[str | None] = field(repr=False)
    counts: dict[str, list[Counts]] = field(repr=False)  # by metric, then by pair

    def recipe(self) -> dict[str, Any]:
        names = ("version", "convention", "search", "budget", "seed", "bootstrap", "ignore_wiki")
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        metrics = {name: score and score.to_dict() for name, score in self.metrics.items()}
        totals = {"pairs": len(self.ids), "unreadable": self.unreadable}
        return {**self.recipe(), **totals, "metrics": metrics}


@dataclass(frozen=True)
class Difference:
    a: float  # F1
    b: float
    difference: float  # a - b
    interval: tuple[float, float]  # 95%
    p_value: float  # two-sided


@dataclass(frozen=True)
class Comparison:
    a: Scores
    b: Scores
    bootstrap: int  # resamples
    metrics: dict[str, Difference | None]

    def to_dict(self) -> dict[str, Any]:
        metrics = {name: found and asdict(found) for name, found in self.metrics.items()}
        systems = {"a": self.a.to_dict(), "b": self.b.to_dict()}
        return {**self.a.recipe(), "bootstrap": self.bootstrap, "metrics": metrics, **systems}
