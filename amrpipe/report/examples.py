"""The sentences that the page shows: the best, the worst, and some with their alignments."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from amrpipe.amr.records import Record
from amrpipe.report.differences import Side, differ, read_pairs
from amrpipe.report.drawing import Drawing, draw_graph, fits
from amrpipe.report.results import Run

SHOWN = 5
HEAT_MAPS = 6
_FEWEST_TRIPLES = 8  # smaller gold graphs would fill both lists with "Yes ." and "Chapter 4 ."
_HEAT_MAP_WORDS = range(6, 17)
_MOST_HEAT_MAP_CELLS = 10_000


class Example(NamedTuple):
    name: str
    sentence: str
    smatch: float
    gold: Drawing | None
    predicted: Drawing | None


class HeatMaps(NamedTuple):
    variant: str
    sentences: list[dict[str, Any]]


def best_and_worst(run: Run, gold: Path) -> tuple[list[Example], list[Example]]:
    """From the first seed's dev output. Among equal scores, the larger graph is shown."""
    pairs = read_pairs(run.dev_output(), gold)
    matched, predicted, sizes = run.counts("dev", "smatch")[0].T
    if len(pairs) != len(sizes):
        raise run.out_of_date(gold)
    scores = 2 * matched / (predicted + sizes)
    large = [number for number, size in enumerate(sizes) if size >= _FEWEST_TRIPLES]
    candidates = large if len(large) >= 2 * SHOWN else range(len(pairs))
    best = sorted(candidates, key=lambda n: (-scores[n], -sizes[n]))
    best = best[: min(SHOWN, (len(best) + 1) // 2)]
    worst = sorted(set(candidates) - set(best), key=lambda n: (scores[n], -sizes[n], n))[:SHOWN]
    return [_example(n, *pairs[n]) for n in best], [_example(n, *pairs[n]) for n in worst]


def heat_maps(runs: Iterable[Run]) -> HeatMaps | None:
    """From the first run that has an aligner; sentences of a readable length come first."""
    for run in runs:
        sentences = [
            sentence
            for sentence in run.alignments()
            if 0 < len(sentence["words"]) * len(sentence["nodes"]) <= _MOST_HEAT_MAP_CELLS
        ]
        if sentences:
            sentences.sort(key=lambda sentence: len(sentence["words"]) not in _HEAT_MAP_WORDS)
            return HeatMaps(run.variant, sentences[:HEAT_MAPS])
    return None


def _example(number: int, predicted: Record, gold: Record) -> Example:
    difference = differ(predicted, gold)
    return Example(
        name=gold.id or f"Sentence {number + 1}",
        sentence=gold.sentence or "",
        smatch=1 - difference.unmatched / difference.size,
        gold=_draw(difference.gold),
        predicted=_draw(difference.predicted),
    )


def _draw(side: Side) -> Drawing | None:
    if side.outline is None or not fits(side.outline):
        return None
    return draw_graph(side.outline, side.unmatched_branches())
