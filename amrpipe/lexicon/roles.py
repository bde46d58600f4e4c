"""Edges as the relation model stores them: from a head to its arguments, or from a modifier."""

import re

from amrpipe.amr.graph import Edge

_REVERSED = "~reversed"  # not `-of`, which some plain roles end in


def is_core(role: str) -> bool:
    return re.fullmatch(r":(?:ARG|op|snt)\d+", role) is not None


def store(edge: Edge) -> Edge:
    """
    >>> store(Edge(0, ":mod", 1))
    Edge(source=1, role=':mod~reversed', target=0)
    """
    return edge if is_core(edge.role) else Edge(edge.target, edge.role + _REVERSED, edge.source)


def restore(edge: Edge) -> Edge:
    role = edge.role.removesuffix(_REVERSED)
    return edge if role == edge.role else Edge(edge.target, role, edge.source)
