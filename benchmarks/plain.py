"""The `full` model as one would first write it: the yardstick for speed, and the tests' oracle.

Float32, shuffled batches padded to their longest sentence, `nn.LSTM` over packed sequences, the
whole relation encoder once for each unpacked node, and an `einsum` for the biaffine scores. It
shares its inputs with the package, and none of its arithmetic.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from amrpipe.config.settings import Settings
from amrpipe.features.examples import ExampleTable
from amrpipe.model.batch import COPY, Batch, Words
from amrpipe.model.network import Ensemble, Network
from amrpipe.training import train
from amrpipe.training.job import Job

_MASKED, _PADDED = -1e4, -1e9
_SCORE_OFFSET = 3.0
_FULL = {
    "alignment": "latent",
    "schedule": "joint",
    "relation_passes": "multi",
    "sinkhorn": True,
    "soft_loss": True,
    "kl": "floor",
    "pair_features": False,
    "attention": False,
    "locality": 0,
    "node_context": False,
    "ensemble": 1,
}


def _mask(lengths: Tensor, size: int) -> Tensor:
    return torch.arange(size, device=lengths.device) < lengths[:, None]


class _Tables(nn.Module):
    """Embeddings of the same shapes as the package's `like`."""

    def __init__(self, like: Any) -> None:
        super().__init__()
        self.columns, self.id_dropout = list(map(int, like.tables)), like.id_dropout
        self.tables = nn.ModuleList(nn.Embedding(*t.weight.shape) for t in like.tables.values())

    def forward(self, ids: Tensor) -> Tensor:
        if self.training:
            ids = ids.masked_fill(torch.rand(ids.shape, device=ids.device) < self.id_dropout, 0)
        pairs = zip(self.columns, self.tables, strict=True)
        return torch.cat([table(ids[..., column]) for column, table in pairs], -1)


class _Encoder(nn.Module):
    def __init__(self, inputs: int, size: int, layers: int = 1, dropout: float = 0.0) -> None:
        super().__init__()
        dropout = dropout if layers > 1 else 0.0
        self.lstm = nn.LSTM(inputs, size, layers, dropout=dropout, bidirectional=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        packed = pack_padded_sequence(inputs, lengths.cpu(), True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], True, total_length=inputs.shape[1])[0]


class PlainNetwork(nn.Module):
    """Starts from the weights of `network`."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.settings = settings = network.settings
        given = settings.model_dump()
        if other := [name for name, value in _FULL.items() if given.get(name, value) != value]:
            raise ValueError(f"The plain version is of `full` only; {', '.join(other)} differs")
        concepts, aligner, relations = network.concepts, network.aligner, network.relations
        assert aligner is not None
        word, node, part = concepts.input.size, aligner.node_input.size, relations.part_input.size
        size, n_roles = settings.biaffine_size, relations.biaffine.head.out_features
        self.dropout = nn.Dropout(settings.dropout)
        self.vector_dropout = nn.Dropout(settings.vector_dropout)

        self.concept_tags = _Tables(concepts.input.tags)
        self.concept_encoder = _Encoder(word, settings.concept_size)
        self.heads = nn.ModuleList(
            nn.Linear(2 * settings.concept_size, n_classes) for n_classes in concepts.classes
        )

        self.aligner_tags, self.node_tags = _Tables(aligner.input.tags), _Tables(aligner.node_input)
        self.word_encoder = _Encoder(word, settings.aligner_size)
        self.node_encoder = _Encoder(node, settings.node_size)
        self.match = nn.Linear(2 * settings.node_size, 2 * settings.aligner_size, bias=False)

        self.relation_tags = _Tables(relations.input.tags)
        self.part_tags = _Tables(relations.part_input)
        self.relation_encoder = _Encoder(
            word + 1, settings.relation_size, settings.relation_layers, settings.dropout
        )
        self.head = nn.Linear(part + 2 * settings.relation_size, size)
        self.dependent = nn.Linear(part + 2 * settings.relation_size, size)
        self.bilinear = nn.Parameter(torch.empty(n_roles, size, size))
        self.head_roles = nn.Linear(size, n_roles)
        self.dependent_roles = nn.Linear(size, n_roles, bias=False)
        self.root_encoder = _Encoder(word, settings.root_size)
        self.root = nn.Sequential(
            nn.Linear(part + 2 * settings.root_size, size), nn.ReLU(), nn.Linear(size, 1, False)
        )
        self.to(relations.head.weight.device).copy_from(network)

    def forward(self, batch: Batch, noise: Tensor | None = None) -> dict[str, Tensor]:
        """The same terms as `Network` gives. `noise` is Gumbel noise, [batch, nodes, words]."""
        settings, nodes = self.settings, batch.nodes
        real = _mask(nodes.sizes, nodes.category.shape[1])
        square = real[:, :, None] & real[:, None, :]
        scores = self._alignment_scores(batch)
        if noise is None:
            noise = -torch.empty_like(scores).exponential_().clamp(min=1e-9).log()
        log_a = (scores + noise) / settings.temperature + _MASKED * ~nodes.allowed
        log_a = log_a.masked_fill(~square, _PADDED)
        for _ in range(settings.sinkhorn_steps):
            log_a = log_a.log_softmax(1).masked_fill(~square, _PADDED)
            log_a = log_a.log_softmax(2).masked_fill(~square, _PADDED)

        soft = ((log_a + self._likelihood(batch)) / 2).masked_fill(~nodes.allowed, _PADDED)
        ratio = settings.prior_temperature / settings.temperature
        floor = math.gamma(1 + ratio) * (-ratio * scores[square]).exp().sum()
        alignment = log_a.masked_fill(~nodes.allowed, _PADDED).softmax(2)
        relation, root = self._relation_losses(batch, alignment)
        terms = {
            "concept": -2 * soft.logsumexp(2)[real].sum(),
            "kl": settings.kl_weight * floor,
            "overlap": settings.overlap_weight * (log_a.exp().sum(1) - 1).relu().sum(),
            "relation": relation,
        }
        return {name: term / real.sum() for name, term in terms.items()} | {"root": root}

    def _inputs(self, tags: _Tables, words: Words) -> Tensor:
        return torch.cat([self.vector_dropout(words.vectors), self.dropout(tags(words.tags))], -1)

    def _likelihood(self, batch: Batch) -> Tensor:
        """log P. -> [batch, nodes, words]"""
        words, nodes = batch.words, batch.nodes
        states = self.concept_encoder(self._inputs(self.concept_tags, words), words.lengths)
        states = self.dropout(states)
        category, label, aux = (head(states).log_softmax(-1).transpose(1, 2) for head in self.heads)
        rows = torch.arange(len(states), device=states.device)[:, None]
        listed = label[rows, nodes.label].masked_fill((nodes.label == COPY)[..., None], _MASKED)
        copied = label[:, None, COPY].masked_fill(~nodes.copies, _MASKED)
        return category[rows, nodes.category] + aux[rows, nodes.aux] + listed.logaddexp(copied)

    def _alignment_scores(self, batch: Batch) -> Tensor:
        """φ. -> [batch, nodes, words]"""
        words, nodes = batch.words, batch.nodes
        states = self.word_encoder(self._inputs(self.aligner_tags, words), words.lengths)
        embedded = self.dropout(self.node_tags(torch.stack([nodes.category, nodes.lemma], -1)))
        embedded = embedded * _mask(nodes.counts, embedded.shape[1])[..., None]
        queries = self.match(self.dropout(self.node_encoder(embedded, nodes.sizes)))
        return queries @ self.dropout(states).transpose(1, 2) + _SCORE_OFFSET

    def _relation_losses(self, batch: Batch, alignment: Tensor) -> tuple[Tensor, Tensor]:
        words, parts = batch.words, batch.parts
        real = _mask(parts.counts, parts.node.shape[1])  # [batch, parts]
        rows = torch.arange(len(real), device=real.device)[:, None]
        alignment = alignment[rows, parts.node]  # [batch, parts, words]
        inputs = self._inputs(self.relation_tags, words)
        embedded = self.dropout(self.part_tags(parts.features))

        root_states = self.dropout(alignment @ self.root_encoder(inputs, words.lengths))
        root = self.root(torch.cat([embedded, root_states], -1))[..., 0].masked_fill(~real, _PADDED)

        sentence, part = real.nonzero(as_tuple=True)  # [sources] each
        flagged = torch.cat([inputs[sentence], alignment[sentence, part, :, None]], -1)
        states = alignment[sentence] @ self.relation_encoder(flagged, words.lengths[sentence])
        pairs = torch.cat([embedded[sentence], self.dropout(states)], -1)  # [sources, parts, size]
        x = self.dropout(self.head(pairs[torch.arange(len(part), device=part.device), part]))
        y = self.dependent(pairs)
        roles = torch.einsum("sx,rxy,sjy->sjr", x, self.bilinear, y)
        roles = roles + self.head_roles(x)[:, None] + self.dependent_roles(y)
        gold = batch.roles[sentence, part][real[sentence]]
        relation = functional.cross_entropy(roles[real[sentence]], gold, reduction="sum")
        return relation, functional.cross_entropy(root, batch.root)

    def copy_from(self, network: Network) -> None:
        for own, other in self.pairs(network):
            own.copy_(other)

    def copy_to(self, network: Network) -> None:
        for own, other in self.pairs(network):
            other.copy_(own)

    def pairs(
        self, network: Any, of: Callable[[Tensor], Tensor] = Tensor.detach
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """Views of each weight here and in `network`; or of what `of` takes from it."""
        concepts, aligner, relations = network.concepts, network.aligner, network.relations
        for own, other in (
            (self.concept_tags, concepts.input),
            (self.aligner_tags, aligner.input),
            (self.node_tags, aligner.node_input),
            (self.relation_tags, relations.input),
            (self.part_tags, relations.part_input),
            (self.match, aligner.bilinear),
            (self.head, relations.head),
            (self.head_roles, relations.biaffine.head),
            (self.root, relations.root),
        ):
            yield from zip(map(of, own.parameters()), map(of, other.parameters()), strict=True)
        for encoder, layers in (
            (self.concept_encoder, [concepts.encoder]),
            (self.word_encoder, [aligner.word_encoder]),
            (self.node_encoder, [aligner.node_encoder]),
            (self.root_encoder, [relations.root_encoder]),
            (self.relation_encoder, [relations.encoder.first, *relations.encoder.upper]),
        ):
            # Both list their weights by layer, then by direction.
            others = [of(weight) for layer in layers for weight in layer.parameters()]
            yield from zip(map(of, encoder.parameters()), others, strict=True)
        for name in ("weight", "bias"):
            shares = of(concepts.heads.get_parameter(name)).split(concepts.classes)
            yield from zip((of(h.get_parameter(name)) for h in self.heads), shares, strict=True)
        width = relations.part_input.size
        yield of(self.dependent.weight)[:, :width], of(relations.dependent_part.weight)
        yield of(self.dependent.weight)[:, width:], of(relations.dependent_state.weight)
        yield of(self.dependent.bias), of(relations.dependent_part.bias)
        pair, (n_roles, size, _) = relations.biaffine.pair, self.bilinear.shape
        yield of(self.bilinear).permute(2, 0, 1), of(pair.weight).view(size, n_roles, size)
        yield of(self.dependent_roles.weight).T, of(pair.bias).view(size, n_roles)


class PlainLearner:
    """Used like `Learner`. After each epoch, `ensemble` holds the weights and can be decoded."""

    def __init__(self, ensemble: Ensemble, settings: Settings, concepts_only: bool = False) -> None:
        if concepts_only:
            raise ValueError("The plain version trains the joint model only")
        self.ensemble = ensemble
        self.network, self._settings = PlainNetwork(ensemble.networks[0]), settings
        self.optimiser = torch.optim.AdamW(
            self.network.parameters(),
            settings.learning_rate,
            betas=(0.9, settings.adam_beta2),
            weight_decay=settings.weight_decay / settings.learning_rate,
        )

    def epoch(
        self, examples: ExampleTable, batches: Iterable[np.ndarray], epoch: int, n_batches: int
    ) -> dict[str, float]:
        """The mean of each loss term. `epoch` counts from 1."""
        self.network.train().copy_from(self.ensemble.networks[0])
        means: dict[str, float] = defaultdict(float)
        for number, rows in enumerate(batches):
            if self._settings.rate_decay:
                done = (epoch - 1 + number / n_batches) / self._settings.epochs
                self.optimiser.param_groups[0]["lr"] = self._settings.learning_rate * (1 - done)
            for name, term in self.step(examples.batch(rows)).items():
                means[name] += term.item() / n_batches
        self.network.copy_to(self.ensemble.networks[0])
        return dict(means)

    def step(self, batch: Batch) -> dict[str, Tensor]:
        self.optimiser.zero_grad()
        terms = self.network(replace(batch, words=self.ensemble.standardised(batch.words)))
        sum(terms.values()).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), self._settings.max_gradient_norm)
        self.optimiser.step()
        return {name: term.detach() for name, term in terms.items()}


def shuffled_batches(
    lengths: np.ndarray, batch_size: int, random: np.random.Generator
) -> list[np.ndarray]:
    """Used like `training_batches`, but takes no notice of length."""
    order = random.permutation(len(lengths))
    return [order[start : start + batch_size] for start in range(0, len(order), batch_size)]


def train_plain(job: Job) -> None:
    """A whole training with plain steps; first weights, selection and outputs are the package's."""
    with patch.multiple(train, Learner=PlainLearner, training_batches=shuffled_batches):
        train.train(job)
