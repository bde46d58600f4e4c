"""Training epochs of `full`: the package's beside the plain version's, from the same weights."""

import argparse
import copy
from functools import partial
from pathlib import Path

import numpy as np
import torch

from amrpipe.config.settings import Settings
from amrpipe.features.ids import Ids
from amrpipe.features.plan import training_batches
from amrpipe.inference.folder import read_card
from amrpipe.lexicon.lexicon import read_lexicon
from amrpipe.model.network import Ensemble
from amrpipe.training.data import Data, load_data
from amrpipe.training.job import Job
from amrpipe.training.learner import Learner
from amrpipe.training.train import first_weights
from benchmarks.measuring import ratios, seconds_of, spread, table
from benchmarks.plain import PlainLearner, shuffled_batches


def job_of(results: Path, settings: Settings, output: Path = Path(), seed: int = 1) -> Job:
    """A training on the data that is prepared in a corpus's folder."""
    stages = ("annotate", "pack", "lexicon", "vectors")
    return Job(
        *(settings, seed, results.name, "full", results / "data/corpus"),
        *(results / "data" / settings.folder(stage) for stage in stages),
        prealigned=None,
        first_stage=None,
        concepts_only=False,
        model=output / "model",
        metrics=output / "metrics.jsonl",
        checkpoints=output / "checkpoints",
        tracking_uri=None,
    )


def untrained(job: Job, device: str) -> tuple[Data, Ensemble]:
    torch.set_flush_denormal(True)
    ids = Ids(read_lexicon(job.lexicon))
    data = load_data(job, ids, device)
    return data, first_weights(job, ids, data).to(device)


def measure(job: Job, repeats: int, device: str = "cpu") -> str:
    data, ensemble = untrained(job, device)
    settings = job.settings.model_copy(update={"epochs": max(job.settings.epochs, repeats)})
    versions = {
        "plain": (PlainLearner(copy.deepcopy(ensemble), settings), shuffled_batches),
        "amrpipe": (Learner(ensemble, settings), training_batches),
    }
    seconds: dict[str, list[float]] = {name: [] for name in versions}
    for epoch in range(1, repeats + 1):
        for name, (learner, plan) in versions.items():
            random = np.random.default_rng(epoch)
            chosen = plan(data.train.sizes[data.rows], settings.batch_size, random)
            batches = [data.rows[batch] for batch in chosen]
            work = partial(learner.epoch, data.train, batches, epoch, len(batches))
            seconds[name].append(seconds_of(work))
    n_steps = -(-len(data.rows) // settings.batch_size)
    return table(
        ["Version", "Seconds an epoch", "Milliseconds a step", "Times the plain version"],
        [
            [
                name,
                spread(times, 1),
                spread([1000 * taken / n_steps for taken in times], 0),
                spread(ratios(seconds["plain"], times), 1),
            ]
            for name, times in seconds.items()
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a corpus's folder, such as results/lpp")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    settings = read_card(given.results / "full/seed-1/model").settings
    print(measure(job_of(given.results, settings), given.repeats))


if __name__ == "__main__":
    main()
