import numpy as np
import pytest

from tests.fixtures.graphs import records
from tests.fixtures.networks import fixed_noise
from tests.fixtures.tiny import TinyCorpus, demo_records, tiny_settings

INFEASIBLE = records(
    ("Go", "(g / go-02 :mode imperative :ARG0 (y / you) :time (n / now))"),  # more nodes than words
    ("dog .", "(d / dog :mod (d2 / dog))"),  # two nodes, and one word that they may take
)


@pytest.fixture
def same_noise(monkeypatch):
    monkeypatch.setattr("amrpipe.model.network.gumbel_noise", fixed_noise)


@pytest.fixture(scope="package")
def corpus(tmp_path_factory):
    root = tmp_path_factory.mktemp("model")
    return TinyCorpus(root, train=INFEASIBLE + demo_records("train", 6), dev=demo_records("dev", 2))


@pytest.fixture(scope="package")
def examples(corpus):
    """Eight examples with random word vectors, and the sizes of their network."""
    settings = tiny_settings(alignment="fixed")
    cached = corpus.job(corpus.root, settings).vectors / "train.npy"
    vectors = np.random.default_rng(0).normal(size=(len(np.load(cached)), 5))
    np.save(cached, vectors.astype(np.float16))
    return corpus.examples(settings)
