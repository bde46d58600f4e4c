from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from amrpipe.decode.edges import choose_edges

SEEDS = st.integers(0, 2**32 - 1)
REVERSED = np.array([False, False, True])


def edges_for(n_nodes, likely, constants=()):
    odds = np.full((n_nodes, n_nodes, 3), -9, np.float32)
    for edge, value in likely.items():
        odds[edge] = value
    return set(choose_edges(odds, np.isin(np.arange(n_nodes), constants), REVERSED))


@given(SEEDS, st.integers(1, 9), st.sampled_from([-20, 0, 20]), st.sampled_from([0, 1, 30]))
def test_the_three_constraints_hold_on_random_scores(seed, n_nodes, mean, spread):
    random = np.random.default_rng(seed)
    odds = random.normal(mean, spread, (n_nodes, n_nodes, 3)).astype(np.float32)
    constant = random.random(n_nodes) < 0.4
    constant[random.integers(n_nodes)] = False
    edges = choose_edges(odds, constant, REVERSED)

    linked = np.zeros((n_nodes, n_nodes), int)
    for source, target, role in edges:
        linked[source, target] += 1
        assert not constant[target if REVERSED[role] else source]
    linked = linked + linked.T
    assert linked.max() <= 1
    assert (linked.sum(0)[constant] == 1).all()
    assert connected_components(linked)[0] == 1
    assert max(Counter((source, role) for source, _, role in edges).values(), default=1) == 1


@given(SEEDS, st.integers(2, 7))
def test_unlikely_edges_form_the_cheapest_spanning_tree(seed, n_nodes):
    # Each target has a role of its own, so that no role is contested.
    costs = np.random.default_rng(seed).uniform(1, 9, (n_nodes, n_nodes))
    odds = np.where(np.eye(n_nodes, dtype=bool), -costs[..., None], -99)
    edges = choose_edges(odds, np.zeros(n_nodes, bool), np.zeros(n_nodes, bool))
    total = sum(costs[source, target] for source, target, _ in edges)
    assert np.isclose(total, minimum_spanning_tree(costs).sum())


def test_likely_edges_make_a_reentrancy():
    likely = {(0, 1, 0): 3, (0, 2, 1): 2, (2, 1, 0): 0.1}
    assert edges_for(3, likely) == set(likely)
    assert len(edges_for(3, likely | {(2, 1, 0): -0.1})) == 2


def test_the_surer_edge_keeps_a_role_and_the_other_node_is_joined_another_way():
    assert edges_for(3, {(0, 1, 0): 2, (0, 2, 0): 3, (0, 1, 1): -1}) == {(0, 2, 0), (0, 1, 1)}


def test_a_head_may_have_many_modifiers():
    likely = {(1, 0, 2): 1, (2, 0, 2): 1}
    assert edges_for(3, likely) == set(likely)


def test_a_constant_keeps_its_best_edge_alone():
    assert edges_for(3, {(0, 1, 0): 1, (2, 0, 2): 5, (1, 2, 1): 4}, [2]) == {(0, 1, 0), (2, 0, 2)}
