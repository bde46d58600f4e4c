"""The tuned network computes what the plain version does."""

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from amrpipe.inference.folder import load_model
from amrpipe.model.network import Network
from amrpipe.training.metrics_log import read_log
from benchmarks.plain import PlainNetwork, shuffled_batches, train_plain
from tests.fixtures.networks import fixed_noise, random_network
from tests.fixtures.tiny import tiny_settings


@pytest.mark.parametrize(
    "changes",
    [{}, {"relation_layers": 1, "temperature": 2.0, "kl_weight": 0.5, "sinkhorn_steps": 2}],
)
def test_each_term_and_its_gradients_match(examples, same_noise, changes):
    table, sizes = examples
    batch = table.batch(np.arange(8))
    network = random_network(sizes, tiny_settings(**changes))
    plain = PlainNetwork(network).eval()
    found, expected = network(batch), plain(batch, fixed_noise(batch.nodes.allowed.float()))
    assert set(found) == set(expected) == {"concept", "kl", "overlap", "relation", "root"}
    for name in expected:
        assert expected[name] > 0
        assert_close(found[name], expected[name], rtol=1e-3, atol=0)
        for model, terms in ((network, found), (plain, expected)):
            for weight in model.parameters():
                weight.grad = torch.zeros_like(weight)
            terms[name].backward(retain_graph=True)
        for wanted, gradient in plain.pairs(network, lambda weight: weight.grad):
            assert_close(gradient, wanted, rtol=0, atol=2e-3 * float(wanted.abs().max()) + 1e-7)


def test_every_weight_is_copied_both_ways(examples):
    source = random_network(examples[1], tiny_settings())
    target, plain = Network(examples[1], tiny_settings()), PlainNetwork(source)
    plain.copy_to(target)
    assert_close(target.state_dict(), source.state_dict(), rtol=0, atol=0)
    assert sum(map(torch.numel, plain.parameters())) == sum(map(torch.numel, source.parameters()))


def test_other_variants_are_refused(examples):
    with pytest.raises(ValueError, match="relation_passes"):
        PlainNetwork(Network(examples[1], tiny_settings(relation_passes="one")))


def test_shuffled_batches_hold_each_sentence_once():
    batches = shuffled_batches(np.ones(10), 4, np.random.default_rng(0))
    assert list(map(len, batches)) == [4, 4, 2]
    assert sorted(np.concatenate(batches)) == list(range(10))


def test_the_plain_version_trains_a_model_that_loads(tiny_corpus, tmp_path):
    job = tiny_corpus.job(tmp_path, tiny_settings(learning_rate=0.05))
    train_plain(job)
    first, second = (sum(row["losses"].values()) for row in read_log(job.metrics).epochs)
    assert second < first
    assert load_model(job.model).ensemble.networks[0].relations.biaffine.pair.weight.any()
