"""Where one predicted graph differs from its gold graph."""

from typing import NamedTuple

from amrpipe.scoring.matching import best_match, check_sizes
from amrpipe.scoring.sides import AnyGraph, as_record
from amrpipe.scoring.triples import Convention, Triples, to_triples

Triple = tuple[str, str, str]  # variable, role, and variable or value; as Smatch compares them


class Explanation(NamedTuple):
    mapping: dict[str, str]  # predicted variable -> gold variable
    matched: int
    extra: list[Triple]  # predicted triples with no match
    missing: list[Triple]  # gold triples with no match


def explain(
    predicted: AnyGraph,
    gold: AnyGraph,
    *,
    convention: Convention = "amr-evaluation",
    ignore_wiki: bool = False,
) -> Explanation:
    """The best mapping. Instance and root triples have the roles `instance` and `root`.

    >>> found = explain("(g / go-02 :ARG0 (b / boy))", "(x / go-02 :ARG0 (c / cat))")
    >>> found.mapping, found.extra, found.missing
    ({'g': 'x', 'b': 'c'}, [('b', 'instance', 'boy')], [('c', 'instance', 'cat')])
    """
    record = as_record(predicted, "predicted")
    ours = to_triples(record.outline(), convention, ignore_wiki)
    theirs = to_triples(as_record(gold, "gold").outline(), convention, ignore_wiki)
    check_sizes(record, ours, theirs)
    match = best_match(ours, theirs)
    forward = {our: their for our, their in enumerate(match.mapping) if their >= 0}
    backward = {their: our for our, their in forward.items()}
    return Explanation(
        {ours.variables[our]: theirs.variables[their] for our, their in forward.items()},
        match.matched,
        _unmatched(ours, theirs, forward),
        _unmatched(theirs, ours, backward),
    )


def _unmatched(graph: Triples, other: Triples, mapping: dict[int, int]) -> list[Triple]:
    names, attributes, relations = graph.variables, set(other.attributes), set(other.relations)
    return [
        (names[node], role, value)
        for node, role, value in graph.attributes
        if (mapping.get(node), role, value) not in attributes
    ] + [
        (names[source], role, names[target])
        for source, role, target in graph.relations
        if (mapping.get(source), role, mapping.get(target)) not in relations
    ]
