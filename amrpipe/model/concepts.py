"""The concept model: which node, if any, each word stands for."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from amrpipe.config.settings import Settings
from amrpipe.model.batch import COPY, Nodes, Sizes, Words
from amrpipe.model.layers import BiLSTM, Dropout, WordInput

IMPOSSIBLE = -1e4  # a log-probability; -inf would turn an infeasible mask into NaN


class ConceptScores(NamedTuple):
    """Log-probabilities, each [batch, words, classes]."""

    category: Tensor
    label: Tensor
    aux: Tensor


class ConceptModel(nn.Module):
    def __init__(self, sizes: Sizes, settings: Settings) -> None:
        super().__init__()
        self.input = WordInput(sizes, settings)
        self.encoder = BiLSTM(self.input.size, settings.concept_size)
        self.dropout = Dropout(settings.dropout)
        self.classes = [sizes.categories, sizes.labels, sizes.auxes]
        self.heads = nn.Linear(2 * settings.concept_size, sum(self.classes))

    def forward(self, words: Words) -> ConceptScores:
        states = self.dropout(self.encoder(self.input(words), words.lengths))
        logits = self.heads(states).float().split(self.classes, -1)
        return ConceptScores(*(head.log_softmax(-1) for head in logits))


def node_likelihood(scores: ConceptScores, nodes: Nodes) -> Tensor:
    """log P_ik, that word k gives node i. -> [batch, nodes, words]"""

    def of(head: Tensor, classes: Tensor) -> Tensor:
        return head.gather(2, classes[:, None].expand(-1, head.shape[1], -1)).transpose(1, 2)

    listed = of(scores.label, nodes.label).masked_fill(nodes.label[..., None] == COPY, IMPOSSIBLE)
    copied = torch.where(nodes.copies, scores.label[:, None, :, COPY], IMPOSSIBLE)
    label = torch.logaddexp(listed, copied)
    return of(scores.category, nodes.category) + of(scores.aux, nodes.aux) + label
