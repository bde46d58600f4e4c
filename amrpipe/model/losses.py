"""The terms of the objective, each summed over a batch. Equations: docs/method.md."""

import math

import torch
from torch import Tensor

from amrpipe.model.alignment import PADDING, square_mask
from amrpipe.model.batch import NULL, Batch, Nodes, flatten, length_mask
from amrpipe.model.concepts import ConceptScores
from amrpipe.model.relations import RelationScores

ALPHA = 0.5
EULER_GAMMA = 0.5772156649015329
_LARGEST_EXPONENT = 30.0


def concept_loss(log_alignment: Tensor, likelihood: Tensor, nodes: Nodes, soft: bool) -> Tensor:
    """-1/(1-α) Σ_i log Σ_k M A^α P^(1-α) if `soft`, else -Σ_i log Σ_k M A P."""
    terms = ALPHA * log_alignment + (1 - ALPHA) * likelihood if soft else log_alignment + likelihood
    rows = terms.masked_fill(~nodes.allowed, PADDING).logsumexp(2)  # [batch, nodes]
    total = -torch.where(length_mask(nodes.sizes, rows.shape[1]), rows, 0).sum()
    return total / (1 - ALPHA) if soft else total


def fixed_concept_loss(
    scores: ConceptScores, likelihood: Tensor, fixed: Tensor, batch: Batch
) -> Tensor:
    """-Σ_i log Σ_k A P, and NULL for as much of each word as no node takes."""
    side = likelihood.shape[1]
    rows = (fixed.log().clamp(min=PADDING) + likelihood).logsumexp(2)
    nodes = torch.where(length_mask(batch.nodes.counts, side), rows, 0).sum()
    unclaimed = (1 - fixed.sum(1)).clamp(min=0) * length_mask(batch.words.lengths, side)
    null = scores.category[..., NULL] + scores.label[..., NULL] + scores.aux[..., NULL]
    return -nodes - (unclaimed * null).sum()


def overlap(log_alignment: Tensor, sizes: Tensor) -> Tensor:
    """Σ_k max(0, Σ_i A_ik - 1)"""
    columns = (log_alignment.exp() * square_mask(sizes, log_alignment.shape[1])).sum(1)
    return (columns - 1).relu().sum()


def kl_term(scores: Tensor, sizes: Tensor, ratio: float, exact: bool) -> Tensor:
    """KL((φ + G) / t ‖ G / t₀) with ratio = t₀ / t, or only its part that keeps φ from sinking."""
    exponent = -ratio * scores
    # Past the cap the curve goes on as a line: finite, and still pushing φ up.
    capped = exponent.clamp(max=_LARGEST_EXPONENT)
    cells = math.gamma(1 + ratio) * capped.exp() * (1 + exponent - capped)
    if exact:
        cells = cells + ratio * scores - math.log(ratio) + EULER_GAMMA * (ratio - 1) - 1
    return torch.where(square_mask(sizes, scores.shape[1]), cells, 0).sum()


def relation_loss(scores: RelationScores, batch: Batch) -> Tensor:
    """Cross-entropy over all ordered pairs of parts, the diagonal included."""
    sentence, part = flatten(batch.parts.counts, batch.parts.total)
    picked = scores.roles.gather(2, batch.roles[sentence, part][..., None])[..., 0]
    return -torch.where(length_mask(batch.parts.counts[sentence], picked.shape[1]), picked, 0).sum()


def root_loss(scores: RelationScores, batch: Batch) -> Tensor:
    return -scores.root.gather(1, batch.root[:, None]).sum()
