"""The joint model, its objective, and the ensemble that a model folder holds."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import torch
from torch import Tensor, nn

from amrpipe.config.settings import Settings
from amrpipe.model import losses
from amrpipe.model.alignment import AlignmentModel, gumbel_noise, locality_bonus, relax, within_mask
from amrpipe.model.batch import Batch, Nodes, Parts, Sizes, Words
from amrpipe.model.concepts import ConceptModel, ConceptScores, node_likelihood
from amrpipe.model.relations import RelationModel, RelationScores

_LOWEST_LIKELIHOOD = -20.0


class Network(nn.Module):
    def __init__(self, sizes: Sizes, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.concepts = ConceptModel(sizes, settings)
        self.aligner = AlignmentModel(sizes, settings) if settings.alignment == "latent" else None
        self.relations = RelationModel(sizes, settings)

    def forward(self, batch: Batch, concepts_only: bool = False) -> dict[str, Tensor]:
        """Each term of the batch's loss, weighted and scaled, so that their sum is the loss."""
        terms, alignment = self._concept_terms(batch, concepts_only)
        n_rows = batch.nodes.sizes.sum()
        terms = {name: term / n_rows for name, term in terms.items()}
        if not concepts_only:
            scores = self.relations(batch.words, batch.parts, alignment[:, : batch.n_nodes])
            terms["relation"] = losses.relation_loss(scores, batch) / n_rows
            terms["root"] = losses.root_loss(scores, batch) / self.settings.batch_size
        return terms

    def _concept_terms(self, batch: Batch, first_stage: bool) -> tuple[dict[str, Tensor], Tensor]:
        settings, nodes = self.settings, batch.nodes
        concept_scores = self.concepts(batch.words)
        likelihood = node_likelihood(concept_scores, nodes)
        if self.aligner is None:
            assert batch.fixed is not None
            loss = losses.fixed_concept_loss(concept_scores, likelihood, batch.fixed, batch)
            return {"concept": loss}, batch.fixed

        scores = self.aligner(batch.words, nodes)
        noisy = scores + gumbel_noise(scores)
        if settings.locality:
            noisy = noisy + locality_bonus(scores, nodes, settings.locality)
        steps = settings.sinkhorn_steps * settings.sinkhorn
        log_alignment = relax(noisy / settings.temperature, nodes, steps)
        terms = {}
        if first_stage or settings.schedule != "two-stage":
            terms["concept"] = losses.concept_loss(
                log_alignment, likelihood, nodes, settings.soft_loss
            )
            ratio = settings.prior_temperature / settings.temperature
            kl = losses.kl_term(scores, nodes.sizes, ratio, settings.kl == "exact")
            terms["kl"] = settings.kl_weight * kl
            if settings.overlap_weight:
                overlap = losses.overlap(log_alignment, nodes.sizes)
                terms["overlap"] = settings.overlap_weight * overlap
        return terms, within_mask(log_alignment, nodes.allowed)


class Ensemble(nn.Module):
    """One network or several, over standardised vectors. Their probabilities are averaged."""

    vector_mean: Tensor
    vector_scale: Tensor

    def __init__(self, sizes: Sizes, settings: Settings) -> None:
        super().__init__()
        self.sizes = sizes
        self.members = nn.ModuleList(Network(sizes, settings) for _ in range(settings.ensemble))
        self.register_buffer("vector_mean", torch.zeros(sizes.vector))
        self.register_buffer("vector_scale", torch.ones(sizes.vector))

    @property
    def networks(self) -> Sequence[Network]:
        return cast(Sequence[Network], self.members)

    def standardised(self, words: Words) -> Words:
        return replace(words, vectors=(words.vectors - self.vector_mean) * self.vector_scale)

    def concept_scores(self, words: Words) -> ConceptScores:
        scores = [network.concepts(words) for network in self.networks]
        return ConceptScores(*map(_mixture, zip(*scores, strict=True)))

    def relation_scores(self, words: Words, parts: Parts, alignment: Tensor) -> RelationScores:
        scores = [network.relations(words, parts, alignment) for network in self.networks]
        return RelationScores(*map(_mixture, zip(*scores, strict=True)))

    def alignment_scores(self, words: Words, nodes: Nodes) -> Tensor:
        """The aligner's scores, with how likely each word is to give each node. No noise."""
        likelihood = node_likelihood(self.concept_scores(words), nodes)
        scores = [network.aligner(words, nodes) for network in self.networks if network.aligner]
        total = torch.stack(scores).mean(0) + likelihood.clamp(min=_LOWEST_LIKELIHOOD)
        weight = self.networks[0].settings.locality
        return total + locality_bonus(total, nodes, weight) if weight else total


def _mixture(log_probabilities: Sequence[Tensor]) -> Tensor:
    if len(log_probabilities) == 1:
        return log_probabilities[0]
    return torch.stack(list(log_probabilities)).logsumexp(0) - math.log(len(log_probabilities))
