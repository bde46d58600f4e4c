"""Annotated sentences through a model and its decoders, a batch of like lengths at a time."""

from collections.abc import Iterator

import numpy as np
import torch

from amrpipe.decode.graphs import NOTHING, GraphDecoder, Prediction
from amrpipe.decode.nodes import Mention, NodeDecoder
from amrpipe.features.ids import Ids
from amrpipe.features.plan import batches_under
from amrpipe.features.ragged import Ragged
from amrpipe.features.sentences import SentenceTable, parts_of
from amrpipe.inference.folder import Model
from amrpipe.model.batch import Words

# Padded words in a batch. Work on a sentence grows with the square of its length.
_BATCH_WORDS = {"cpu": 512, "cuda": 8192}


class Predictor:
    def __init__(self, model: Model) -> None:
        self.model, self.ids = model, Ids(model.lexicon)
        self.device = model.ensemble.vector_mean.device
        self._nodes = NodeDecoder(self.ids, model.settings)
        self._graphs = GraphDecoder(model.lexicon, model.settings)

    @torch.inference_mode()
    def predict(self, table: SentenceTable) -> list[Prediction]:
        predictions = [NOTHING] * len(table.sentences)
        for rows, words, mentions in self._batches(table):
            for row, prediction in zip(rows, self._connect(words, mentions), strict=True):
                predictions[row] = prediction
        return predictions

    @torch.inference_mode()
    def predict_nodes(self, table: SentenceTable) -> list[list[Mention]]:
        nodes: list[list[Mention]] = [[] for _ in table.sentences]
        for rows, _, mentions in self._batches(table):
            for row, found in zip(rows, mentions, strict=True):
                nodes[row] = found
        return nodes

    def _batches(
        self, table: SentenceTable
    ) -> Iterator[tuple[np.ndarray, Words, list[list[Mention]]]]:
        filled = np.flatnonzero(table.lengths)
        for batch in batches_under(table.lengths[filled].tolist(), _BATCH_WORDS[self.device.type]):
            rows = filled[batch]
            words = self.model.ensemble.standardised(table.words(rows))
            scores = self.model.ensemble.concept_scores(words)
            yield rows, words, self._nodes.decode(scores, [table.sentences[r].words for r in rows])

    def _connect(self, words: Words, sentences: list[list[Mention]]) -> Iterator[Prediction]:
        # Each word with any nodes is one packed node, aligned to that word alone.
        places = [list(dict.fromkeys(m.word for m in mentions)) for mentions in sentences]
        entries = [
            [(*self.ids.part(m.part), own.index(m.word)) for m in mentions]
            for mentions, own in zip(sentences, places, strict=True)
        ]
        counts, rows = np.array(list(map(len, places))), np.arange(len(sentences))
        parts = parts_of(Ragged.of(entries, 3, self.device), rows, counts, self.device)
        aligned = Ragged.of([[(place,) for place in own] for own in places], 1, self.device)
        positions = torch.arange(words.tags.shape[1], device=self.device)
        alignment = (aligned.padded(rows, int(counts.max())) == positions).float()
        scores = self.model.ensemble.relation_scores(words, parts, alignment)
        roles, root, start = scores.roles.cpu().numpy(), scores.root.cpu().numpy(), 0
        for row, mentions in enumerate(sentences):
            n = len(mentions)
            yield self._graphs.decode(mentions, roles[start : start + n, :n], root[row, :n])
            start += n
