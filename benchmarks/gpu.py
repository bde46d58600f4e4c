"""`full` at the paper's sizes on a generated corpus of `r2`'s shape. It downloads nothing."""

import argparse
import json
import tempfile
from dataclasses import replace
from pathlib import Path

import torch

import amrpipe
from amrpipe.amr.records import read_records
from amrpipe.config.workflow import load_config
from amrpipe.features.device import choose_device
from amrpipe.training.train import train
from benchmarks.generated import CORPUS, R2_SIZE, prepare
from benchmarks.measuring import machine, seconds_of, spread, table
from benchmarks.training import job_of

_MOST_PARSED = 5000


def measure(device: str, n_graphs: int, repeats: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings, _ = prepare(folder, n_graphs, load_config().settings("r2", "full"))
        settings = settings.model_copy(update={"epochs": repeats})
        job = replace(job_of(folder / "results" / CORPUS, settings, folder), device=device)
        train(job)
        log = map(json.loads, job.metrics.read_text(encoding="utf-8").splitlines())
        epochs = [row["seconds"] for row in log if "seconds" in row]
        sentences = [record.sentence for record in read_records(folder / "train.amr")]
        sentences, parser = sentences[:_MOST_PARSED], amrpipe.load(job.model, device=device)
        parser.parse(sentences[:100])
        times = [seconds_of(lambda: parser.parse(sentences)) for _ in range(repeats)]
    rows = [
        [f"Seconds an epoch of {n_graphs:,} graphs", spread(epochs, 1)],
        ["Sentences parsed a second", spread([len(sentences) / taken for taken in times], 0)],
    ]
    if device == "cpu":
        return table([machine(), ""], rows)
    rows.append(["Peak GB on the device", f"{torch.cuda.max_memory_allocated(device) / 1e9:.1f}"])
    return table([f"{torch.cuda.get_device_name(device)}, torch {torch.__version__}", ""], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--graphs", type=int, default=R2_SIZE)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    print(measure(choose_device(given.device), given.graphs, given.repeats))


if __name__ == "__main__":
    main()
