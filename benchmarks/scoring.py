"""Whole scorer processes side by side, each with its compiled code cached."""

import argparse
import json
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from benchmarks.measuring import Usage, ratios, run_python, spread, table

SCALE = 10
_SCALED = f"amrpipe, Smatch, {SCALE} times the pairs"


def measure(predicted: Path, gold: Path, repeats: int, smatchpp: bool = True) -> str:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        # Every scorer gets a bytecode cache, as after `pip install`.
        run = partial(
            run_python,
            PYTHONDONTWRITEBYTECODE="",
            PYTHONPYCACHEPREFIX=str(scratch / "bytecode"),
            OMP_NUM_THREADS="1",
        )
        tiny = scratch / "tiny.amr"
        tiny.write_text("(n / nap-01 :ARG0 (c / cat))\n", encoding="utf-8")
        for command in _commands(tiny, tiny, scratch, smatchpp).values():
            run(command)
        rows = _rows(_commands(predicted, gold, scratch, smatchpp), repeats, run)
    return table(["Scorer", "Smatch F1", "CPU seconds", "Times as fast as smatch"], rows)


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
        "amrpipe, Smatch": [*ours, "--metrics", "smatch", *pair],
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
    commands: dict[str, list[str]], repeats: int, run: Callable[[list[str]], Usage]
) -> list[list[str]]:
    seconds: dict[str, list[float]] = {scorer: [] for scorer in commands}
    f1 = {}
    for _ in range(repeats):
        for scorer, command in commands.items():
            usage = run(command)
            seconds[scorer].append(usage.seconds)
            f1[scorer] = _f1(scorer, usage.output)
    reference = next(iter(seconds.values()))
    return [
        [
            scorer,
            f"{f1[scorer]:.2f}",
            spread(times, 2),
            "" if scorer == _SCALED else spread(ratios(reference, times), 1),
        ]
        for scorer, times in seconds.items()
    ]


def _f1(scorer: str, output: str) -> float:
    if scorer.startswith("amrpipe"):
        return 100 * float(json.loads(output)["metrics"]["smatch"]["f1"])
    if scorer.startswith("smatchpp"):
        return float(
            json.loads(output[output.index("{") : output.rindex("}") + 1])["main"]["F1"]["result"]
        )
    return 100 * float(output.split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("predicted", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--without-smatchpp", action="store_true", help="leave out the slowest")
    given = parser.parse_args()
    print(measure(given.predicted, given.gold, given.repeats, not given.without_smatchpp))


if __name__ == "__main__":
    main()
