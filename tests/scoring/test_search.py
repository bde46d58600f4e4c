"""The compiled search, held to enumeration and to an integer programme."""

import itertools
import random
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp

from amrpipe.scoring import native
from amrpipe.scoring.hill_climbing import HillClimber
from amrpipe.scoring.matching import best_match
from amrpipe.scoring.triples import INSTANCE, Triples


def random_graph(generator, nodes, edges, concepts, roles):
    """Few labels make many ties. Loops, parallel edges and cycles all occur."""
    pick = generator.randrange
    attributes = [(node, INSTANCE, f"c{pick(concepts)}") for node in range(nodes)]
    attributes += sorted({(pick(nodes), ":a", f"{pick(2)}") for _ in range(pick(3))})
    relations = sorted({(pick(nodes), f":r{pick(roles)}", pick(nodes)) for _ in range(edges)})
    return Triples([f"v{node}" for node in range(nodes)], attributes, relations)


def count(first, second, mapping):
    attributes = {(mapping[node], role, value) for node, role, value in first.attributes}
    relations = {(mapping[a], role, mapping[b]) for a, role, b in first.relations}
    return len(attributes & set(second.attributes)) + len(relations & set(second.relations))


def enumerated(first, second):
    size = len(first.variables)
    targets = range(max(size, len(second.variables)))
    return max(count(first, second, mapping) for mapping in itertools.permutations(targets, size))


def programmed(first, second):
    rows, columns = len(first.variables), len(second.variables)
    pairs = [(e, f) for e in first.relations for f in second.relations if e[1] == f[1]]
    gains = np.concatenate([np.zeros(rows * columns), np.ones(len(pairs))])
    for (i, *ours), (k, *theirs) in itertools.product(first.attributes, second.attributes):
        gains[i * columns + k] += ours == theirs
    cell = np.eye(len(gains))
    cells = cell[: rows * columns].reshape(rows, columns, -1)
    once = np.concatenate([cells.sum(axis=0), cells.sum(axis=1)])
    needs = {}
    for place, (e, f) in enumerate(pairs, rows * columns):
        for end, owner in itertools.product((0, 2), ((0, e), (1, f))):
            key = (owner, end, e[end], f[end])
            needs[key] = needs.get(key, -cells[e[end], f[end]]) + cell[place]
    limits = [LinearConstraint(once, ub=1), LinearConstraint(np.array([*needs.values()]), ub=0)]
    return round(-milp(-gains, integrality=1, bounds=(0, 1), constraints=limits).fun)


def check(first, second, optimum):
    match = best_match(first, second)
    assert match.matched == match.ceiling == optimum == count(first, second, match.mapping)
    used = [node for node in match.mapping if node >= 0]
    assert len(used) == len(set(used))
    for budget in (1, 300, 5000):
        cut = best_match(first, second, budget)
        assert count(first, second, cut.mapping) == cut.matched <= optimum <= cut.ceiling
        assert cut == best_match(first, second, budget)


def test_small_graphs_against_enumeration():
    generator = random.Random(1)
    for _ in range(500):
        labels = generator.randint(1, 4), generator.randint(1, 3)
        first, second = (
            random_graph(generator, generator.randint(1, 6), generator.randrange(14), *labels)
            for _ in range(2)
        )
        check(first, second, enumerated(first, second))


def test_larger_graphs_against_an_integer_programme():
    generator = random.Random(2)
    for _ in range(12):
        first, second = (random_graph(generator, generator.randint(9, 12), 14, 4, 2) for _ in "ab")
        check(first, second, programmed(first, second))


def test_the_budget_ends_a_hopeless_search():
    generator = random.Random(3)
    first, second = (random_graph(generator, 150, 300, 2, 1) for _ in range(2))
    match = best_match(first, second, 2_000_000)
    assert count(first, second, match.mapping) == match.matched < match.ceiling


def test_hill_climbing_repeats_and_never_beats_the_optimum():
    generator = random.Random(4)
    pairs = [[random_graph(generator, 10, 14, 3, 2) for _ in range(2)] for _ in range(15)]
    state = random.getstate()
    climbed = [HillClimber(0).matched(*pair) for pair in pairs]
    climber = HillClimber(0)
    assert [climber.matched(*pair) for pair in reversed(pairs)] == climbed[::-1]
    assert random.getstate() == state
    losses = [best_match(*pair).matched - found for pair, found in zip(pairs, climbed, strict=True)]
    assert min(losses) == 0 < max(losses)


@pytest.fixture
def compiled(monkeypatch):
    """Stands in for the compiler with its real output, and lists the calls."""
    code, calls = native._object_code(), []
    monkeypatch.setattr(native, "_compile", lambda: calls.append(1) or code)
    return code, calls


def test_code_is_compiled_once_and_again_if_damaged(compiled, monkeypatch, tmp_path):
    code, calls = compiled
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert native._object_code() == native._object_code() == code
    assert len(calls) == 1
    (kept,) = (tmp_path / "amrpipe").iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert native._object_code() == code
    assert len(calls) == 2


def test_a_cache_that_cannot_be_written_is_no_obstacle(compiled, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert native._object_code() == compiled[0]


def test_the_usual_command_loads_nothing_heavy(tmp_path):
    native.load_search()
    path = tmp_path / "one.amr"
    path.write_text("(n / nap-01 :ARG0 (c / cat))")
    command = [sys.executable, "-X", "importtime", "-m", "amrpipe", "score", path, path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "100.00" in done.stdout
    assert "llvmlite" in loaded
    assert not loaded & {"torch", "pandas", "numpy", "numba", "scipy", "typer", "penman"}
