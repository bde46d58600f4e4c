"""The weights as they learn: which of them may move, and one epoch of steps."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from amrpipe.config.settings import Settings
from amrpipe.errors import TrainingError
from amrpipe.features.examples import ExampleTable
from amrpipe.model.batch import Batch
from amrpipe.model.network import Ensemble


class Learner:
    def __init__(self, ensemble: Ensemble, settings: Settings, concepts_only: bool = False) -> None:
        self.ensemble, self._settings, self._concepts_only = ensemble, settings, concepts_only
        self._device = ensemble.vector_mean.device.type
        self._frozen: list[nn.Module] = []
        for network in ensemble.networks:
            if concepts_only:
                self._frozen.append(network.relations)
            elif settings.schedule != "joint":
                self._frozen.append(network.concepts)
                if settings.schedule == "two-stage" and network.aligner:
                    self._frozen.append(network.aligner)
        for module in self._frozen:
            module.requires_grad_(False)
        self._weights = [
            [weight for weight in network.parameters() if weight.requires_grad]
            for network in ensemble.networks
        ]
        self.optimiser = torch.optim.AdamW(
            [weight for weights in self._weights for weight in weights],
            settings.learning_rate,
            betas=(0.9, settings.adam_beta2),
            weight_decay=settings.weight_decay / settings.learning_rate,
            fused=True,
        )

    def epoch(
        self, examples: ExampleTable, batches: Iterable[np.ndarray], epoch: int, n_batches: int
    ) -> dict[str, float]:
        """The mean of each loss term. `epoch` counts from 1."""
        self.ensemble.train()
        for module in self._frozen:
            module.eval()
        history: dict[str, list[Tensor]] = defaultdict(list)
        for number, rows in enumerate(batches):
            if self._settings.rate_decay:
                done = (epoch - 1 + number / n_batches) / self._settings.epochs
                self.optimiser.param_groups[0]["lr"] = self._settings.learning_rate * (1 - done)
            batch = examples.batch(rows, fixed=self._settings.alignment == "fixed")
            for name, term in self.step(batch).items():
                history[name].append(term)
        # Read only now, so that no step waits for a GPU.
        values = {name: torch.stack(history[name]).tolist() for name in history}
        means = _checked_means(values, epoch)
        # No loss shows what the last step has done.
        if not all(weight.isfinite().all() for weight in self.ensemble.parameters()):
            raise TrainingError(
                f"The gradient is not finite in the last step of epoch {epoch}. Try a lower "
                "learning_rate. Any earlier checkpoint is kept."
            )
        return means

    def step(self, batch: Batch) -> dict[str, Tensor]:
        batch = replace(batch, words=self.ensemble.standardised(batch.words))
        mixed = self._device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        self.optimiser.zero_grad()
        means: dict[str, Tensor] = {}
        for network, weights in zip(self.ensemble.networks, self._weights, strict=True):
            with torch.autocast(self._device, torch.bfloat16, enabled=mixed):
                terms = network(batch, self._concepts_only)
            torch.stack(list(terms.values())).sum().backward()
            nn.utils.clip_grad_norm_(weights, self._settings.max_gradient_norm, foreach=True)
            for name, term in terms.items():
                means[name] = means.get(name, 0) + term.detach() / len(self._weights)
        self.optimiser.step()
        return means


def _checked_means(history: dict[str, list[float]], epoch: int) -> dict[str, float]:
    for step, values in enumerate(zip(*history.values(), strict=True), 1):
        bad = [
            name for name, value in zip(history, values, strict=True) if not math.isfinite(value)
        ]
        if bad:
            kept = f" The checkpoint of epoch {epoch - 1} is kept." if epoch > 1 else ""
            raise TrainingError(
                f"The loss is not finite in step {step} of epoch {epoch}, in the term "
                f"{' and '.join(bad)}. Try a lower learning_rate.{kept}"
            )
    return {name: sum(values) / len(values) for name, values in history.items()}
