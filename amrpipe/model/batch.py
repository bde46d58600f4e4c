"""What the network reads.

Axes: `batch` sentences, `words`, `nodes` (word-sized, after packing) and `parts` (the graph's
own nodes, after unpacking). A mask is true where an entry is real or allowed.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

NULL = 0  # the class "none" of every softmax
COPY = 1  # the label class "this word's copy candidate"


class Sizes(NamedTuple):
    """How many entries each vocabulary has, beside a word vector's size and its encoder's heads."""

    vector: int
    lemmas: int
    pos_tags: int
    ner_tags: int
    corpora: int
    kinds: int
    categories: int
    labels: int
    auxes: int
    roles: int
    heads: int


def length_mask(lengths: Tensor, size: int) -> Tensor:
    """[batch] -> [batch, size]"""
    return torch.arange(size, device=lengths.device) < lengths[:, None]


def flatten(lengths: Tensor, total: int) -> tuple[Tensor, Tensor]:
    """The row and column of each real entry. Knowing `total` spares a wait for the device."""
    rows = torch.repeat_interleave(lengths, output_size=total)
    starts = lengths.cumsum(0) - lengths
    return rows, torch.arange(total, device=lengths.device) - starts[rows]


@dataclass(frozen=True)
class Words:
    tags: Tensor  # [batch, words, 4] ids of lemma, POS, NER and corpus
    vectors: Tensor  # [batch, words, vector]
    lengths: Tensor  # [batch]
    attention: Tensor | None  # [batch, words (from), words (to), heads] from 0 to 255


@dataclass(frozen=True)
class Nodes:
    """A square problem per sentence: NULL nodes or padding words make up the difference."""

    category: Tensor  # [batch, nodes]
    label: Tensor  # [batch, nodes] in the frequent set, NULL, or else COPY
    aux: Tensor  # [batch, nodes]
    lemma: Tensor  # [batch, nodes] the label, in the lemma table
    copies: Tensor  # [batch, nodes, words] the word's candidate is this node's label
    allowed: Tensor  # [batch, nodes, words] the mask M
    links: Tensor  # [batch, nodes, nodes] 1 where an edge joins them, in either direction
    counts: Tensor  # [batch] nodes that are not NULL
    sizes: Tensor  # [batch] N, the side of each sentence's square


@dataclass(frozen=True)
class Parts:
    features: Tensor  # [batch, parts, 2] ids of kind and lemma
    node: Tensor  # [batch, parts] the packed node whose alignment each inherits
    counts: Tensor  # [batch]
    total: int
    node_counts: Tensor  # [batch]
    node_total: int


@dataclass(frozen=True)
class Batch:
    words: Words
    nodes: Nodes
    parts: Parts
    roles: Tensor  # [batch, parts (source), parts (target)]
    root: Tensor  # [batch]
    fixed: Tensor | None  # [batch, nodes, words] the baseline's alignment; NULL rows are zero
    n_nodes: int  # the most nodes that are not NULL in any sentence
