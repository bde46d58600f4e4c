"""An upper bound on the match, after Klau (2009) on network alignment.

Each link's credit is split between its two cells. A cell is worth its attributes plus the best
shares that it could collect at once. For any split, the best linear assignment of cells is worth at
least as much as the best mapping. Moving shares away from the cells that claim them without the
other end's consent lowers that bound.
"""

from typing import NamedTuple

from amrpipe.scoring.kernel.assignment import NONE, Assignment, assign, new_assignment
from amrpipe.scoring.kernel.memory import Ints, compiled, free, zeros
from amrpipe.scoring.kernel.problem import Problem

TRIPLE = 1 << 14  # the credit for one triple
STALE = -1


class State(NamedTuple):
    # By link.
    share: Ints
    claimed: Ints  # whether its cell's worth counts on it
    disputed: Ints  # a list of links
    # By cell.
    worth: Ints  # or STALE
    ruled_out: Ints
    votes: Ints  # how often it was chosen since the search last branched
    trail: Ints  # a list of the cells ruled out, oldest first
    # By row.
    chosen: Ints  # a cell, or NONE


class Relaxation(NamedTuple):
    rows: int
    columns: int
    problem: Problem
    state: State
    cells: Assignment
    links: Assignment  # of one cell at a time


@compiled
def new_relaxation(problem: Problem, rows: int, columns: int) -> Relaxation:
    cells = problem.row_start[rows]
    links = problem.link_start[cells]
    state = State(
        zeros(links),
        zeros(links),
        zeros(links),
        zeros(cells),
        zeros(cells),
        zeros(cells),
        zeros(cells),
        zeros(rows),
    )
    for link in range(links):
        state.share[link] = problem.edges[link] * (TRIPLE // 2)
    most_links = 0
    for cell in range(cells):
        state.worth[cell] = STALE
        most_links = max(most_links, problem.link_end[cell] - problem.link_start[cell])
    return Relaxation(
        rows,
        columns,
        problem,
        state,
        new_assignment(rows, columns, cells),
        new_assignment(rows, columns, most_links),
    )


@compiled
def release(relaxation: Relaxation) -> None:
    for array in relaxation.problem:
        free(array)
    for array in relaxation.state:
        free(array)
    for array in relaxation.cells:
        free(array)
    for array in relaxation.links:
        free(array)


@compiled
def solve(relaxation: Relaxation) -> tuple[int, int]:
    """Choose the best cells under the present split. Return the bound and the steps taken."""
    rows, problem, state = relaxation.rows, relaxation.problem, relaxation.state
    table = relaxation.cells
    steps = problem.row_start[rows]
    offers = 0
    for row in range(rows):
        for cell in range(problem.row_start[row], problem.row_start[row + 1]):
            if not state.ruled_out[cell]:
                if state.worth[cell] == STALE:
                    steps += _appraise(relaxation, cell)
                table.column[offers] = problem.column[cell]
                table.profit[offers] = state.worth[cell]
                table.tag[offers] = cell
                offers += 1
        table.start[row + 1] = offers
    steps += assign(table, rows)
    bound = 0
    for row in range(rows):
        state.chosen[row] = NONE
        if table.pick[row] != NONE:
            state.chosen[row] = table.tag[table.pick[row]]
            state.votes[state.chosen[row]] += 1
            bound += table.profit[table.pick[row]]
    return bound, steps


@compiled
def _appraise(relaxation: Relaxation, cell: int) -> int:
    problem, state, table = relaxation.problem, relaxation.state, relaxation.links
    rows = offers = 0
    last_row = NONE
    for link in range(problem.link_start[cell], problem.link_end[cell]):
        state.claimed[link] = False
        other = problem.other[link]
        if not state.ruled_out[other]:
            rows += problem.row[other] != last_row
            last_row = problem.row[other]
            table.column[offers] = problem.column[other]
            table.profit[offers] = state.share[link]
            table.tag[offers] = link
            offers += 1
            table.start[rows] = offers
    steps = problem.link_end[cell] - problem.link_start[cell]
    if offers == 1:
        table.pick[0] = 0
    else:
        steps += assign(table, rows)
    worth = problem.attributes[cell] * TRIPLE
    for row in range(rows):
        if table.pick[row] != NONE:
            state.claimed[table.tag[table.pick[row]]] = True
            worth += table.profit[table.pick[row]]
    state.worth[cell] = worth
    return steps


@compiled
def audit(relaxation: Relaxation) -> tuple[int, int]:
    """Count the triples that the chosen cells really match, and list the disputed links."""
    rows, problem, state = relaxation.rows, relaxation.problem, relaxation.state
    matched = disputes = 0
    for row in range(rows):
        cell = state.chosen[row]
        if cell == NONE:
            continue
        matched += problem.attributes[cell]
        for link in range(problem.link_start[cell], problem.link_end[cell]):
            other = problem.other[link]
            real = state.chosen[problem.row[other]] == other
            if real and cell < other:
                matched += problem.edges[link]
            agreed = real and state.claimed[problem.twin[link]]
            if state.claimed[link] and state.share[link] > 0 and not agreed:
                state.disputed[disputes] = link
                disputes += 1
    return matched, disputes


@compiled
def shift_shares(relaxation: Relaxation, disputes: int, amount: int) -> None:
    """A subgradient step."""
    problem, state = relaxation.problem, relaxation.state
    for number in range(disputes):
        link = state.disputed[number]
        twin = problem.twin[link]
        moved = min(amount, state.share[link])
        state.share[link] -= moved
        state.share[twin] += moved
        state.worth[problem.other[link]] = state.worth[problem.other[twin]] = STALE


@compiled
def set_ruled_out(relaxation: Relaxation, cell: int, ruled_out: bool) -> None:
    problem, state = relaxation.problem, relaxation.state
    state.ruled_out[cell] = ruled_out
    state.worth[cell] = STALE
    for link in range(problem.link_start[cell], problem.link_end[cell]):
        if not ruled_out or state.claimed[problem.twin[link]]:
            state.worth[problem.other[link]] = STALE
