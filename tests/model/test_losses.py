"""Sinkhorn and each term, against loops over single cells."""

import math
from itertools import permutations, product
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy import integrate, stats
from torch.testing import assert_close

from amrpipe.model import losses
from amrpipe.model.alignment import gumbel_noise, relax, within_mask
from amrpipe.model.batch import COPY, NULL
from amrpipe.model.concepts import ConceptScores, node_likelihood
from amrpipe.model.relations import RelationScores


@pytest.fixture
def batch(examples):
    torch.manual_seed(0)
    return examples[0].batch(np.arange(4), fixed=True)


@pytest.fixture
def heads(examples, batch):
    sizes, shape = examples[1], batch.nodes.category.shape
    widths = (sizes.categories, sizes.labels, sizes.auxes)
    return ConceptScores(*(torch.randn(*shape, n).double().log_softmax(-1) for n in widths))


def squares(scores, allowed=None):
    allowed = torch.ones_like(scores, dtype=torch.bool) if allowed is None else allowed
    return SimpleNamespace(allowed=allowed, sizes=torch.full([len(scores)], scores.shape[1]))


def probability(heads, nodes, row, node, word):
    category, label, aux = (head[row, word].exp() for head in heads)
    listed = 0 if nodes.label[row, node] == COPY else label[nodes.label[row, node]]
    either = listed + label[COPY] * nodes.copies[row, node, word]
    return float(category[nodes.category[row, node]] * aux[nodes.aux[row, node]] * either)


@pytest.mark.parametrize("steps", [0, 1, 10])
def test_sinkhorn_matches_division_in_probability_space(steps):
    torch.manual_seed(0)
    scores = torch.randn(3, 6, 6).double()
    allowed = (torch.rand(3, 6, 6) < 0.6) | torch.eye(6, dtype=torch.bool)
    sizes = [6, 3, 1]
    found = relax(scores, SimpleNamespace(allowed=allowed, sizes=torch.tensor(sizes)), steps).exp()
    for row, size in enumerate(sizes):
        expected = (scores[row].exp() * allowed[row])[:size, :size]
        for _ in range(steps):
            expected = expected / expected.sum(0)
            expected = expected / expected.sum(1, keepdim=True)
        assert_close(found[row, :size, :size], expected / expected.sum(1, keepdim=True))
        assert not found[row, :size, size:].any()
        assert not found[row, size:, :size].any()


def test_cold_sinkhorn_finds_the_best_permutation():
    torch.manual_seed(0)
    scores = torch.randn(5, 4, 4).double()
    found = relax(scores / 0.02, squares(scores), 500).argmax(2)
    for square, order in zip(scores, found.tolist(), strict=True):
        assert tuple(order) == max(permutations(range(4)), key=lambda p: square[range(4), p].sum())


def test_an_infeasible_mask_stays_finite_and_the_relations_see_only_allowed_words():
    scores = torch.zeros(1, 3, 3, requires_grad=True)
    allowed = torch.tensor([[[1, 0, 0], [1, 0, 0], [1, 1, 0]]]).bool()
    log_alignment = relax(scores, squares(scores, allowed), 10)
    assert log_alignment.exp()[0, :, 2].sum() > 0.5  # the revived column
    alignment = within_mask(log_alignment, allowed)
    assert not alignment[~allowed].any()
    assert_close(alignment.sum(2), torch.ones(1, 3))
    alignment.square().sum().backward()
    assert scores.grad.isfinite().all()


def test_the_noise_is_standard_gumbel():
    torch.manual_seed(0)
    assert stats.kstest(gumbel_noise(torch.empty(20_000)).numpy(), "gumbel_r").pvalue > 0.01


@pytest.mark.parametrize(("score", "t", "t0"), [(0.96, 1, 5), (3.0, 1, 5), (-0.5, 2, 1), (0, 1, 1)])
def test_the_exact_kl_matches_numerical_integration(score, t, t0):
    posterior, prior = stats.gumbel_r(score / t, 1 / t), stats.gumbel_r(0, 1 / t0)
    x = np.linspace(score / t - 6, score / t + 40, 20_001)
    expected = integrate.simpson(posterior.pdf(x) * (posterior.logpdf(x) - prior.logpdf(x)), x=x)
    scores = torch.full((1, 3, 3), score).double()
    found = losses.kl_term(scores, torch.tensor([2]), t0 / t, exact=True)
    assert float(found) == pytest.approx(4 * expected, rel=1e-5, abs=1e-8)


def test_the_floor_is_the_exponential_part_and_never_overflows():
    def floor(score):
        scores = torch.tensor([[[score]]], requires_grad=True)
        term = losses.kl_term(scores, torch.tensor([1]), 5.0, exact=False)
        return term.item(), torch.autograd.grad(term, scores)[0].item()

    assert floor(0.5)[0] == pytest.approx(120 * math.exp(-2.5))
    value, slope = floor(-1000.0)
    assert 0 < value < math.inf
    assert -math.inf < slope < 0


@pytest.mark.parametrize("soft", [True, False])
def test_the_concept_loss(batch, heads, soft):
    nodes = batch.nodes
    log_alignment = torch.randn(nodes.allowed.shape).double().log_softmax(2)
    expected = 0.0
    for row, size in enumerate(nodes.sizes.tolist()):
        for node in range(size):
            cells = [
                math.exp(log_alignment[row, node, word])
                * probability(heads, nodes, row, node, word)
                for word in range(size)
                if nodes.allowed[row, node, word]
            ]
            expected -= 2 * math.log(sum(map(math.sqrt, cells))) if soft else math.log(sum(cells))
    found = losses.concept_loss(log_alignment, node_likelihood(heads, nodes), nodes, soft)
    assert float(found) == pytest.approx(expected)


def test_the_concept_loss_under_fixed_alignments(batch, heads):
    nodes, fixed, expected = batch.nodes, batch.fixed.double(), 0.0
    for row, length in enumerate(batch.words.lengths.tolist()):
        for node in range(nodes.counts[row]):
            chances = [probability(heads, nodes, row, node, word) for word in range(length)]
            expected -= math.log(fixed[row, node, :length].numpy() @ chances)
        for word in range(length):
            free = max(0, 1 - float(fixed[row, :, word].sum()))
            expected -= free * sum(float(head[row, word, NULL]) for head in heads)
    found = losses.fixed_concept_loss(heads, node_likelihood(heads, nodes), fixed, batch)
    assert float(found) == pytest.approx(expected)


def test_overlap_counts_what_a_real_word_has_beyond_one_node():
    alignment = torch.tensor([[[0.9, 0.1, 0.8], [0.6, 0.4, 0.8], [0.7, 0.7, 0.8]]])
    assert float(losses.overlap(alignment.log(), torch.tensor([2]))) == pytest.approx(0.5)


def test_the_relation_and_root_losses(examples, batch):
    parts, width = batch.parts, batch.roles.shape[1]
    roles = torch.randn(parts.total, width, examples[1].roles).double().log_softmax(-1)
    scores = RelationScores(roles, torch.randn(4, width).log_softmax(-1))
    expected, first = 0.0, 0
    for row, count in enumerate(parts.counts.tolist()):
        for source, target in product(range(count), repeat=2):
            expected -= float(roles[first + source, target, batch.roles[row, source, target]])
        first += count
    assert float(losses.relation_loss(scores, batch)) == pytest.approx(expected)
    root = -sum(scores.root[row, part] for row, part in enumerate(batch.root))
    assert_close(losses.root_loss(scores, batch), root)
