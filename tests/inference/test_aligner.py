import pytest

import amrpipe
from amrpipe.annotate.sentence import MAX_NODES, Utterance
from amrpipe.annotate.stage import read_utterances
from amrpipe.corpus.splits import read_graphs
from amrpipe.errors import ModelError
from amrpipe.inference.aligner import load_aligner
from tests.fixtures.graphs import amr_of
from tests.fixtures.tiny import tiny_settings


@pytest.fixture(scope="module")
def aligner(tiny_model):
    return load_aligner(tiny_model, device="cpu")


def align(aligner, sentence, graph):
    (aligned,) = aligner.align([(Utterance(sentence), amr_of(graph))])
    return aligned


def test_a_group_shares_its_word_and_a_wiki_link_has_none(aligner):
    graph = """(s / see-01 :ARG0 (p / person :wiki - :name (n / name :op1 "Anna"))
                  :ARG1 (y / yak :quant 200))"""
    found = align(aligner, "Anna saw two hundred yaks.", graph).alignment
    assert found == [(1, 2), (0, 1), None, (0, 1), (0, 1), (4, 5), (2, 4)]


def test_no_word_is_taken_twice(aligner):
    found = align(aligner, "yak yak", "(y / yak :mod (y2 / yak) :mod (y3 / yak))").alignment
    assert sorted(found, key=str) == [(0, 1), (1, 2), None]


def test_alignments_have_no_noise_and_do_not_depend_on_neighbours(aligner, tiny_training):
    corpus = tiny_training.corpus
    pairs = list(zip(read_utterances(corpus, "dev"), read_graphs(corpus, "dev"), strict=True))
    assert list(aligner.align(pairs)) == [next(aligner.align([pair])) for pair in pairs]


def test_an_empty_sentence_and_a_huge_graph_stay_unaligned(aligner):
    assert align(aligner, "", "(y / yak)").alignment == [None]
    huge = align(aligner, "yak", "(y / yak" + " :quant 1" * MAX_NODES + ")")
    assert (huge.refusal, set(huge.alignment)) == ("more than 1,000 nodes", {None})


def test_a_pre_align_model_parses_and_is_refused_as_an_aligner(tiny_corpus, tmp_path):
    model = tiny_corpus.train(tmp_path, tiny_settings(alignment="fixed", epochs=1))
    assert len(amrpipe.load(model).parse(["Birds sing."])) == 1
    with pytest.raises(ModelError, match=r"has no aligner.*pre-align"):
        load_aligner(model)
