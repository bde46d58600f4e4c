"""The best mapping between the nodes of two graphs."""

from array import array
from collections import defaultdict
from itertools import chain, count
from typing import Any, NamedTuple

from amrpipe.amr.records import Record
from amrpipe.scoring.native import load_search
from amrpipe.scoring.triples import Triples

DEFAULT_BUDGET = 50_000_000
MAX_SIZE_PRODUCT = 25_000_000  # the search's memory grows with the product of the triple counts


class Match(NamedTuple):
    mapping: list[int]  # for each predicted node a gold one, or -1
    matched: int
    ceiling: int  # no mapping matches more; equal to `matched` when that is proven best


def check_sizes(record: Record, predicted: Triples, gold: Triples) -> None:
    if predicted.size * gold.size > MAX_SIZE_PRODUCT:
        raise record.error(
            f"this graph and its gold one are too large to match: {predicted.size:,} times "
            f"{gold.size:,} triples is more than {MAX_SIZE_PRODUCT:,}"
        )


def best_match(predicted: Triples, gold: Triples, budget: int = DEFAULT_BUDGET) -> Match:
    nodes = len(predicted.variables)
    if not nodes or not gold.variables:
        return Match([-1] * nodes, 0, 0)
    labels: dict[Any, int] = defaultdict(count(0, 2).__next__)  # the odd ones are inverses
    first, second = _encode(predicted, labels), _encode(gold, labels)
    answer = array("i", bytes(4 * (nodes + 2)))
    load_search()(
        nodes,
        *_addresses(*first),
        len(gold.variables),
        *_addresses(*second),
        2 * len(labels),
        min(budget, 1 << 62),
        answer.buffer_info()[0],
    )
    *mapping, matched, ceiling = answer
    return Match(mapping, matched, ceiling)


def _encode(graph: Triples, labels: dict[Any, int]) -> tuple[array, array]:
    """The arrays of a `kernel.problem.Graph`."""
    attributes: list[int] = []
    for node, role, value in graph.attributes:
        attributes += node, labels[role, value]
    edges = []
    for source, role, target in graph.relations:
        if source < target:
            edges.append((source, target, labels[role]))
        elif source > target:
            edges.append((target, source, labels[role] + 1))
        else:  # a loop involves one node, like an attribute
            attributes += source, labels[role, None]
    edges.sort()
    return array("i", attributes), array("i", [*chain.from_iterable(edges)])


def _addresses(attributes: array, edges: array) -> tuple[int, int, int, int]:
    return (
        len(attributes) // 2,
        attributes.buffer_info()[0],
        len(edges) // 3,
        edges.buffer_info()[0],
    )
