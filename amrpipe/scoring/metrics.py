"""What each metric compares: part of a graph, or a multiset (Damonte, Cohen and Satta 2017)."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

from amrpipe.scoring.triples import INSTANCE, NO_TRIPLES, ROOT, Triples

_SENSE = re.compile(r"(?<=.)-[0-9]+$")
_CORE_ROLE = re.compile(r":arg[0-9]+")


def _unlabeled(graph: Triples) -> Triples:
    attributes = dict.fromkeys(
        (node, role if role in (INSTANCE, ROOT) else ":", value)
        for node, role, value in graph.attributes
    )
    relations = dict.fromkeys((source, ":", target) for source, _, target in graph.relations)
    return Triples(graph.variables, list(attributes), list(relations))


def _no_wsd(graph: Triples) -> Triples:
    attributes = [
        (node, role, _SENSE.sub("-01", value) if role in (INSTANCE, ROOT) else value)
        for node, role, value in graph.attributes
    ]
    return graph._replace(attributes=attributes)


def _concepts(graph: Triples) -> Counter[str]:
    return Counter(map(graph.concept, range(len(graph.variables))))


def _concepts_with(role: str) -> Callable[[Triples], Counter[str]]:
    def concepts(graph: Triples) -> Counter[str]:
        nodes = {triple[0] for triple in (*graph.attributes, *graph.relations) if triple[1] == role}
        return Counter(map(graph.concept, nodes))

    return concepts


def _wikification(graph: Triples) -> Counter[str]:
    return Counter(value for _, role, value in graph.attributes if role == ":wiki")


def _reentrancies(graph: Triples) -> Triples:
    parents = Counter(target for _, _, target in graph.relations)
    return _subgraph(graph, [edge for edge in graph.relations if parents[edge[2]] > 1])


def _srl(graph: Triples) -> Triples:
    return _subgraph(graph, [edge for edge in graph.relations if _CORE_ROLE.fullmatch(edge[1])])


def _subgraph(graph: Triples, edges: list[tuple[int, str, int]]) -> Triples:
    """Some edges, the instance triples of their ends, and a root triple.

    The original suite roots the part at the source of the first edge that it lists. Here the root
    triple holds the concept of the source nearest to the graph's root, the first in the alphabet
    if there are several. It has a node of its own, since two such sources can have one concept.
    """
    if not edges:
        return NO_TRIPLES
    nodes = sorted({node for source, _, target in edges for node in (source, target)})
    number = {node: place for place, node in enumerate(nodes)}
    root = min(map(graph.concept, _nearest_to_root(graph, {source for source, _, _ in edges})))
    attributes = [(number[node], INSTANCE, graph.concept(node)) for node in nodes]
    return Triples(
        [*(graph.variables[node] for node in nodes), ""],
        [*attributes, (len(nodes), ROOT, root)],
        [(number[source], role, number[target]) for source, role, target in edges],
    )


def _nearest_to_root(graph: Triples, wanted: set[int]) -> set[int]:
    neighbours = defaultdict(list)
    for source, _, target in graph.relations:
        neighbours[source].append(target)
        neighbours[target].append(source)
    level, seen = {0}, {0}
    while not level & wanted:  # a PENMAN graph is connected, so this ends
        level = {neighbour for node in level for neighbour in neighbours[node]} - seen
        seen |= level
    return level & wanted


VIEWS: dict[str, Callable[[Triples], Triples | Counter[str]]] = {
    "smatch": lambda graph: graph,
    "unlabeled": _unlabeled,
    "no_wsd": _no_wsd,
    "concepts": _concepts,
    "named_entities": _concepts_with(":name"),
    "wikification": _wikification,
    "negations": _concepts_with(":polarity"),
    "reentrancies": _reentrancies,
    "srl": _srl,
}
METRICS = tuple(VIEWS)
