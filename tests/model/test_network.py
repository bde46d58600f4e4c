from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from amrpipe.model.alignment import locality_bonus, relax
from amrpipe.model.layers import Dropout, FlaggedBiLSTM
from amrpipe.model.network import Ensemble
from amrpipe.model.relations import AttentionFeatures
from tests.fixtures.networks import random_network
from tests.fixtures.tiny import tiny_settings

ROWS = np.arange(8)
pytestmark = pytest.mark.usefixtures("same_noise")


def terms_of(examples, rows=ROWS, **changes):
    table, sizes = examples
    batch = table.batch(rows, fixed=changes.get("alignment") == "fixed")
    return random_network(sizes, tiny_settings(**changes))(batch)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"alignment": "fixed"},
        {"sinkhorn": False, "kl": "exact", "relation_passes": "one"},
        {"soft_loss": False, "relation_layers": 2},
        {"relation_passes": "one", "pair_features": True, "node_context": True, "locality": 1},
    ],
)
@torch.no_grad()
def test_padding_changes_nothing(examples, changes):
    sizes = examples[0].sizes
    alone = [terms_of(examples, ROWS[[row]], **changes) for row in ROWS]
    for name, together in terms_of(examples, **changes).items():
        weights = np.ones(len(ROWS)) if name == "root" else sizes / sizes.sum()
        expected = weights @ [float(terms[name]) for terms in alone]
        assert float(together) == pytest.approx(expected, rel=1e-4), name


@torch.no_grad()
def test_a_pair_sees_the_attention_of_its_own_words_in_both_directions():
    torch.manual_seed(0)
    features, attention = AttentionFeatures(3, 4), torch.randint(256, (2, 5, 5, 3))
    sentence, own, others = torch.tensor([1, 0]), torch.tensor([[2], [4]]), torch.randint(5, (2, 6))
    found = features(attention, sentence, own, others)
    for source, part in np.ndindex(2, 6):
        square, i, j = attention[sentence[source]], own[source, 0], others[source, part]
        levels = torch.cat([square[i, j], square[j, i]])
        assert_close(found[source, part], features.linear(3 * (levels / 255 - 0.1)))


def test_the_relation_loss_reaches_the_aligner_and_not_the_concepts(examples):
    network = random_network(examples[1], tiny_settings())
    network(examples[0].batch(ROWS))["relation"].backward()
    assert all(weight.grad.any() for weight in network.aligner.parameters())
    assert all(weight.grad is None for weight in network.concepts.parameters())


@torch.no_grad()
def test_no_sinkhorn_reg_drops_the_overlap_alone(examples):
    full = terms_of(examples)
    assert full.pop("overlap") > 0
    assert terms_of(examples, overlap_weight=0) == full


@torch.no_grad()
def test_no_soft_loss_changes_the_concept_term_alone(examples):
    full, hard = terms_of(examples), terms_of(examples, soft_loss=False)
    assert hard.pop("concept") > full.pop("concept")
    assert hard == full


@torch.no_grad()
def test_no_sinkhorn_takes_a_softmax_of_each_row(examples, monkeypatch):
    calls = []

    def watched(scores, nodes, steps):
        calls.append((scores, nodes.allowed, relax(scores, nodes, steps).exp()))
        return calls[-1][2].log()

    monkeypatch.setattr("amrpipe.model.network.relax", watched)
    full, free = (terms_of(examples, ROWS[[4]], sinkhorn=on) for on in (True, False))
    scores, allowed, alignment = calls[1]
    assert_close(alignment, scores.masked_fill(~allowed, -torch.inf).softmax(2))
    assert free["overlap"] > full["overlap"]


@pytest.mark.parametrize(("passes", "shared"), [("one", True), ("multi", False)])
@torch.no_grad()
def test_one_pass_gives_a_word_the_same_state_for_every_head(examples, passes, shared):
    model = random_network(examples[1], tiny_settings(relation_passes=passes)).relations
    inputs, alignment = torch.randn(1, 3, model.input.size), torch.eye(3)[None]
    passes = torch.zeros(3, dtype=torch.long), torch.arange(3)
    states = model.encoder(inputs, torch.tensor([3]), alignment, *passes)
    assert torch.equal(states[0], states[1]) == shared


def test_pre_align_has_no_aligner_and_none_of_its_terms(examples):
    network = random_network(examples[1], tiny_settings(alignment="fixed"))
    assert not [name for name in network.state_dict() if "aligner" in name]
    assert set(terms_of(examples, alignment="fixed")) == {"concept", "relation", "root"}


def test_shared_projections_equal_whole_passes():
    torch.manual_seed(0)
    layer, inputs, flags = FlaggedBiLSTM(3, 4), torch.randn(2, 5, 3), torch.rand(3, 5)
    lengths, sentence = torch.tensor([5, 2]), torch.tensor([0, 1, 1])
    whole = layer(torch.cat([inputs[sentence], flags[..., None]], -1), lengths[sentence])
    assert_close(layer.passes(inputs, lengths, sentence, flags), whole)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    ones = torch.ones(25_001, 5)
    dropped = Dropout(0.3)(ones)
    assert_close((dropped == 0).float().mean(0), torch.full([5], 0.3), atol=0.01, rtol=0)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert torch.equal(Dropout(0.3).eval()(ones), ones)


@torch.no_grad()
def test_locality_tells_equal_nodes_apart_by_their_neighbours():
    # "dog barks and cat bites dog": nodes dog, bark, bite, dog, and two NULL rows.
    allowed = torch.ones(1, 6, 6, dtype=torch.bool)
    allowed[0, :4] = False
    for node, words in enumerate([[0, 5], [1], [4], [0, 5]]):
        allowed[0, node, words] = True
    links = torch.zeros(1, 6, 6)
    links[0, [0, 2, 1, 3], [2, 0, 3, 1]] = 1  # the first dog is bitten, and the second barks
    nodes = SimpleNamespace(allowed=allowed, links=links, sizes=torch.tensor([6]))
    bonus = locality_bonus(torch.zeros(1, 6, 6), nodes, weight=2)[0]
    assert_close(bonus[0, [0, 5]], torch.tensor([-2 * np.log(5 / 2), 0], dtype=torch.float32))
    assert_close(bonus[3, [0, 5]], torch.tensor([0, -2 * np.log(5 / 2)], dtype=torch.float32))
    assert not bonus[4:].any()


def test_an_ensemble_averages_its_members_probabilities(examples):
    table, sizes = examples
    ensemble, words = Ensemble(sizes, tiny_settings(ensemble=2)).eval(), table.batch(ROWS).words
    first, second = (network.concepts(words).category.exp() for network in ensemble.networks)
    assert not torch.allclose(first, second)
    assert_close(ensemble.concept_scores(words).category.exp(), (first + second) / 2)
