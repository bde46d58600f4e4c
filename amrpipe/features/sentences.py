"""Annotated sentences, and the nodes predicted for them, as the network's inputs."""

from collections.abc import Sequence

import numpy as np
import torch

from amrpipe.annotate.sentence import Sentence
from amrpipe.features.ids import Ids
from amrpipe.features.ragged import Ragged, upload
from amrpipe.features.vectors import Embedded
from amrpipe.model.batch import Parts, Words


class SentenceTable:
    def __init__(
        self,
        sentences: Sequence[Sentence],
        vectors: Embedded,
        ids: Ids,
        device: torch.device | str,
        corpora: Sequence[int] | None = None,
    ) -> None:
        """`corpora` defaults to the first one."""
        self.sentences, self.device = sentences, device
        tags = [
            [ids.word(word, corpus) for word in sentence.words]
            for sentence, corpus in zip(sentences, corpora or [0] * len(sentences), strict=True)
        ]
        self._tags = Ragged.of(tags, 4, device)
        self.lengths = self._tags.lengths
        self._vectors = Ragged(vectors.words, self.lengths, device)
        pairs = vectors.attention
        self._attention = None if pairs is None else Ragged(pairs, self.lengths**2, device)

    def words(self, rows: np.ndarray, length: int | None = None) -> Words:
        length = length or int(self.lengths[rows].max())
        return Words(
            self._tags.padded(rows, length),
            self._vectors.padded(rows, length).float(),
            upload(self.lengths[rows], self.device),
            self._attention.squares(rows, length) if self._attention else None,
        )


def parts_of(
    table: Ragged, rows: np.ndarray, node_counts: np.ndarray, device: torch.device | str
) -> Parts:
    """An entry of `table` is a part's two ids, and the number of its packed node."""
    counts = table.lengths[rows]
    entries = table.padded(rows, int(counts.max()))
    return Parts(
        features=entries[..., :2],
        node=entries[..., 2],
        counts=upload(counts, device),
        total=int(counts.sum()),
        node_counts=upload(node_counts, device),
        node_total=int(node_counts.sum()),
    )
