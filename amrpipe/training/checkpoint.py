"""The state after an epoch, as one safetensors file.

Each epoch seeds its own randomness, so there is no generator's state to keep.
"""

import json
import logging
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from amrpipe.errors import TrainingError
from amrpipe.files import whole
from amrpipe.training.learner import Learner

FORMAT_VERSION = 1

logger = logging.getLogger(__name__)


@dataclass
class Progress:
    history: list[dict[str, Any]] = field(default_factory=list)  # a row for each finished epoch
    best: dict[str, Tensor] = field(default_factory=dict)  # the weights with the best dev score


def save_checkpoint(path: Path, identity: str, learner: Learner, progress: Progress) -> None:
    groups = {"weights": learner.ensemble.state_dict(), "best": progress.best}
    for number, moments in learner.optimiser.state_dict()["state"].items():
        groups[str(number)] = moments
    tensors = {
        f"{group}/{name}": tensor.to("cpu", copy=True)
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    metadata = {
        "version": str(FORMAT_VERSION),
        "identity": identity,
        "history": json.dumps(progress.history),
    }
    with whole(path) as draft:
        save_file(tensors, draft, metadata)


def resume(path: Path, identity: str, learner: Learner) -> Progress:
    """Put `learner` where the checkpoint left off, if it is of this very training."""
    if not path.exists():
        return Progress()
    groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
    try:
        with safe_open(path, "pt") as file:
            metadata = file.metadata()
            if int(metadata["version"]) > FORMAT_VERSION:
                raise TrainingError(f"{path} is from a newer amrpipe. Upgrade, or delete it.")
            if metadata["identity"] != identity:
                logger.info("Settings or data have changed since %s: starting anew", path)
                return Progress()
            for key in file.keys():  # noqa: SIM118 (not a mapping)
                group, name = key.split("/")
                groups[group][name] = file.get_tensor(key).clone()
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise TrainingError(f"{path} is damaged. Delete it to train from the start.") from None
    learner.ensemble.load_state_dict(groups["weights"])
    moments = {int(group): members for group, members in groups.items() if group.isdigit()}
    learner.optimiser.load_state_dict(learner.optimiser.state_dict() | {"state": moments})
    progress = Progress(json.loads(metadata["history"]), groups["best"])
    logger.info("Resuming after epoch %d", len(progress.history))
    return progress
