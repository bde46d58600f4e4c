"""Relation scores to edges, under the paper's three constraints.

A constant has exactly one edge; a node has each stored role at most once; the graph is connected.
"""

import heapq

import numpy as np

StoredEdge = tuple[int, int, int]  # source, target and role, as the relation model stores them

_TAKEN = 1e4  # finite, so that a node with no role left can still be joined to the graph


def choose_edges(
    odds: np.ndarray, constant: np.ndarray, reversed_role: np.ndarray
) -> list[StoredEdge]:
    """`odds` is [sources, targets, roles]: each edge's log-odds against having none.

    `constant` is [nodes] and `reversed_role` is [roles].
    """
    choice = _Choice(odds, constant, reversed_role)
    choice.attach_constants()
    choice.add_likely()
    choice.join_components()
    return choice.edges


class _Choice:
    def __init__(self, odds: np.ndarray, constant: np.ndarray, reversed_role: np.ndarray) -> None:
        self.constant, nodes = constant, np.arange(len(constant))
        self.edges: list[StoredEdge] = []
        self.component = nodes.copy()
        # No edge starts at a constant once its role is turned the right way round.
        headless = np.where(reversed_role, constant[None, :, None], constant[:, None, None])
        self.odds = np.where(headless, -np.inf, odds)
        self.odds[nodes, nodes] = -np.inf

    def take(self, source: int, target: int, role: int) -> None:
        self.edges.append((source, target, role))
        self.odds[source, :, role] -= _TAKEN
        self.odds[source, target] = self.odds[target, source] = -np.inf
        self.component[self.component == self.component[target]] = self.component[source]

    def attach_constants(self) -> None:
        """The surest constant chooses first."""
        constants = np.flatnonzero(self.constant).tolist()
        for node in sorted(constants, key=lambda node: -self._edges_at(node).max()):
            choices = self._edges_at(node)
            incoming, other, role = map(int, np.unravel_index(choices.argmax(), choices.shape))
            self.take(*((other, node) if incoming else (node, other)), role)
            self.odds[node] = self.odds[:, node] = -np.inf

    def add_likely(self) -> None:
        """Each pair's best role if it beats NULL, the surest first."""
        best, roles = self.odds.max(2), self.odds.argmax(2)
        pairs = np.argwhere(best > 0)
        for source, target in pairs[np.argsort(-best[best > 0], kind="stable")].tolist():
            if self.odds[source, target, roles[source, target]] > 0:
                self.take(source, target, int(roles[source, target]))

    def join_components(self) -> None:
        """Kruskal's algorithm; an edge whose role has been taken meanwhile queues again."""
        component = self.component
        n_components = len(set(component.tolist()))
        if n_components == 1:
            return
        costs = -self.odds.max(2)
        apart = (component[:, None] != component) & np.isfinite(costs)
        queue = list(zip(costs[apart].tolist(), np.argwhere(apart).tolist(), strict=True))
        heapq.heapify(queue)
        while n_components > 1:
            cost, (source, target) = heapq.heappop(queue)
            if component[source] == component[target]:
                continue
            role = int(self.odds[source, target].argmax())
            if (cost_now := -float(self.odds[source, target, role])) > cost:
                heapq.heappush(queue, (cost_now, [source, target]))
            else:
                self.take(source, target, role)
                n_components -= 1

    def _edges_at(self, node: int) -> np.ndarray:
        """-> [outgoing or incoming, other node, roles]"""
        return np.stack([self.odds[node], self.odds[:, node]])
