"""`best` and `fast` as the config has them, over a tiny encoder."""

import penman
import pytest

import amrpipe
from amrpipe.annotate.stage import read_utterances
from amrpipe.config.workflow import load_config
from amrpipe.corpus.splits import read_graphs
from amrpipe.inference.aligner import load_aligner
from amrpipe.inference.stage import decode_corpus
from amrpipe.training.train import train
from tests.fixtures.tiny import TinyCorpus


@pytest.mark.parametrize("variant", ["best", "fast"])
def test_a_variant_keeps_the_promises_of_parse_and_align(variant, encoder_folder, tmp_path):
    changes = {"vectors": str(encoder_folder), "epochs": 4}
    settings = load_config().settings("demo", variant).model_copy(update=changes)
    job = TinyCorpus.from_demo(tmp_path, train=48).job(tmp_path, settings)
    train(job)
    decode_corpus(job.model, job.corpus, job.annotated, job.vectors, tmp_path, "cpu")

    parser, utterances = amrpipe.load(job.model, device="cpu"), read_utterances(job.corpus, "dev")
    sentences = [utterance.text for utterance in utterances]
    assert parser.parse(sentences) == penman.load(tmp_path / "dev.amr", encoding="utf-8")
    mixed = ["", *sentences, "\u200b", "the boy sees a dog and " * 8]
    graphs = parser.parse(mixed)
    assert graphs == [parser.parse([sentence])[0] for sentence in mixed]
    assert any(graph.edges() for graph in graphs)

    pairs = zip(utterances, read_graphs(job.corpus, "dev"), strict=True)
    aligned = list(load_aligner(job.model, device="cpu").align(pairs))
    assert len(aligned) == len(utterances)
    assert all(any(record.alignment) for record in aligned)
