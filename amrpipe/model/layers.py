"""Dropout, token inputs and BiLSTMs, none of which lets padding reach a real word."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from amrpipe.config.settings import Settings
from amrpipe.model.batch import Sizes, Words

_MARKER_SIZE = 16  # of the corpus embedding


class Dropout(nn.Dropout):
    def forward(self, states: Tensor) -> Tensor:
        if not self.training or not self.p or states.device.type != "cpu":
            return super().forward(states)
        # Torch draws a double for each entry on the CPU; one 64-bit draw serves four here.
        draws = torch.empty(-(-states.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        noise = draws.view(torch.int16)[: states.numel()].view(states.shape)
        keep = noise >= int(self.p * 2**16) - 2**15
        return states * keep.to(states.dtype).div_(1 - self.p)


class Embeddings(nn.Module):
    """One table for each column of ids, side by side. A width of 0 ignores its column."""

    def __init__(self, tables: list[tuple[int, int]], id_dropout: float) -> None:
        super().__init__()
        self.tables = nn.ModuleDict(
            {str(column): nn.Embedding(*shape) for column, shape in enumerate(tables) if shape[1]}
        )
        for table in self.tables.values():
            nn.init.normal_(table.get_parameter("weight"), std=0.5)
        self.size = sum(width for _, width in tables)
        self.id_dropout = id_dropout

    def forward(self, ids: Tensor) -> Tensor:
        """[..., columns] -> [..., size]"""
        if self.training:
            ids = ids * (torch.rand(ids.shape, device=ids.device) >= self.id_dropout)
        return torch.cat([table(ids[..., int(i)]) for i, table in self.tables.items()], -1)


class WordInput(nn.Module):
    """A word's frozen vector, beside learnt embeddings of its tags."""

    def __init__(self, sizes: Sizes, settings: Settings) -> None:
        super().__init__()
        tables = [
            (sizes.lemmas, settings.lemma_size),
            (sizes.pos_tags, settings.pos_size),
            (sizes.ner_tags, settings.ner_size),
            (sizes.corpora, _MARKER_SIZE * settings.corpus_marker),
        ]
        self.tags = Embeddings(tables, settings.id_dropout)
        self.tag_dropout = Dropout(settings.dropout)
        self.vector_dropout = Dropout(settings.vector_dropout)
        self.size = sizes.vector + self.tags.size

    def forward(self, words: Words) -> Tensor:
        """-> [batch, words, size]"""
        tags = self.tag_dropout(self.tags(words.tags))
        return torch.cat([self.vector_dropout(words.vectors), tags], -1)


def reverse(sequences: Tensor, lengths: Tensor) -> Tensor:
    """Reverse the real part of each row of [rows, steps, size]; padding stays at the end."""
    n_rows, n_steps, _ = sequences.shape
    steps = torch.arange(n_steps, device=lengths.device)
    sources = torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)
    sources = sources + n_steps * torch.arange(n_rows, device=lengths.device)[:, None]
    return sequences.flatten(0, 1).index_select(0, sources.flatten()).view_as(sequences)


class BiLSTM(nn.Module):
    """Two one-way LSTMs, since the fused kernels that make them fast take no packed input."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_size, size, batch_first=True)
        self.leftward = nn.LSTM(input_size, size, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """[rows, steps, input] -> [rows, steps, 2 * size]"""
        leftward = self.leftward(reverse(inputs, lengths))[0]
        return torch.cat([self.rightward(inputs)[0], reverse(leftward, lengths)], -1)


class FlaggedBiLSTM(BiLSTM):
    """Reads each sentence several times, with one more input that differs from pass to pass."""

    def __init__(self, input_size: int, size: int) -> None:
        super().__init__(input_size + 1, size)
        # One input among hundreds would go unheard at the usual scale.
        for lstm in (self.rightward, self.leftward):
            nn.init.normal_(lstm.get_parameter("weight_ih_l0").data[:, -1], std=2.0)

    def passes(self, inputs: Tensor, lengths: Tensor, sentence: Tensor, flags: Tensor) -> Tensor:
        """[batch, words, input], [batch], [passes], [passes, words] -> [passes, words, 2 * size]"""
        flags = flags[..., None].to(inputs.dtype)
        if inputs.is_cuda:  # there, launching each step's kernels costs more than repeating work
            return self(torch.cat([inputs[sentence], flags], -1), lengths[sentence])
        # The words' share of the gates is the same in every pass, so it is computed once.
        shared, recurrent = [], []
        for lstm in (self.rightward, self.leftward):
            input_weight, state_weight, input_bias, state_bias = lstm.all_weights[0]
            shared.append(functional.linear(inputs, input_weight[:, :-1], input_bias + state_bias))
            recurrent.append(torch.cat([state_weight, input_weight[:, -1:]], 1).T)
        gates = torch.stack([shared[0], reverse(shared[1], lengths)])  # [2, batch, words, gates]
        flags = torch.stack([flags, reverse(flags, lengths[sentence])])  # [2, passes, words, 1]
        rightward, leftward = _recur(gates, sentence, flags, torch.stack(recurrent))
        return torch.cat([rightward, reverse(leftward, lengths[sentence])], -1)


def _recur(shared_gates: Tensor, sentence: Tensor, flags: Tensor, weight: Tensor) -> Tensor:
    """The LSTM recurrence in both directions at once. -> [2, passes, words, size]"""
    size = weight.shape[2] // 4
    # tanh(x) = 2 sigmoid(2x) - 1, so one sigmoid, which is much the faster, serves all gates.
    doubled = torch.tensor([1.0, 1.0, 2.0, 1.0], dtype=weight.dtype).repeat_interleave(size)
    shared_gates, weight = shared_gates * doubled, weight * doubled
    state = cell = weight.new_zeros(2, len(sentence), size)
    states = []
    for shared, flag in zip(shared_gates.unbind(2), flags.unbind(2), strict=True):
        gates = shared.index_select(1, sentence).baddbmm_(torch.cat([state, flag], -1), weight)
        write, keep, content, show = gates.sigmoid_().chunk(4, -1)
        cell = torch.addcmul(keep * cell - write, write, content, value=2)
        state = show * cell.tanh()
        states.append(state)
    return torch.stack(states, 2)
