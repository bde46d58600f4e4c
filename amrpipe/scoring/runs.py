"""The workflow's `scores.json` files: of one training, and the mean over seeds."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from amrpipe.errors import InputError
from amrpipe.files import write_text
from amrpipe.scoring.scorer import score

FORMAT_VERSION = 1
_SPLITS = ("dev", "test")
_HILL_CLIMBED = "smatch_hill_climbed"

Metrics = dict[str, dict[str, Any] | None]


def score_seed(seed_dir: Path, data_dir: Path, output: Path, *, corpus: str, variant: str) -> None:
    """Score a training's parses. Each sentence's counts go in `counts.json` beside `output`."""
    summary: dict[str, Any] = {"corpus": corpus, "variant": variant, "seeds": 1, "unreadable": 0}
    counts: dict[str, Any] = dict.fromkeys(_SPLITS)
    results: dict[str, Any] = dict.fromkeys(_SPLITS)
    for split in _SPLITS:
        predicted, gold = seed_dir / f"{split}.amr", data_dir / f"{split}.gold.amr"
        if split == "test" and not gold.exists():
            continue
        exact = score(predicted, gold, unreadable="empty")
        climbed = score(predicted, gold, metrics="smatch", search="hill-climb", unreadable="empty")
        results[split] = exact.to_dict()["metrics"]
        results[split][_HILL_CLIMBED] = climbed.to_dict()["metrics"]["smatch"]
        by_metric = {**exact.counts, _HILL_CLIMBED: climbed.counts["smatch"]}
        counts[split] = {name: [pair[:3] for pair in pairs] for name, pairs in by_metric.items()}
        summary["unreadable"] += exact.unreadable
        summary |= {
            "scorer_version": exact.version,
            "convention": exact.convention,
            "search": exact.search,
            "budget": exact.budget,
            "hill_climbing_seed": climbed.seed,
        }
    _write(output.with_name("counts.json"), counts, indent=None)
    _write(output, summary | results, indent=2)


def average_seeds(paths: Sequence[Path], output: Path) -> None:
    """Means of precision, recall and F1. `f1_sd` is the sample deviation: null for one seed."""
    runs = [_read(path) for path in paths]
    for path, run in zip(paths, runs, strict=True):
        for key in ("corpus", "variant", "convention"):
            if run[key] != runs[0][key]:
                raise InputError(f"{path} and {paths[0]} cannot be averaged: {key} differs")
        if (run["test"] is None) != (runs[0]["test"] is None):
            raise InputError(f"only one of {path} and {paths[0]} has test scores; score both again")
    summary = runs[0] | {"seeds": len(runs), "unreadable": sum(run["unreadable"] for run in runs)}
    for split in _SPLITS:
        summary[split] = runs[0][split] and _average([run[split] for run in runs])
    _write(output, summary, indent=2)


def _average(seeds: list[Metrics]) -> Metrics:
    means: Metrics = dict.fromkeys(seeds[0])
    for name in means:
        # A seed's metric is null where neither it nor the gold has anything to count.
        scores = [found for seed in seeds if (found := seed[name])]
        if scores:
            f1s = [found["f1"] for found in scores]
            mean: dict[str, Any] = {
                key: fmean(found[key] for found in scores) for key in ("precision", "recall", "f1")
            }
            mean["f1_sd"] = stdev(f1s) if len(f1s) > 1 else None
            if "unproven" in scores[0]:
                mean["unproven"] = sum(found["unproven"] for found in scores)
            means[name] = mean
    return means


def _read(path: Path) -> dict[str, Any]:
    try:
        run = json.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read the scores in {path}: {error}") from None
    version = run.get("version") if isinstance(run, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"{path} has format version {version}; upgrade amrpipe to read it")
    needed = {"corpus", "variant", "convention", "unreadable", *_SPLITS}
    if version != FORMAT_VERSION or not needed <= run.keys():
        raise InputError(f"{path} is not a scores.json of amrpipe")
    return run


def _write(path: Path, content: dict[str, Any], indent: int | None) -> None:
    write_text(path, json.dumps({"version": FORMAT_VERSION, **content}, indent=indent) + "\n")
