"""The trained latent aligner, without its noise, as a hard one-to-one assignment."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

from amrpipe.amr.graph import EMPTY, Alignment, Amr
from amrpipe.annotate.sentence import MAX_NODES, Utterance, Word
from amrpipe.errors import ModelError
from amrpipe.features.device import choose_device
from amrpipe.features.examples import ExampleTable
from amrpipe.features.ids import Ids
from amrpipe.features.plan import batches_under
from amrpipe.features.sentences import SentenceTable
from amrpipe.inference.folder import Model, load_model
from amrpipe.inference.reader import SENTENCES_AT_ONCE, Reader, windows
from amrpipe.inference.result import Aligned
from amrpipe.model.concepts import IMPOSSIBLE
from amrpipe.recategorize.view import Group

_BATCH_WORDS = 1024


class Aligner:
    def __init__(self, reader: Reader, model: Model) -> None:
        self._reader, self._model, self._ids = reader, model, Ids(model.lexicon)

    def align(self, pairs: Iterable[tuple[Utterance, Amr]]) -> Iterator[Aligned]:
        """Lazily and in order."""
        for window in windows(pairs, lambda pair: pair[0], SENTENCES_AT_ONCE):
            table = self._reader.read([utterance for utterance, _ in window], self._ids)
            graphs = [amr if len(amr.nodes) <= MAX_NODES else EMPTY for _, amr in window]
            scored = score_alignments(self._model, self._ids, table, graphs)
            for (_, amr), sentence, (groups, scores) in zip(
                window, table.sentences, scored, strict=True
            ):
                refusal = sentence.refusal
                if len(amr.nodes) > MAX_NODES:
                    refusal = f"more than {MAX_NODES:,} nodes"
                alignment: Alignment = [None] * len(amr.nodes)
                if sentence.words and not refusal:
                    alignment = _assign(amr, groups, sentence.words, scores)
                yield Aligned(sentence.tokens, sentence.offsets, alignment, refusal)


def load_aligner(
    model: str | PathLike[str], *, device: str = "auto", vectors: str | PathLike[str] | None = None
) -> Aligner:
    folder, device = Path(model).expanduser(), choose_device(device)
    loaded = load_model(folder, device)
    if loaded.settings.alignment != "latent":
        raise ModelError(
            f"The model {folder} has no aligner: like `pre-align`, it was trained on fixed "
            "alignments. Use another model, or --rules."
        )
    return Aligner(Reader(loaded, folder, device, vectors), loaded)


@torch.inference_mode()
def score_alignments(
    model: Model, ids: Ids, table: SentenceTable, graphs: Sequence[Amr]
) -> list[tuple[list[Group], np.ndarray]]:
    """Each graph's packed nodes, and their scores: [nodes and then NULL rows, words]."""
    pack = model.lexicon.packer.pack
    groups = [pack(amr, s.words) for amr, s in zip(graphs, table.sentences, strict=True)]
    examples = ExampleTable(table, graphs, groups, ids)
    scores = [np.zeros((len(own), 0)) for own in groups]
    filled = np.flatnonzero(table.lengths)
    for batch in batches_under(examples.sizes[filled].tolist(), _BATCH_WORDS):
        rows = filled[batch]
        nodes = examples.nodes(rows)
        words = model.ensemble.standardised(table.words(rows, nodes.category.shape[1]))
        found = model.ensemble.alignment_scores(words, nodes) + ~nodes.allowed * IMPOSSIBLE
        for row, square in zip(rows, found.cpu().numpy(), strict=True):
            scores[row] = square[: examples.sizes[row], : table.lengths[row]]
    return list(zip(groups, scores, strict=True))


def _assign(amr: Amr, groups: list[Group], words: list[Word], scores: np.ndarray) -> Alignment:
    """Where nodes outnumber words, those left over stay unaligned."""
    alignment: Alignment = [None] * len(amr.nodes)
    for row, place in zip(*linear_sum_assignment(scores, maximize=True), strict=True):
        for member in groups[row].members if row < len(groups) else ():
            alignment[member] = words[place].start, words[place].end
    return alignment
