"""The relation and root models, over unpacked nodes."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from amrpipe.config.settings import Settings
from amrpipe.model.alignment import PADDING
from amrpipe.model.batch import NULL, Parts, Sizes, Words, flatten, length_mask
from amrpipe.model.layers import (
    BiLSTM,
    Dropout,
    Embeddings,
    FlaggedBiLSTM,
    WordInput,
)

_FARTHEST = 16  # steps of distance, which grow from a word each to half an octave
_USUAL_LEVEL, _LEVELS_IN_A_UNIT = 25.5, 85.0  # give attention about the scale of the word vectors


class RelationScores(NamedTuple):
    """Log-probabilities. `sources` runs over the real parts of all sentences, in order."""

    roles: Tensor  # [sources, parts (target), roles]
    root: Tensor  # [batch, parts]


class RelationEncoder(nn.Module):
    """Rereads a sentence for each node, whose alignment flags its word; or reads it once."""

    def __init__(self, input_size: int, settings: Settings) -> None:
        super().__init__()
        size = settings.relation_size
        first = FlaggedBiLSTM if settings.relation_passes == "multi" else BiLSTM
        self.first = first(input_size, size)
        self.upper = nn.ModuleList(
            BiLSTM(2 * size, size) for _ in range(settings.relation_layers - 1)
        )
        self.dropout = Dropout(settings.dropout)

    def forward(
        self, inputs: Tensor, lengths: Tensor, alignment: Tensor, sentence: Tensor, node: Tensor
    ) -> Tensor:
        """u_ij, node j's state in node i's pass. -> [passes, nodes, 2 * size]"""
        if not isinstance(self.first, FlaggedBiLSTM):
            states = self._read_on(self.first(inputs, lengths), lengths)
            return (alignment @ states).index_select(0, sentence)
        states = self.first.passes(inputs, lengths, sentence, alignment[sentence, node])
        return alignment.index_select(0, sentence) @ self._read_on(states, lengths[sentence])

    def _read_on(self, states: Tensor, lengths: Tensor) -> Tensor:
        for layer in self.upper:
            states = layer(self.dropout(states), lengths)
        return states


class Biaffine(nn.Module):
    """s(i, j, ρ) = x_iᵀ C_ρ y_ij + a_ρᵀ x_i + b_ρᵀ y_ij + c_ρ"""

    def __init__(self, size: int, n_roles: int) -> None:
        super().__init__()
        self.pair = nn.Linear(size, size * n_roles)  # C, with b as its bias
        self.head = nn.Linear(size, n_roles)  # a, with c as its bias
        for weight in self.parameters():
            nn.init.zeros_(weight)
        self.head.bias.data[NULL] = 6.0  # nearly all pairs have no edge

    def forward(self, heads: Tensor, dependents: Tensor) -> Tensor:
        """[sources, size], [sources, parts, size] -> [sources, parts, roles]"""
        weights = self.pair(heads).view(len(heads), heads.shape[1], -1)
        return torch.baddbmm(self.head(heads)[:, None], dependents, weights)


class PairFeatures(nn.Module):
    """Makes a dependent's vector a nonlinear function of its head and of their distance."""

    def __init__(self, head_size: int, size: int) -> None:
        super().__init__()
        self.head = nn.Linear(head_size, size)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, size)
        nn.init.normal_(self.distance.weight, std=0.3)

    def forward(self, heads: Tensor, dependents: Tensor, gaps: Tensor) -> Tensor:
        """[sources, head], [sources, parts, size], [sources, parts] -> [sources, parts, size]"""
        far = (2 * torch.log2(gaps.abs() + 0.5)).long().clamp(0, _FARTHEST - 2) + 2
        steps = gaps.sign() * torch.minimum(gaps.abs(), far)
        return (dependents + self.head(heads)[:, None] + self.distance(steps + _FARTHEST)).relu()


class AttentionFeatures(nn.Module):
    """How much two words attend to one another, in each head of the frozen encoder."""

    def __init__(self, n_heads: int, size: int) -> None:
        super().__init__()
        self.linear = nn.Linear(2 * n_heads, size, bias=False)

    def forward(self, attention: Tensor, sentence: Tensor, own: Tensor, others: Tensor) -> Tensor:
        """The words of [sources, 1] and of [sources, parts]. -> [sources, parts, size]"""
        side = attention.shape[1]
        cells = torch.stack([own * side + others, others * side + own], -1)
        cells = cells + sentence[:, None, None] * side**2
        levels = attention.flatten(0, 2).index_select(0, cells.flatten()).view(*others.shape, -1)
        return self.linear((levels.float() - _USUAL_LEVEL) / _LEVELS_IN_A_UNIT)


class RelationModel(nn.Module):
    def __init__(self, sizes: Sizes, settings: Settings) -> None:
        super().__init__()
        self.input = WordInput(sizes, settings)
        tables = [(sizes.kinds, settings.category_size), (sizes.lemmas, settings.lemma_size)]
        self.part_input = Embeddings(tables, settings.id_dropout)
        self.node_context = settings.node_context
        input_size = self.input.size + self.part_input.size * self.node_context
        self.encoder = RelationEncoder(input_size, settings)
        self.root_encoder = BiLSTM(input_size, settings.root_size)
        self.dropout = Dropout(settings.dropout)

        size, state_size = settings.biaffine_size, 2 * settings.relation_size
        self.head = nn.Linear(self.part_input.size + state_size, size)
        # W_d [v_j; u_ij] as two halves, each applied before it is repeated for every pair.
        self.dependent_part = nn.Linear(self.part_input.size, size)
        self.dependent_state = nn.Linear(state_size, size, bias=False)
        self.pairs = PairFeatures(self.head.in_features, size) if settings.pair_features else None
        self.biaffine = Biaffine(size, sizes.roles)
        self.attention = AttentionFeatures(sizes.heads, size) if sizes.heads else None
        self.root = nn.Sequential(
            nn.Linear(self.part_input.size + 2 * settings.root_size, size),
            nn.ReLU(),
            nn.Linear(size, 1, bias=False),
        )

    def forward(self, words: Words, parts: Parts, alignment: Tensor) -> RelationScores:
        """`alignment` is [batch, nodes, words]; each real row sums to one."""
        inputs = self.input(words)
        embedded = self.dropout(self.part_input(parts.features))  # [batch, parts, v]
        if self.node_context:
            real = length_mask(parts.counts, embedded.shape[1])[..., None]
            words_of_parts = _rows(alignment.detach(), parts.node) * real  # [batch, parts, words]
            inputs = torch.cat([inputs, words_of_parts.transpose(1, 2) @ embedded], -1)
        root_states = alignment @ self.root_encoder(inputs, words.lengths)
        root_inputs = torch.cat([embedded, self.dropout(_rows(root_states, parts.node))], -1)
        root = self.root(root_inputs)[..., 0].float()
        root = root.masked_fill(~length_mask(parts.counts, root.shape[1]), PADDING)

        # The parts of one packed node have the same alignment, so they share a pass.
        passes = flatten(parts.node_counts, parts.node_total)
        states = self.dropout(self.encoder(inputs, words.lengths, alignment, *passes))
        sentence, part = flatten(parts.counts, parts.total)  # [sources] each
        node = parts.node[sentence, part]
        own_pass = (parts.node_counts.cumsum(0) - parts.node_counts)[sentence] + node
        cells = own_pass[:, None] * states.shape[1] + parts.node[sentence]  # [sources, parts]

        own_state = states.flatten(0, 1).index_select(0, own_pass * states.shape[1] + node)
        head_inputs = torch.cat([embedded[sentence, part], own_state], -1)
        heads = self.head(head_inputs)
        dependents = self.dependent_state(states).flatten(0, 1).index_select(0, cells.flatten())
        dependents = dependents.view(*cells.shape, -1)
        dependents = dependents + self.dependent_part(embedded).index_select(0, sentence)
        places = alignment.argmax(2).gather(1, parts.node)  # [batch, parts]
        own, others = places[sentence, part][:, None], places[sentence]
        if self.attention:
            dependents = dependents + self.attention(words.attention, sentence, own, others)
        if self.pairs:
            gaps = others - own
            heads, dependents = nn.functional.elu(heads), self.pairs(head_inputs, dependents, gaps)
        roles = self.biaffine(self.dropout(heads), dependents).float()
        return RelationScores(roles.log_softmax(-1), root.log_softmax(-1))


def _rows(table: Tensor, rows: Tensor) -> Tensor:
    """[batch, nodes, size], [batch, parts] -> [batch, parts, size]"""
    return table.gather(1, rows[..., None].expand(-1, -1, table.shape[2]))
