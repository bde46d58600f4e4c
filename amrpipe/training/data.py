"""A job's prepared tables, on the device."""

import logging
from dataclasses import dataclass

import numpy as np

from amrpipe.amr.graph import Alignment, Amr
from amrpipe.annotate.sentence import MAX_NODES
from amrpipe.annotate.stage import read_sentences
from amrpipe.corpus.splits import read_graphs
from amrpipe.corpus.tables import GRAPHS, read_table
from amrpipe.errors import TrainingError
from amrpipe.features.examples import ExampleTable
from amrpipe.features.ids import Ids
from amrpipe.features.sentences import SentenceTable
from amrpipe.features.stage import read_vectors
from amrpipe.prealign.stage import ALIGNMENTS
from amrpipe.recategorize.stage import read_groups
from amrpipe.training.job import Job

logger = logging.getLogger(__name__)

_WORDS_FOR_STATISTICS = 50_000


@dataclass(frozen=True)
class Data:
    train: ExampleTable
    rows: np.ndarray  # the examples that can be trained on
    vector_sample: np.ndarray  # [words, vector]
    n_heads: int
    dev: SentenceTable
    dev_graphs: list[Amr]
    dev_texts: list[str]  # PENMAN


def load_data(job: Job, ids: Ids, device: str) -> Data:
    graphs, vectors = read_graphs(job.corpus, "train"), read_vectors(job.vectors, "train")
    origins = [
        ids.lexicon.corpora.index(row["corpus"])
        for row in read_table(job.corpus / "train.parquet", GRAPHS)
    ]
    sentences = SentenceTable(read_sentences(job.annotated, "train"), vectors, ids, device, origins)
    rows = np.flatnonzero((sentences.lengths > 0) & [len(g.nodes) <= MAX_NODES for g in graphs])
    if not len(rows):
        raise TrainingError("No training sentence has any words.")
    if len(rows) < len(graphs):
        logger.warning(
            "%d training graphs are left out: their sentences are empty or too long, or they "
            "have more than %d nodes",
            *(len(graphs) - len(rows), MAX_NODES),
        )
    dev = read_sentences(job.annotated, "dev")
    return Data(
        ExampleTable(sentences, graphs, read_groups(job.packed, "train"), ids, _alignments(job)),
        rows,
        vectors.words[:: -(-len(vectors.words) // _WORDS_FOR_STATISTICS)],
        0 if vectors.attention is None else vectors.attention.shape[1],
        SentenceTable(dev, read_vectors(job.vectors, "dev"), ids, device),
        read_graphs(job.corpus, "dev"),
        [row["graph"] for row in read_table(job.corpus / "dev.parquet", GRAPHS)],
    )


def _alignments(job: Job) -> list[Alignment] | None:
    if job.prealigned is None:
        return None
    rows = read_table(job.prealigned / "train.parquet", ALIGNMENTS)
    return [[span and (span[0], span[1]) for span in row["spans"]] for row in rows]
