import penman
import pytest

import amrpipe
from amrpipe.annotate.sentence import Utterance
from amrpipe.annotate.stage import read_utterances
from amrpipe.errors import ConfigError, InputError
from amrpipe.inference.stage import decode_corpus
from amrpipe.training.metrics_log import read_log


@pytest.fixture(scope="module")
def parser(tiny_model):
    return amrpipe.load(tiny_model, device="cpu")


@pytest.fixture(scope="module")
def sentences(tiny_training):
    return [utterance.text for utterance in read_utterances(tiny_training.corpus, "dev")]


def test_a_graph_does_not_depend_on_its_neighbours(parser, sentences):
    mixed = ["", *sentences, "the boy sees a dog and " * 8]
    assert parser.parse(mixed) == [parser.parse([sentence])[0] for sentence in mixed]


def test_raw_text_gives_the_graphs_of_the_decode_stage_and_of_selection(
    parser, sentences, tiny_training, tmp_path
):
    job = tiny_training
    decode_corpus(job.model, job.corpus, job.annotated, job.vectors, tmp_path, "cpu")
    graphs = parser.parse(sentences)
    assert graphs == penman.load(tmp_path / "dev.amr", encoding="utf-8")
    scores = amrpipe.score(graphs, job.corpus.parent / "dev.gold.amr", metrics=["smatch"])
    best = max(row["dev"]["smatch"] for row in read_log(job.metrics).epochs)
    assert scores.metrics["smatch"].f1 == pytest.approx(best)


def test_given_tokens_are_what_alignments_count(parser):
    (graph,) = parser.parse([["<b>", "The", "boy", "sleeps"]], alignments=True)
    alignments = penman.surface.alignments(graph)
    assert alignments["b", ":instance", "boy"].indices == (2,)


def test_input_is_read_a_window_at_a_time(parser):
    utterances = iter([Utterance("Birds sing.")] * 5)
    next(parser.analyse(utterances, at_once=2))
    assert len(list(utterances)) == 3


def test_no_sentences_give_no_graphs(parser):
    assert parser.parse([]) == []


@pytest.mark.parametrize("wrong", ["One sentence.", [None], [["a", 1]], [b"bytes"]])
def test_what_is_no_list_of_sentences_is_refused(parser, wrong):
    with pytest.raises(InputError, match="list of"):
        parser.parse(wrong)


@pytest.mark.parametrize(("device", "message"), [("gpu", "Unknown"), ("cuda:99", "no device")])
def test_a_wrong_device_is_refused(tiny_model, device, message):
    with pytest.raises(ConfigError, match=message):
        amrpipe.load(tiny_model, device=device)
