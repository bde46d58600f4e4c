"""Sparse linear assignment by shortest augmenting paths. Rows and columns may stay unmatched."""

from typing import NamedTuple

from amrpipe.scoring.kernel.memory import Ints, compiled, zeros

_FAR = 1 << 30
NONE = -1


class Assignment(NamedTuple):
    # The problem: row r has the offers start[r] to start[r + 1].
    start: Ints
    column: Ints
    profit: Ints
    tag: Ints  # for the caller's use
    # The answer. The prices of an offer's row and column together cover its profit.
    pick: Ints  # by row: an offer, or NONE
    row_price: Ints
    column_price: Ints
    # Working space, by column.
    owner: Ints
    distance: Ints
    via_offer: Ints
    via_row: Ints
    reached: Ints


@compiled
def new_assignment(rows: int, columns: int, offers: int) -> Assignment:
    return Assignment(
        zeros(rows + 1),
        zeros(offers),
        zeros(offers),
        zeros(offers),
        zeros(rows),
        zeros(rows),
        zeros(columns),
        zeros(columns),
        zeros(columns),
        zeros(columns),
        zeros(columns),
        zeros(columns),
    )


@compiled
def assign(table: Assignment, rows: int) -> int:
    """Pick the offers of greatest total profit, and return the steps that this took."""
    steps = table.start[rows] + rows
    for offer in range(table.start[rows]):
        column = table.column[offer]
        table.owner[column] = NONE
        table.column_price[column] = 0
        table.distance[column] = _FAR
    for row in range(rows):
        best, pick = 0, NONE
        for offer in range(table.start[row], table.start[row + 1]):
            profit = table.profit[offer]
            if profit > best:
                best, pick = profit, NONE
            if profit == best and pick == NONE and table.owner[table.column[offer]] == NONE:
                pick = offer
        table.row_price[row] = best
        table.pick[row] = pick
        if pick != NONE:
            table.owner[table.column[pick]] = row
    for row in range(rows):
        if table.pick[row] == NONE and table.row_price[row] > 0:
            steps += _augment(table, row)
    return steps


@compiled
def _augment(table: Assignment, first_row: int) -> int:
    """Dijkstra's search, which ends at a free column or at a row that is best left unmatched."""
    steps = settled = reached = length = 0
    row = leaver = first_row
    leaving_length = table.row_price[row]
    end = NONE
    while True:
        base = length + table.row_price[row]
        if base < leaving_length:
            leaver, leaving_length = row, base
        for offer in range(table.start[row], table.start[row + 1]):
            column = table.column[offer]
            distance = base + table.column_price[column] - table.profit[offer]
            if distance < table.distance[column] and distance < leaving_length:
                if table.distance[column] == _FAR:
                    table.reached[reached] = column
                    reached += 1
                table.distance[column] = distance
                table.via_offer[column] = offer
                table.via_row[column] = row
        steps += table.start[row + 1] - table.start[row] + reached - settled

        nearest, length = NONE, leaving_length
        for place in range(settled, reached):
            column = table.reached[place]
            distance = table.distance[column]
            if distance < length or (distance == length and table.owner[column] == NONE):
                nearest, length = place, distance
        if nearest == NONE:
            break
        column = table.reached[nearest]
        if table.owner[column] == NONE:
            end = column
            break
        table.reached[nearest] = table.reached[settled]
        table.reached[settled] = column
        settled += 1
        row = table.owner[column]

    table.row_price[first_row] -= length
    for place in range(reached):
        column = table.reached[place]
        if place < settled:
            table.column_price[column] += length - table.distance[column]
            table.row_price[table.owner[column]] -= length - table.distance[column]
        table.distance[column] = _FAR

    if end == NONE and leaver != first_row:
        end = table.column[table.pick[leaver]]
        table.pick[leaver] = NONE
    while end != NONE:
        row = table.via_row[end]
        given_up = table.pick[row]
        table.pick[row] = table.via_offer[end]
        table.owner[end] = row
        end = NONE if given_up == NONE else table.column[given_up]
    return steps
