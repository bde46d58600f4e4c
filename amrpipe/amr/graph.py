"""A graph as numbered nodes and edges, which is how the parser sees it."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from typing import Any, NamedTuple

import penman

EMPTY_CONCEPT = "amr-empty"
NOT_INVERSES = frozenset({":consist-of", ":prep-on-behalf-of", ":prep-out-of"})

Span = tuple[int, int]  # 0-based and end-exclusive
Alignment = list[Span | None]  # the tokens of each node of an `Amr`

_MARKER = re.compile(r"~(?:[a-zA-Z]\.?)?\d+(?:,\d+)*$")
_SENSE = re.compile(r"(?<=.)-\d{2,3}$")


class Node(NamedTuple):
    label: str  # a concept, or a constant as written: a string keeps its quotes
    constant: bool = False


class Edge(NamedTuple):
    source: int
    role: str  # with its colon, and never inverted
    target: int


@dataclass(frozen=True)
class Amr:
    """Each variable and each mention of a constant is a node."""

    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    root: int = 0


EMPTY = Amr((Node(EMPTY_CONCEPT),), ())


def without_marker(atom: str) -> str:
    """Drop an alignment marker such as `~e.3`."""
    return _MARKER.sub("", atom)


def split_sense(concept: str) -> tuple[str, str]:
    """
    >>> split_sense("give-up-07"), split_sense("boy")
    (('give-up', '-07'), ('boy', ''))
    """
    sense = _SENSE.search(concept)
    return (concept[: sense.start()], sense.group()) if sense else (concept, "")


def is_inverse(role: str) -> bool:
    return role.endswith("-of") and role not in NOT_INVERSES


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(constant: str) -> str:
    if len(constant) < 2 or constant[0] != '"':
        return constant
    return re.sub(r'\\(["\\])', r"\1", constant[1:-1])


def from_tree(tree: penman.Tree) -> Amr:
    """Number nodes in the order in which they are defined, `:wiki` values included.

    Edges keep their written order, repeats too. Roles get their usual letter case.

    >>> from_tree(penman.parse("(b / boy :arg0-of (g / go-02 :polarity -))")).edges
    (Edge(source=1, role=':ARG0', target=0), Edge(source=1, role=':polarity', target=2))
    """
    variables = {variable for variable, _ in tree.nodes()}
    nodes: list[Node] = []
    numbers: dict[str, int] = {}
    written: list[tuple[int, str, int | str]] = []

    def visit(variable: str, branches: list[tuple[str, Any]]) -> None:
        numbers[variable] = number = len(nodes)
        nodes.append(Node(without_marker(dict(branches).get("/") or EMPTY_CONCEPT)))
        for role, target in branches:
            if role == "/":
                continue
            role = re.sub(r"^:arg(?=\d)", ":ARG", without_marker(role).lower())
            if isinstance(target, tuple):
                written.append((number, role, len(nodes)))
                visit(*target)
            elif (atom := without_marker(target)) in variables:
                written.append((number, role, atom))
            else:
                written.append((number, role, len(nodes)))
                nodes.append(Node(atom, constant=True))

    visit(*tree.node)
    edges = []
    for source, role, target in written:
        child = numbers[target] if isinstance(target, str) else target
        inverted = is_inverse(role)
        edges.append(Edge(child, role[:-3], source) if inverted else Edge(source, role, child))
    return Amr(tuple(nodes), tuple(edges))


class Layout(NamedTuple):
    tree: penman.Tree
    nodes: list[int]  # for each node of `from_tree(tree)`, its number in the graph laid out
    edges: list[int]  # the same for edges


def lay_out(amr: Amr) -> Layout:
    """Write a connected graph as a tree. A node is defined where it is nearest to the root."""
    tree_edge = spanning_tree(amr)
    defining = {number: node for node, number in tree_edge.items()}
    branches_at: dict[int, list[int]] = defaultdict(list)
    for number, (source, _, target) in enumerate(amr.edges):
        branches_at[target if defining.get(number) == source else source].append(number)

    variables = _name_variables(amr)
    node_order: list[int] = []
    edge_order: list[int] = []

    def visit(node: int) -> Any:
        node_order.append(node)
        if amr.nodes[node].constant:
            return amr.nodes[node].label
        branches = [("/", amr.nodes[node].label)]
        for number in sorted(branches_at[node], key=lambda n: _branch_rank(amr.edges[n], node)):
            source, role, target = amr.edges[number]
            role, child = (role, target) if source == node else (role + "-of", source)
            edge_order.append(number)
            branches.append((role, visit(child) if number in defining else variables[child]))
        return variables[node], branches

    return Layout(penman.Tree(visit(amr.root)), node_order, edge_order)


def spanning_tree(amr: Amr) -> dict[int, int]:
    """The edge by which each node is first reached; one is inverted only when none else serves."""
    outgoing, incoming = defaultdict(list), defaultdict(list)
    for number, (source, _, target) in enumerate(amr.edges):
        outgoing[source].append((number, target))
        incoming[target].append((number, source))
    tree_edge: dict[int, int] = {}
    forward, backward = deque(outgoing[amr.root]), deque(incoming[amr.root])
    while forward or backward:
        number, node = (forward or backward).popleft()
        if node != amr.root and node not in tree_edge:
            tree_edge[node] = number
            forward.extend(outgoing[node])
            backward.extend(incoming[node])
    return tree_edge


def _branch_rank(edge: Edge, parent: int) -> tuple[bool, int, str, int]:
    stem = edge.role.rstrip("0123456789")
    first = (":polarity", ":mode", ":wiki", ":name", ":ARG", ":op", ":snt")
    place = first.index(stem) if stem in first else len(first)
    return edge.source != parent, place, stem, int(edge.role[len(stem) :] or 0)


def _name_variables(amr: Amr) -> dict[int, str]:
    constants = {node.label for node in amr.nodes if node.constant}
    used: Counter[str] = Counter()
    names: dict[int, str] = {}
    for number, node in enumerate(amr.nodes):
        letter = node.label[0] if "a" <= node.label[0] <= "z" else "x"
        while not node.constant and (number not in names or names[number] in constants):
            used[letter] += 1
            names[number] = letter + (str(used[letter]) if used[letter] > 1 else "")
    return names
