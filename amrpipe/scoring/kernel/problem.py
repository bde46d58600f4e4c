"""Two graphs as a quadratic assignment problem.

A *cell* maps a node of the first graph (its row) to a node of the second (its column), and matches
their common attributes. A *link* joins two cells, and matches the edges that both graphs have
between those nodes if both cells are chosen. Each of the two cells lists the link.
"""

from typing import NamedTuple

from amrpipe.scoring.kernel.assignment import NONE
from amrpipe.scoring.kernel.memory import Ints, compiled, free, zeros


class Graph(NamedTuple):
    nodes: int
    attribute_count: int
    attributes: Ints  # node, label; ...
    edge_count: int
    edges: Ints  # lower node, higher node, label with direction; ... sorted


class Problem(NamedTuple):
    row_start: Ints  # the cells of row r are row_start[r] to row_start[r + 1]
    # By cell.
    row: Ints
    column: Ints
    attributes: Ints
    link_start: Ints
    link_end: Ints  # a cell's links are grouped by the row that they lead to
    # By link.
    other: Ints  # the cell at the far end
    twin: Ints  # this link as that cell lists it
    edges: Ints


@compiled
def new_problem(first: Graph, second: Graph, labels: int) -> Problem:
    """Only cells that can match something are made."""
    width = second.nodes
    attribute_chain = _chain(second.attributes, second.attribute_count, 2, labels)
    edge_chain = _chain(second.edges, second.edge_count, 3, labels)

    common = zeros(first.nodes * width)
    for number in range(first.attribute_count):
        node, label = first.attributes[2 * number], first.attributes[2 * number + 1]
        like = attribute_chain[label] - 1
        while like != NONE:
            common[node * width + second.attributes[2 * like]] += 1
            like = attribute_chain[labels + like] - 1

    grid = zeros(first.nodes * width)  # first the number of links at each place, then its cell
    links = 0
    for number in range(first.edge_count):
        low, high, label = _edge(first, number)
        for flip in range(2):
            like = edge_chain[label ^ flip] - 1
            while like != NONE:
                grid[low * width + second.edges[3 * like + flip]] += 1
                grid[high * width + second.edges[3 * like + 1 - flip]] += 1
                links += 2
                like = edge_chain[labels + like] - 1

    cells = 0
    for place in range(first.nodes * width):
        cells += (common[place] | grid[place]) != 0
    problem = Problem(
        zeros(first.nodes + 1),
        zeros(cells),
        zeros(cells),
        zeros(cells),
        zeros(cells + 1),
        zeros(cells),
        zeros(links),
        zeros(links),
        zeros(links),
    )
    cell = 0
    for row in range(first.nodes):
        for column in range(width):
            place = row * width + column
            if common[place] | grid[place]:
                problem.row[cell], problem.column[cell] = row, column
                problem.attributes[cell] = common[place]
                problem.link_end[cell] = problem.link_start[cell]
                problem.link_start[cell + 1] = problem.link_start[cell] + grid[place]
                grid[place] = cell
                cell += 1
        problem.row_start[row + 1] = cell

    last_low = last_high = NONE
    for number in range(first.edge_count):
        low, high, label = _edge(first, number)
        for flip in range(2):
            like = edge_chain[label ^ flip] - 1
            while like != NONE:
                near = grid[low * width + second.edges[3 * like + flip]]
                far = grid[high * width + second.edges[3 * like + 1 - flip]]
                _link(problem, near, far, low == last_low and high == last_high)
                like = edge_chain[labels + like] - 1
        last_low, last_high = low, high

    for scratch in (attribute_chain, edge_chain, common, grid):
        free(scratch)
    return problem


@compiled
def _edge(graph: Graph, number: int) -> tuple[int, int, int]:
    return graph.edges[3 * number], graph.edges[3 * number + 1], graph.edges[3 * number + 2]


@compiled
def _chain(items: Ints, count: int, size: int, labels: int) -> Ints:
    """Lists of the items of each label: the heads, then each item's next. 0 ends a list."""
    chain = zeros(labels + count)
    for number in range(count):
        label = items[size * number + size - 1]
        chain[labels + number] = chain[label]
        chain[label] = number + 1
    return chain


@compiled
def _link(problem: Problem, near: int, far: int, may_exist: bool) -> None:
    link, twin = problem.link_end[near], problem.link_end[far]
    known = link - 1 if may_exist else NONE
    while known >= problem.link_start[near]:
        if problem.other[known] == far:
            problem.edges[known] += 1
            problem.edges[problem.twin[known]] += 1
            return
        if problem.row[problem.other[known]] != problem.row[far]:
            break
        known -= 1
    problem.other[link], problem.twin[link], problem.edges[link] = far, twin, 1
    problem.other[twin], problem.twin[twin], problem.edges[twin] = near, link, 1
    problem.link_end[near] += 1
    problem.link_end[far] += 1
