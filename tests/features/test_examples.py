"""The mask M, the targets of a batch, and the baseline's fixed alignments."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from amrpipe.annotate.sentence import Sentence
from amrpipe.features.examples import ExampleTable
from amrpipe.features.ids import Ids
from amrpipe.features.plan import MAX_CELLS, batches_under, training_batches
from amrpipe.features.sentences import SentenceTable
from amrpipe.features.vectors import NoVectors
from amrpipe.lexicon.lexicon import read_lexicon
from amrpipe.model.concepts import ConceptScores, node_likelihood
from tests.fixtures.graphs import amr_of, words_of


@pytest.fixture(scope="module")
def ids(tiny_corpus):
    return Ids(read_lexicon(tiny_corpus.job(tiny_corpus.root).lexicon))


@pytest.fixture
def batch_of(ids):
    def make(sentence, graph, spans=None):
        words, amr = words_of(sentence), amr_of(graph)
        vectors = NoVectors().embed([words])
        sentences = SentenceTable([Sentence([], [], words)], vectors, ids, "cpu")
        groups = ids.lexicon.packer.pack(amr, words)
        table = ExampleTable(sentences, [amr], [groups], ids, spans and [spans])
        return table.batch(np.array([0]), fixed=spans is not None)

    return make


def rows(mask):
    return ["".join(str(int(cell)) for cell in row) for row in mask[0].bool().tolist()]


def test_a_node_takes_its_copies_or_else_the_open_words_and_null_takes_any(batch_of):
    nodes = batch_of(
        "Yaks would graze on it .", "(g / graze-01 :ARG0 (y / yak) :mod (q / qqq))"
    ).nodes
    assert rows(nodes.allowed) == ["001000", "100000", "101010", *["111111"] * 3]
    # The last label is neither frequent nor copied, so each word that it may take counts as a copy.
    assert rows(nodes.copies) == ["001000", "100000", "101010", *["000000"] * 3]


def test_the_mask_opens_when_nodes_outnumber_their_copies(batch_of):
    nodes = batch_of("yaks and one", "(a / and :op1 (y / yak) :op2 (y2 / yak))").nodes
    assert rows(nodes.allowed) == ["010", "111", "111"]
    assert rows(nodes.copies) == ["010", "100", "100"]


def test_no_row_is_empty_and_none_takes_a_padding_word(batch_of):
    nodes = batch_of("on .", "(y / yak :mod (q / qqq) :mod (z / zzz))").nodes
    assert rows(nodes.allowed) == ["110"] * 3


def test_roles_are_stored_between_unpacked_nodes_without_wiki(batch_of, ids):
    graph = '(g / go-02 :ARG0 (p / person :wiki - :name (n / name :op1 "Bo")) :rare (y / yak))'
    batch = batch_of("Bo goes by yak", graph)
    assert batch.parts.node.tolist() == [[0, 1, 1, 1, 2]]
    edges = {
        (source, ids.lexicon.roles[batch.roles[0, source, target]], target)
        for source, target in batch.roles[0].nonzero().tolist()
    }
    assert edges == {(0, ":ARG0", 1), (2, ":name~reversed", 1), (2, ":op1", 3)}


def test_fixed_alignments_fall_back_on_copies_and_then_on_unaligned_words(batch_of):
    graph = "(g / graze-01 :ARG0 (y / yak) :mod (q / qqq))"
    fixed = batch_of("big yaks graze here", graph, [(2, 3), None, None]).fixed
    assert rows(fixed) == ["0010", "0100", "1101", "0000"]
    torch.testing.assert_close(fixed[0].sum(1), torch.tensor([1.0, 1, 1, 0]))


def test_copying_narrows_a_given_span(batch_of):
    graph = '(n / name :op1 "New" :op2 "York")'
    assert rows(batch_of("to New York", graph, [(1, 3)] * 3).fixed) == ["010", "001", "000"]


def test_a_node_is_possible_at_the_word_that_it_is_fixed_to(batch_of, ids):
    batch = batch_of("yaks on grass", "(y / yak :mod (q / qqq))", [(2, 3), (1, 2)])
    sizes = ids.sizes(0)
    widths = sizes.categories, sizes.labels, sizes.auxes
    scores = ConceptScores(*(torch.zeros(1, 3, width).log_softmax(-1) for width in widths))
    assert rows(batch.fixed) == ["001", "010", "000"]
    assert (node_likelihood(scores, batch.nodes)[batch.fixed > 0] > -20).all()


@given(st.lists(st.integers(1, 60), min_size=1, max_size=80), st.integers(1, 100))
def test_batches_hold_each_sentence_once_and_keep_to_their_budget(lengths, size):
    everything, lengths = list(range(len(lengths))), np.array(lengths)
    under = batches_under(lengths, size)
    assert all(len(batch) == 1 or len(batch) * lengths[batch].max() <= size for batch in under)
    planned = training_batches(lengths, size, np.random.default_rng(0))
    share = lengths.sum() / -(-len(lengths) // size)
    assert all(0 < lengths[batch].sum() <= share + lengths.max() for batch in planned)
    assert sorted(np.concatenate(under)) == sorted(np.concatenate(planned)) == everything


def test_long_sentences_get_batches_that_fit_in_memory():
    lengths = np.array([20] * 500 + [150] * 30 + [512] * 2)
    planned = training_batches(lengths, 64, np.random.default_rng(0))
    assert sorted(np.concatenate(planned)) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * lengths[b].max() ** 2 <= MAX_CELLS for b in planned)
    assert max(map(len, planned)) > 64
