"""One training: epochs, selection on dev, early stopping, and resuming."""

import logging
import shutil
import time
from collections import Counter
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from amrpipe.errors import ConfigError
from amrpipe.features.device import choose_device
from amrpipe.features.ids import Ids
from amrpipe.features.plan import training_batches
from amrpipe.features.stage import read_source
from amrpipe.inference.folder import Model, load_model, save_model
from amrpipe.inference.outputs import layout_of
from amrpipe.inference.predictor import Predictor
from amrpipe.lexicon.lexicon import read_lexicon
from amrpipe.model.network import Ensemble
from amrpipe.recategorize.nodes import part_of
from amrpipe.scoring import score
from amrpipe.training.checkpoint import resume, save_checkpoint
from amrpipe.training.data import Data, load_data
from amrpipe.training.job import Job
from amrpipe.training.learner import Learner
from amrpipe.training.tracking import Tracker

logger = logging.getLogger(__name__)

_SEARCH_BUDGET = 2_000_000  # the first epochs' graphs are not worth proving a match for


def train(job: Job) -> None:
    if job.concepts_only and job.settings.alignment == "fixed":
        raise ConfigError("A first stage learns alignments, so it needs `alignment: latent`.")
    torch.set_flush_denormal(True)  # Sinkhorn makes many, and a CPU is very slow with them
    try:
        _train(job)
    finally:
        torch.set_flush_denormal(False)


def _train(job: Job) -> None:
    device, settings = choose_device(job.device, job.threads), job.settings
    ids = Ids(read_lexicon(job.lexicon))
    data = load_data(job, ids, device)
    learner = Learner(first_weights(job, ids, data).to(device), settings, job.concepts_only)
    model = Model(settings, ids.lexicon, read_source(job.vectors), learner.ensemble)
    predictor = Predictor(model)
    fingerprint = job.data_fingerprint()
    checkpoint, identity = job.checkpoints / "last.safetensors", job.identity(fingerprint)
    progress = resume(checkpoint, identity, learner)
    history, criterion = progress.history, "concepts" if job.concepts_only else "smatch"

    def best_epoch() -> int:
        return max(history, key=lambda row: row["dev"][criterion])["epoch"] if history else 0

    with Tracker(
        job.metrics,
        job.tracking_uri,
        corpus=job.corpus_name,
        variant=job.variant,
        seed=job.seed,
        settings=settings.of_stage("first-stage" if job.concepts_only else "train"),
        fingerprint=fingerprint,
        state_dir=job.checkpoints,
        history=history,
    ) as tracker:
        while len(history) < min(settings.epochs, best_epoch() + settings.patience):
            row = _train_epoch(job, data, learner, len(history) + 1)
            learner.ensemble.eval()
            row["dev"] = _evaluate(predictor, data, job.concepts_only)
            history.append(row)
            if best_epoch() == row["epoch"]:
                progress.best = {k: v.clone() for k, v in learner.ensemble.state_dict().items()}
            save_checkpoint(checkpoint, identity, learner, progress)
            tracker.log_epoch(row)
            logger.info(_describe(job, row))
        learner.ensemble.load_state_dict(progress.best)
        save_model(model, job.model)
    shutil.rmtree(job.checkpoints)
    logger.info("Kept epoch %d in %s", best_epoch(), job.model)


def first_weights(job: Job, ids: Ids, data: Data) -> Ensemble:
    torch.manual_seed(job.seed)
    sample = torch.from_numpy(data.vector_sample.astype(np.float32))
    ensemble = Ensemble(ids.sizes(sample.shape[1], data.n_heads), job.settings)
    if sample.shape[1]:
        ensemble.vector_mean.copy_(sample.mean(0))
        deviation = sample.std(0, correction=0).clamp(min=1e-3)
        ensemble.vector_scale.copy_(job.settings.vector_scale / deviation)
    if job.first_stage:
        learnt = load_model(job.first_stage).ensemble.state_dict()
        learnt = {name: weight for name, weight in learnt.items() if ".relations." not in name}
        ensemble.load_state_dict(learnt, strict=False)
    return ensemble


def _train_epoch(job: Job, data: Data, learner: Learner, epoch: int) -> dict[str, Any]:
    began = time.perf_counter()
    random = np.random.default_rng([job.seed, epoch])
    torch.manual_seed(int(random.integers(2**62)))
    plan = training_batches(data.train.sizes[data.rows], job.settings.batch_size, random)
    with tqdm([data.rows[b] for b in plan], f"epoch {epoch}", disable=None, leave=False) as batches:
        losses = learner.epoch(data.train, batches, epoch, len(plan))
    return {"epoch": epoch, "losses": losses, "seconds": round(time.perf_counter() - began, 2)}


def _evaluate(predictor: Predictor, data: Data, concepts_only: bool) -> dict[str, float]:
    if concepts_only:
        return {"concepts": _node_f1(predictor, data)}
    trees = [layout_of(prediction.amr).tree for prediction in predictor.predict(data.dev)]
    scores = score(trees, data.dev_texts, metrics=["smatch", "concepts"], budget=_SEARCH_BUDGET)
    return {name: found.f1 if found else 0.0 for name, found in scores.metrics.items()}


def _node_f1(predictor: Predictor, data: Data) -> float:
    """Over bags of nodes, senses and wiki links aside."""
    n_matched = n_nodes = 0
    for mentions, amr in zip(predictor.predict_nodes(data.dev), data.dev_graphs, strict=True):
        links = {edge.target for edge in amr.edges if edge.role == ":wiki"}
        gold = Counter(part_of(n).stem for place, n in enumerate(amr.nodes) if place not in links)
        found = Counter(mention.part.stem for mention in mentions)
        n_matched += (gold & found).total()
        n_nodes += gold.total() + found.total()
    return 2 * n_matched / n_nodes


def _describe(job: Job, row: dict[str, Any]) -> str:
    losses = ", ".join(f"{name} {value:.3f}" for name, value in row["losses"].items())
    dev = ", ".join(f"{name} {100 * value:.1f}" for name, value in row["dev"].items())
    return (
        f"{job.corpus_name}/{job.variant}/seed-{job.seed} epoch {row['epoch']}: {losses}; "
        f"dev {dev}; {row['seconds']:.1f} s"
    )
