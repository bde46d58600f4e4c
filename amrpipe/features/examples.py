"""Sentences with their packed graphs, as training batches. No step loops over sentences."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
import torch
from torch import Tensor

from amrpipe.amr.graph import Alignment, Amr
from amrpipe.annotate.sentence import Word
from amrpipe.features.ids import Ids
from amrpipe.features.ragged import Ragged, upload
from amrpipe.features.sentences import SentenceTable, parts_of
from amrpipe.lexicon.roles import store
from amrpipe.model.batch import COPY, Batch, Nodes, length_mask
from amrpipe.recategorize.nodes import KINDS, NAME, part_of
from amrpipe.recategorize.view import Group
from amrpipe.resources.morphology import word_set

# Prepositions and conjunctions that do stand for a concept.
_MEANINGFUL = word_set(
    "although while of if in per like by for than as since because though unless"
)
_MEANINGFUL |= word_set("without despite")


def is_open(word: Word, last: bool) -> bool:
    """Whether a node that no word copies to may align here."""
    if word.lemma in _MEANINGFUL:
        return True
    auxiliary = word.lemma == "would" or (word.lemma, word.pos) == ("will", "MD")
    auxiliary |= word.lemma == "have" and word.pos not in ("VB", "VBG")
    return not (auxiliary or word.pos in ("IN", "POS") or (last and word.text == "."))


class ExampleTable:
    def __init__(
        self,
        sentences: SentenceTable,
        graphs: Sequence[Amr],
        groups: Sequence[list[Group]],
        ids: Ids,
        alignments: Sequence[Alignment] | None = None,
    ) -> None:
        self.sentences, device = sentences, sentences.device
        spelling: dict[str, int] = defaultdict(count(1).__next__)  # 0 is padding
        words, nodes, parts, edges, links, roots = [], [], [], [], [], []
        for row, (sentence, amr) in enumerate(zip(sentences.sentences, graphs, strict=True)):
            words.append(
                [
                    (
                        is_open(word, word is sentence.words[-1]),
                        *(spelling[c.lower()] for c in ids.candidates(*word[:3])),
                    )
                    for word in sentence.words
                ]
            )
            spans = alignments[row] if alignments else [None] * len(amr.nodes)
            nodes.append(
                [
                    (
                        *ids.node(packed),
                        KINDS.index(packed.kind),
                        spelling[packed.label.lower()],
                        *_word_span(sentence.words, [spans[member] for member in members]),
                    )
                    for packed, members, _ in groups[row]
                ]
            )
            part_row, edge_row, root = _unpacked(amr, groups[row], ids)
            parts.append(part_row)
            edges.append(edge_row)
            pairs = {(part_row[i][-1], part_row[j][-1]) for i, j, _ in edge_row}
            links.append([(*pair, 1) for pair in sorted(pairs) if pair[0] != pair[1]])
            roots.append(root)
        self._words = Ragged.of(words, 1 + len(KINDS), device)
        self._nodes = Ragged.of(nodes, 8, device)
        self._parts = Ragged.of(parts, 3, device)
        self._edges = Ragged.of(edges, 3, device)
        self._links = Ragged.of(links, 3, device)
        self._roots = np.array(roots, np.int64)
        self.sizes = np.maximum(sentences.lengths, self._nodes.lengths)  # N

    def nodes(self, rows: np.ndarray) -> Nodes:
        device, side = self.sentences.device, int(self.sizes[rows].max())
        words, entries = self._words.padded(rows, side), self._nodes.padded(rows, side)
        category, label, aux, lemma, kind, spelling, _, _ = entries.unbind(2)  # [batch, nodes]
        counts = upload(self._nodes.lengths[rows], device)
        real_node = length_mask(counts, side)[:, :, None]
        real_word = length_mask(upload(self.sentences.lengths[rows], device), side)[:, None, :]

        offered = words[..., 1:].transpose(1, 2).gather(1, kind[..., None].expand(-1, -1, side))
        copies = (offered == spelling[..., None]) & real_node & real_word  # [batch, nodes, words]
        n_copies = copies.sum(2, keepdim=True)
        rivals = (spelling[:, :, None] == spelling[:, None, :]) & (
            kind[:, :, None] == kind[:, None]
        )
        # With more nodes of one label than words that copy to it, some come from other words.
        allowed = copies | (words[:, None, :, 0].bool() & (rivals.sum(2, keepdim=True) > n_copies))
        allowed = torch.where(real_node & allowed.any(2, keepdim=True), allowed, real_word)
        # A label that is neither frequent nor copied can only be learnt as COPY.
        copies |= allowed & (label[..., None] == COPY) & (n_copies == 0)
        sizes = upload(self.sizes[rows], device)
        links = _matrices(self._links, rows, side)
        links = (links + links.transpose(1, 2)).clamp(max=1).float()
        return Nodes(category, label, aux, lemma, copies, allowed, links, counts, sizes)

    def batch(self, rows: np.ndarray, fixed: bool = False) -> Batch:
        device, nodes = self.sentences.device, self.nodes(rows)
        node_counts = self._nodes.lengths[rows]
        parts = parts_of(self._parts, rows, node_counts, device)
        words = self.sentences.words(rows, nodes.category.shape[1])
        alignment = self._fixed(rows, nodes, words.lengths) if fixed else None
        if alignment is not None:
            # A rare label that is fixed where nothing copies to it would have no probability.
            copied = (nodes.copies & (alignment > 0)).any(2, keepdim=True)
            stranded = (nodes.label[..., None] == COPY) & ~copied
            nodes = replace(nodes, copies=nodes.copies | (stranded & (alignment > 0)))
        return Batch(
            words=words,
            nodes=nodes,
            parts=parts,
            roles=_matrices(self._edges, rows, parts.node.shape[1]),
            root=upload(self._roots[rows], device),
            fixed=alignment,
            n_nodes=int(node_counts.max()),
        )

    def _fixed(self, rows: np.ndarray, nodes: Nodes, lengths: Tensor) -> Tensor:
        """The given span; failing that, the words that copy; failing that, the unaligned words."""
        side = nodes.category.shape[1]
        start, end = self._nodes.padded(rows, side)[..., 6:, None].unbind(2)
        places = torch.arange(side, device=start.device)
        given = (start <= places) & (places < end)  # [batch, nodes, words]
        real_word = length_mask(lengths, side)[:, None]
        unaligned = real_word & ~given.any(1, keepdim=True)
        chosen = real_word.expand_as(given)
        # Each word of a name has the whole name's span, so copying narrows a span down.
        copies = nodes.copies
        for better in (unaligned, copies, unaligned & copies, given, given & copies):
            chosen = torch.where(better.any(2, keepdim=True), better, chosen)
        return chosen / chosen.sum(2, keepdim=True) * length_mask(nodes.counts, side)[..., None]


def _matrices(cells: Ragged, rows: np.ndarray, side: int) -> Tensor:
    """Entries of row, column and value. -> [batch, side, side], with 0 elsewhere"""
    padded = cells.padded(rows, max(1, int(cells.lengths[rows].max())))
    row, column, value = padded.unbind(2)  # padding adds 0 to the cell (0, 0)
    flat = value.new_zeros(len(rows), side**2).scatter_add_(1, row * side + column, value)
    return flat.view(len(rows), side, side)


def _word_span(words: list[Word], spans: Alignment) -> tuple[int, int]:
    """The words under the token span of a group's labelled node, or else of another member."""
    start, end = next(filter(None, reversed(spans)), (0, 0))
    inside = [place for place, word in enumerate(words) if word.start < end and start < word.end]
    return (inside[0], inside[-1] + 1) if inside else (0, 0)


def _unpacked(
    amr: Amr, groups: list[Group], ids: Ids
) -> tuple[list[tuple[int, ...]], list[tuple[int, int, int]], int]:
    """A graph's parts, its edges between them, and its root."""
    parts: list[tuple[int, ...]] = []
    place_of = {}
    for number, group in enumerate(groups):
        for member in group.members:
            part = part_of(amr.nodes[member])
            if group.packed.kind == NAME and member == group.members[-1]:
                part = part._replace(kind=NAME)
            place_of[member] = len(parts)
            parts.append((*ids.part(part), number))
    roles = {
        (place_of[source], place_of[target]): ids.lexicon.ids["roles"].get(role, 0)
        for source, role, target in map(store, reversed(amr.edges))
        if source in place_of and target in place_of
    }
    return parts, [(*pair, role) for pair, role in roles.items()], place_of[amr.root]
