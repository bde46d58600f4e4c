"""The variational aligner, and the Gumbel-Sinkhorn relaxation of its permutations."""

import torch
from torch import Tensor, nn

from amrpipe.config.settings import Settings
from amrpipe.model.batch import Nodes, Sizes, Words, length_mask
from amrpipe.model.concepts import IMPOSSIBLE
from amrpipe.model.layers import BiLSTM, Dropout, Embeddings, WordInput

PADDING = -1e9  # far below IMPOSSIBLE, so that no normalisation can revive it
# Scores start above the KL term's floor, which would otherwise swamp the first gradients.
# A constant changes no alignment.
_OFFSET = 3.0
_LOCALITY_ROUNDS, _LOCALITY_STEPS = 2, 3


class AlignmentModel(nn.Module):
    def __init__(self, sizes: Sizes, settings: Settings) -> None:
        super().__init__()
        self.input = WordInput(sizes, settings)
        self.word_encoder = BiLSTM(self.input.size, settings.aligner_size)
        tables = [(sizes.categories, settings.category_size), (sizes.lemmas, settings.lemma_size)]
        self.node_input = Embeddings(tables, settings.id_dropout)
        self.node_encoder = BiLSTM(self.node_input.size, settings.node_size)
        self.bilinear = nn.Linear(2 * settings.node_size, 2 * settings.aligner_size, bias=False)
        self.dropout = Dropout(settings.dropout)

    def forward(self, words: Words, nodes: Nodes) -> Tensor:
        """φ_ik = g_iᵀ B h_k. -> [batch, nodes, words], in float32"""
        size = nodes.category.shape[1]
        states = self.word_encoder(self.input(words), words.lengths)
        states = self.dropout(states) * length_mask(words.lengths, size)[..., None]
        embedded = self.node_input(torch.stack([nodes.category, nodes.lemma], -1))
        embedded = self.dropout(embedded) * length_mask(nodes.counts, size)[..., None]
        queries = self.bilinear(self.dropout(self.node_encoder(embedded, nodes.sizes)))
        return (queries @ states.transpose(1, 2)).float() + _OFFSET


def square_mask(sizes: Tensor, side: int) -> Tensor:
    """[batch] -> [batch, side, side], true within each sentence's own square."""
    real = length_mask(sizes, side)
    return real[:, :, None] & real[:, None, :]


def gumbel_noise(like: Tensor) -> Tensor:
    return -torch.rand_like(like).clamp_(1e-9, 1 - 1e-7).log_().neg_().log_()


def relax(scores: Tensor, nodes: Nodes, steps: int) -> Tensor:
    """log A: normalise columns, then rows, `steps` times; with no steps, the rows alone.

    Batch padding is an identity block that shares no row or column with a real sentence.
    """
    side = scores.shape[1]
    padding = (1 - torch.eye(side, device=scores.device)) * PADDING
    scores = scores + ~nodes.allowed * IMPOSSIBLE
    scores = torch.where(square_mask(nodes.sizes, side), scores, padding)
    for _ in range(steps):
        scores = scores.log_softmax(1).log_softmax(2)
    return scores if steps else scores.log_softmax(2)


@torch.no_grad()
def locality_bonus(scores: Tensor, nodes: Nodes, weight: float) -> Tensor:
    """-weight Σ_j E[log(1 + |k - word of j|)] over i's neighbours j. -> [batch, nodes, words]

    It tells equal nodes apart by their neighbours, whose places are found by mean-field rounds.
    """
    places = torch.arange(scores.shape[1], device=scores.device)
    costs = weight * (places[:, None] - places).abs().log1p()
    bonus = torch.zeros_like(scores)
    for _ in range(_LOCALITY_ROUNDS):
        alignment = within_mask(relax(scores + bonus, nodes, _LOCALITY_STEPS), nodes.allowed)
        bonus = -(nodes.links @ alignment @ costs).float()
        bonus = bonus - bonus.masked_fill(~nodes.allowed, PADDING).amax(2, keepdim=True)
    return bonus


def within_mask(log_alignment: Tensor, allowed: Tensor) -> Tensor:
    """Rows of A renormalised over the mask: Sinkhorn revives a column that no row may take."""
    return log_alignment.masked_fill(~allowed, PADDING).softmax(2)
