"""The workflow's pre-align stage: a fixed alignment for each training graph."""

import logging
from pathlib import Path

import pyarrow as pa

from amrpipe.amr.graph import from_tree
from amrpipe.amr.records import Record, header
from amrpipe.annotate.stage import SENTENCES
from amrpipe.corpus.tables import GRAPHS, read_table, write_table
from amrpipe.errors import InputError
from amrpipe.files import whole_folder
from amrpipe.prealign.rules import align_by_rules
from amrpipe.prealign.supplied import SuppliedAlignments

logger = logging.getLogger(__name__)

ALIGNMENTS = pa.schema(
    [
        pa.field("id", pa.string(), nullable=False),
        # For each node of `from_tree`, [start, end) over the annotated tokens, or null.
        pa.field("spans", pa.list_(pa.list_(pa.int32())), nullable=False),
    ]
)


def prealign_corpus(corpus: Path, annotated: Path, supplied: list[Path], output: Path) -> None:
    """Take alignments from the `supplied` files; JAMR's rules align whatever those lack."""
    graphs = read_table(corpus / "train.parquet", GRAPHS)
    sentences = read_table(annotated / "train.parquet", SENTENCES)
    files = SuppliedAlignments(supplied)
    rows, lacking = [], []
    for graph, sentence in zip(graphs, sentences, strict=True):
        headers = header("id", graph["id"]), header("snt", graph["sentence"])
        record = Record(headers, graph["graph"], graph["source"], graph["line"])
        spans = files.align(record, sentence["tokens"])
        if spans is None:
            lacking.append(graph["id"])
            spans = align_by_rules(sentence["tokens"], from_tree(record.tree()))
        rows.append({"id": graph["id"], "spans": spans})

    if supplied and lacking:
        names = ", ".join(map(str, supplied))
        if len(lacking) == len(rows):
            raise InputError(
                f"no training sentence is in {names}. Supply the alignments of the training "
                "split, or leave `alignments` out to use JAMR's rules."
            )
        logger.warning(
            "%d of %d training sentences (the first has id %s) are not in %s; "
            "JAMR's rules aligned them",
            *(len(lacking), len(rows), lacking[0], names),
        )
    with whole_folder(output) as folder:
        write_table(folder / "train.parquet", rows, ALIGNMENTS)
