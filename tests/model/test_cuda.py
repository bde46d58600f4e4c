"""Run these alone with `pytest -m cuda`. They need no download."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from amrpipe.model.network import Ensemble
from amrpipe.training.learner import Learner
from tests.fixtures.networks import random_network
from tests.fixtures.tiny import tiny_settings

pytestmark = pytest.mark.cuda
ROWS = np.arange(8)
VARIANTS = [{}, {"alignment": "fixed"}, {"relation_passes": "one"}]


def terms_and_gradient(corpus, settings, device, mixed=False):
    table, sizes = corpus.examples(settings, device)
    # cuDNN gives gradients only in training mode, so dropout is set to zero instead.
    network = random_network(sizes, settings).to(device).train()
    with torch.autocast(device, torch.bfloat16, enabled=mixed):
        terms = network(table.batch(ROWS, fixed=settings.alignment == "fixed"))
    sum(terms.values()).backward()
    gradient = torch.cat([weight.grad.flatten() for weight in network.parameters()])
    return {name: term.detach().cpu() for name, term in terms.items()}, gradient.cpu()


@pytest.mark.parametrize("changes", VARIANTS)
@pytest.mark.parametrize(("mixed", "tolerance"), [(False, 5e-3), (True, 0.1)])
def test_losses_and_gradients_agree_with_the_cpu(corpus, same_noise, changes, mixed, tolerance):
    if mixed and not torch.cuda.is_bf16_supported(including_emulation=False):
        pytest.skip("this GPU has no bfloat16")
    settings = tiny_settings(dropout=0, vector_dropout=0, id_dropout=0, **changes)
    expected, expected_gradient = terms_and_gradient(corpus, settings, "cpu")
    found, gradient = terms_and_gradient(corpus, settings, "cuda", mixed)
    assert_close(found, expected, rtol=tolerance, atol=1e-3)
    assert (gradient - expected_gradient).norm() < tolerance * expected_gradient.norm()


@pytest.mark.parametrize("changes", VARIANTS)
def test_a_step_never_waits_for_the_gpu(corpus, changes):
    settings = tiny_settings(**changes)
    table, sizes = corpus.examples(settings, "cuda")
    learner, fixed = Learner(Ensemble(sizes, settings).cuda(), settings), "alignment" in changes
    learner.step(table.batch(ROWS, fixed))  # the first sets up cuDNN and the optimiser
    torch.cuda.set_sync_debug_mode("error")
    try:
        terms = learner.step(table.batch(ROWS[2:], fixed))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert all(term.is_cuda and term.isfinite() for term in terms.values())


def test_a_model_trained_on_a_gpu_parses_without_one(tiny_corpus, tmp_path):
    model = tiny_corpus.train(tmp_path, device="cuda")
    script = "import amrpipe, sys; print(len(amrpipe.load(sys.argv[1]).parse(['Birds sing.'])))"
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    assert subprocess.check_output([sys.executable, "-c", script, model], env=hidden) == b"1\n"
