"""The decode stage: a model's graphs for dev and test, from cached annotations and vectors."""

import json
from pathlib import Path
from typing import Any

from scipy.special import softmax

from amrpipe.amr.graph import Amr
from amrpipe.annotate.sentence import MAX_NODES
from amrpipe.annotate.stage import read_sentences, read_utterances
from amrpipe.corpus.splits import read_graphs, splits_in
from amrpipe.features.device import choose_device
from amrpipe.features.sentences import SentenceTable
from amrpipe.features.stage import read_vectors
from amrpipe.files import write_text
from amrpipe.inference.aligner import score_alignments
from amrpipe.inference.folder import load_model
from amrpipe.inference.outputs import format_penman
from amrpipe.inference.parser import as_parse
from amrpipe.inference.predictor import Predictor

_N_HEAT_MAPS = 6
_HEAT_MAP_WORDS = range(5, 17)


def decode_corpus(
    model: Path,
    corpus: Path,
    annotated: Path,
    vectors: Path,
    output: Path,
    device: str = "auto",
    threads: int | None = None,
) -> None:
    device = choose_device(device, threads)
    predictor = Predictor(load_model(model, device))
    for split in splits_in(corpus)[1:]:
        utterances, sentences = read_utterances(corpus, split), read_sentences(annotated, split)
        table = SentenceTable(sentences, read_vectors(vectors, split), predictor.ids, device)
        parses = map(as_parse, utterances, sentences, predictor.predict(table))
        write_text(output / f"{split}.amr", "".join(format_penman(p) + "\n\n" for p in parses))
        if split == "dev":
            names = [utterance.id for utterance in utterances]
            maps = _heat_maps(predictor, table, names, read_graphs(corpus, split))
            write_text(output / "alignments.json", json.dumps({"version": 1, "sentences": maps}))


def _heat_maps(
    predictor: Predictor, table: SentenceTable, names: list[str | None], graphs: list[Amr]
) -> list[dict[str, Any]]:
    """For the report: where the aligner puts the gold nodes of a few short sentences."""
    if predictor.model.settings.alignment != "latent":
        return []
    graphs = [amr if len(amr.nodes) <= MAX_NODES else Amr(amr.nodes[:1], ()) for amr in graphs]
    scored = score_alignments(predictor.model, predictor.ids, table, graphs)
    shown = [row for row, length in enumerate(table.lengths) if length in _HEAT_MAP_WORDS]
    return [
        {
            "id": names[row],
            "words": [word.text for word in table.sentences[row].words],
            "nodes": [" ".join(graphs[row].nodes[m].label for m in g.members) for g in groups],
            "weights": softmax(scores[: len(groups)].astype(float), axis=1).round(3).tolist(),
        }
        for row in shown[:_N_HEAT_MAPS]
        for groups, scores in [scored[row]]
    ]
