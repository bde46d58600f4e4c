"""Time and peak memory at ten times the input: for each stage, and for `amrpipe parse`."""

import argparse
import tempfile
from itertools import cycle, islice
from pathlib import Path

from amrpipe.amr.records import read_records
from amrpipe.config.settings import Settings
from amrpipe.config.workflow import load_config
from benchmarks.generated import CORPUS, prepare
from benchmarks.measuring import Usage, run_python, table

_HEADER = ["CPU seconds", "At ten times", "Ratio", "Peak MB", "At ten times"]


def measure_stages(n_graphs: int) -> str:
    small, large = _stages(n_graphs), _stages(10 * n_graphs)
    rows = [_row(stage, small[stage], large[stage]) for stage in small]
    return table([f"From {n_graphs:,} graphs", *_HEADER], rows)


def measure_parsing(results: Path, variant: str, n_lines: int) -> str:
    sentences = [record.sentence for record in read_records(results / "data/test.gold.amr")]
    usages = []
    with tempfile.TemporaryDirectory() as folder:
        for count in (n_lines, 10 * n_lines):
            text, model = Path(folder, "lines.txt"), results / variant / "seed-1/model"
            text.write_text("\n".join(islice(cycle(sentences), count)), encoding="utf-8")
            usages.append(run_python(["-m", "amrpipe", "parse", "--model", model, text]))
    return table([f"From {n_lines:,} lines", *_HEADER], [_row(f"parse, `{variant}`", *usages)])


def _stages(n_graphs: int) -> dict[str, Usage]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings, usages = prepare(folder, n_graphs, load_config().settings("r2", "full"))
        step = "import sys, benchmarks.scaling as module; module.longest_step(*sys.argv[1:])"
        arguments = ["-c", step, folder / "results" / CORPUS, settings.model_dump_json()]
        return usages | {"train: load, and the longest batch": run_python(arguments)}


def longest_step(results: str, settings: str) -> None:
    """The peak of a training, without the hours that its other steps take on a CPU."""
    import numpy as np

    from amrpipe.features.plan import training_batches
    from amrpipe.training.learner import Learner
    from benchmarks.training import job_of, untrained

    job = job_of(Path(results), Settings.model_validate_json(settings))
    data, ensemble = untrained(job, "cpu")
    sizes = data.train.sizes[data.rows]
    plan = training_batches(sizes, job.settings.batch_size, np.random.default_rng(1))
    longest = max(plan, key=lambda batch: sizes[batch].sum() * sizes[batch].max())
    Learner(ensemble, job.settings).epoch(data.train, [data.rows[longest]], 1, len(plan))


def _row(name: str, small: Usage, large: Usage) -> list[str]:
    times = (small.seconds, large.seconds, large.seconds / small.seconds)
    return [name, *(f"{t:.1f}" for t in times), *(f"{u.megabytes:.0f}" for u in (small, large))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a corpus's folder, such as results/lpp")
    parser.add_argument("variant", help="the model that parses")
    given = parser.parse_args()
    print(measure_stages(3600), end="\n\n", flush=True)
    print(measure_parsing(given.results, given.variant, 2000))


if __name__ == "__main__":
    main()
