"""Time whole scorer processes side by side, and print a Markdown table.

    python benchmarks/scoring.py FOLDER [--repeats 3] [--without-smatchpp]

FOLDER holds `scoring/expected.json` and the files that it names.
"""

import argparse
import json
import os
import platform
import resource
import statistics
import subprocess
import sys
import tempfile
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

PAIRS = ("bio-baseline", "lpp-seq2seq")
SCALE = 10
_SMATCH_ALONE = "amrpipe, Smatch"
_SCALED = f"amrpipe, Smatch, {SCALE} times the pairs"


def measure(folder: Path, repeats: int = 3, smatchpp: bool = True) -> str:
    """The table, with a line on how it was made."""
    files = json.loads((folder / "scoring/expected.json").read_text(encoding="utf-8"))
    lines = [
        "| Files | Scorer | Smatch F1 | CPU seconds | Times as fast as smatch |",
        "|---|---|--:|--:|--:|",
    ]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # Every scorer gets a bytecode cache, as after `pip install`.
        environment = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
            "OMP_NUM_THREADS": "1",
        }
        tiny = scratch / "tiny.amr"
        tiny.write_text("(n / nap-01 :ARG0 (c / cat))\n", encoding="utf-8")
        for command in _commands(tiny, tiny, scratch, smatchpp).values():
            _run(command, environment)
        for pair in PAIRS:
            predicted, gold = (folder / files[pair][side] for side in ("pred", "gold"))
            commands = _commands(predicted, gold, scratch, smatchpp)
            lines += _rows(pair, commands, repeats, environment)
    method = (
        f"Median (lowest to highest) of {repeats} interleaved runs, user plus system time; "
        f"{_processor()}, Python {platform.python_version()}."
    )
    return "\n".join([*lines, "", method])


def _commands(predicted: Path, gold: Path, scratch: Path, smatchpp: bool) -> dict[str, list[str]]:
    """Arguments for Python, by scorer. The first is the reference."""
    pair = [str(predicted), str(gold)]
    ours = ["-m", "amrpipe", "score", "--json"]
    scaled = [
        _copy(predicted, scratch / "more.pred", SCALE),
        _copy(gold, scratch / "more.gold", SCALE),
    ]
    commands = {
        f"smatch {version('smatch')}": ["-m", "smatch", "--significant", "4", "-f", *pair],
        _SMATCH_ALONE: [*ours, "--metrics", "smatch", *pair],
        "amrpipe, nine metrics": [*ours, *pair],
        _SCALED: [*ours, "--metrics", "smatch", *scaled],
    }
    if smatchpp and find_spec("smatchpp"):
        commands[f"smatchpp {version('smatchpp')}, ILP"] = [
            *("-m", "smatchpp", "-solver", "ilp", "-graph_type", "generic"),
            *("-score_type", "micro", "-output_format", "json", "--remove_duplicates"),
            *("-a", _copy(predicted, scratch / "plain.pred", 1)),
            *("-b", _copy(gold, scratch / "plain.gold", 1)),
        ]
    return commands


def _copy(source: Path, target: Path, times: int) -> str:
    """Repeat a file's records, less any preamble, which smatchpp would take for a graph."""
    blocks = source.read_text(encoding="utf-8").strip().split("\n\n")
    records = [block for block in blocks if "\n(" in f"\n{block}"]
    target.write_text("\n\n".join(records * times) + "\n", encoding="utf-8")
    return str(target)


def _rows(
    pair: str, commands: dict[str, list[str]], repeats: int, environment: dict[str, str]
) -> list[str]:
    seconds: dict[str, list[float]] = {scorer: [] for scorer in commands}
    f1 = {}
    for _ in range(repeats):
        for scorer, command in commands.items():
            taken, output = _run(command, environment)
            seconds[scorer].append(taken)
            f1[scorer] = _f1(scorer, output)
    reference = next(iter(seconds.values()))
    rows = []
    for scorer, times in seconds.items():
        ratios = [theirs / ours for theirs, ours in zip(reference, times, strict=True)]
        speed = "" if scorer == _SCALED else _spread(ratios, 1)
        rows.append(f"| {pair} | {scorer} | {f1[scorer]:.2f} | {_spread(times, 2)} | {speed} |")
    return rows


def _run(arguments: list[str], environment: dict[str, str]) -> tuple[float, str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise RuntimeError(f"python {' '.join(arguments)} failed:\n{done.stderr[-2000:]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


def _f1(scorer: str, output: str) -> float:
    if scorer.startswith("amrpipe"):
        return 100 * float(json.loads(output)["metrics"]["smatch"]["f1"])
    if scorer.startswith("smatchpp"):
        return float(
            json.loads(output[output.index("{") : output.rindex("}") + 1])["main"]["F1"]["result"]
        )
    return 100 * float(output.split()[-1])


def _spread(values: list[float], decimals: int) -> str:
    middle, low, high = (
        f"{value:.{decimals}f}" for value in (statistics.median(values), min(values), max(values))
    )
    return middle if low == high else f"{middle} ({low} to {high})"


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


def main() -> None:
    parser = argparse.ArgumentParser(description="Time amrpipe's scorer beside the usual ones.")
    parser.add_argument("folder", type=Path, help="holds scoring/expected.json")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--without-smatchpp", action="store_true", help="leave out the slowest")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    print(measure(arguments.folder, arguments.repeats, not arguments.without_smatchpp))


if __name__ == "__main__":
    main()
