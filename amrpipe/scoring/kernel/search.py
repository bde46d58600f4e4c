"""Depth-first branch and bound: a cell is first imposed, then ruled out."""

from numba import types

from amrpipe.scoring.kernel.assignment import NONE
from amrpipe.scoring.kernel.memory import INTS, Ints, compiled, free, zeros
from amrpipe.scoring.kernel.problem import Graph, new_problem
from amrpipe.scoring.kernel.relaxation import (
    TRIPLE,
    Relaxation,
    audit,
    new_relaxation,
    release,
    set_ruled_out,
    shift_shares,
    solve,
)

_GRAPH = (types.int64, types.int64, INTS, types.int64, INTS)
SIGNATURE = types.void(*_GRAPH, *_GRAPH, types.int64, types.int64, INTS)

# These set the speed only. The subgradient step is halved after so many rounds without progress,
# and the search branches after so many halvings.
_PATIENCE = 4
_HALVINGS = 3
_PROGRESS = TRIPLE // 64
_UNBOUNDED = 1 << 40


def search(
    rows: int,
    first_attribute_count: int,
    first_attributes: Ints,
    first_edge_count: int,
    first_edges: Ints,
    columns: int,
    second_attribute_count: int,
    second_attributes: Ints,
    second_edge_count: int,
    second_edges: Ints,
    labels: int,
    budget: int,
    answer: Ints,
) -> None:
    """Fill `answer` with each row's column or NONE, the triples matched, and their upper bound."""
    first = Graph(rows, first_attribute_count, first_attributes, first_edge_count, first_edges)
    second = Graph(
        columns, second_attribute_count, second_attributes, second_edge_count, second_edges
    )
    relaxation = new_relaxation(new_problem(first, second, labels), rows, columns)
    answer[rows], answer[rows + 1] = _branch_and_bound(relaxation, budget, answer)
    release(relaxation)


@compiled
def _branch_and_bound(relaxation: Relaxation, budget: int, mapping: Ints) -> tuple[int, int]:
    rows, problem, state = relaxation.rows, relaxation.problem, relaxation.state
    # For each open choice: the cell that was imposed, and the length of the trail before that.
    imposed, marks = zeros(rows), zeros(rows)
    depth = trail = steps = rounds = idle = halvings = 0
    best, ceiling, lowest = -1, _UNBOUNDED, _UNBOUNDED
    while True:
        bound, taken = solve(relaxation)
        matched, disputes = audit(relaxation)
        steps += taken
        if matched > best:
            best = matched
            for row in range(rows):
                cell = state.chosen[row]
                mapping[row] = NONE if cell == NONE else problem.column[cell]
        if depth == 0:
            ceiling = min(ceiling, max(best, bound // TRIPLE))
        if best == ceiling or steps >= budget:
            break

        margin = bound - (best + 1) * TRIPLE
        if margin < 0:  # nothing in this branch beats the best mapping
            depth -= 1
            while trail > marks[depth]:
                trail -= 1
                set_ruled_out(relaxation, state.trail[trail], False)
            trail = _rule_out(relaxation, imposed[depth], trail)
        else:
            trail = _rule_out_hopeless(relaxation, margin, trail)
            rounds += 1
            idle += 1
            if bound < lowest - _PROGRESS:
                lowest, idle = bound, 0
            if idle == _PATIENCE:
                halvings, idle = halvings + 1, 0
            if halvings < _HALVINGS:
                polyak_step = (bound - best * TRIPLE) // disputes
                shift_shares(relaxation, disputes, 1 + (polyak_step >> halvings))
                continue
            cell = _most_doubtful(relaxation, rounds)
            if cell != NONE:
                imposed[depth], marks[depth] = cell, trail
                depth += 1
                trail = _rule_out_rivals(relaxation, cell, trail)
        rounds = idle = halvings = 0
        lowest = _UNBOUNDED
        for cell in range(problem.row_start[rows]):
            state.votes[cell] = 0
    free(imposed)
    free(marks)
    return best, ceiling


@compiled
def _rule_out(relaxation: Relaxation, cell: int, trail: int) -> int:
    set_ruled_out(relaxation, cell, True)
    relaxation.state.trail[trail] = cell
    return trail + 1


@compiled
def _rule_out_hopeless(relaxation: Relaxation, margin: int, trail: int) -> int:
    """Choosing a cell lowers the bound by at least the excess of its prices over its worth."""
    table = relaxation.cells
    for row in range(relaxation.rows):
        for offer in range(table.start[row], table.start[row + 1]):
            prices = table.row_price[row] + table.column_price[table.column[offer]]
            if prices - table.profit[offer] > margin:
                trail = _rule_out(relaxation, table.tag[offer], trail)
    return trail


@compiled
def _rule_out_rivals(relaxation: Relaxation, cell: int, trail: int) -> int:
    rows, problem, state = relaxation.rows, relaxation.problem, relaxation.state
    for rival in range(problem.row_start[rows]):
        clash = problem.row[rival] == problem.row[cell]
        clash |= problem.column[rival] == problem.column[cell]
        if clash and rival != cell and not state.ruled_out[rival]:
            trail = _rule_out(relaxation, rival, trail)
    return trail


@compiled
def _most_doubtful(relaxation: Relaxation, rounds: int) -> int:
    """Of the cells that have a rival, a well-linked one that was chosen often but not always."""
    rows, problem, state = relaxation.rows, relaxation.problem, relaxation.state
    in_row, in_column = zeros(rows), zeros(relaxation.columns)
    for cell in range(problem.row_start[rows]):
        if not state.ruled_out[cell]:
            in_row[problem.row[cell]] += 1
            in_column[problem.column[cell]] += 1
    choice, highest = NONE, -1
    for cell in range(problem.row_start[rows]):
        rivals = in_row[problem.row[cell]] + in_column[problem.column[cell]] - 2
        if rivals > 0 and not state.ruled_out[cell]:
            votes, links = state.votes[cell], problem.link_end[cell] - problem.link_start[cell]
            doubt = votes * votes * (rounds - votes) * (links + 1)
            if doubt > highest:
                choice, highest = cell, doubt
    free(in_row)
    free(in_column)
    return choice
