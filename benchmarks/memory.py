"""The peak memory of `amrpipe parse`, `align` and `score`, each as a whole process."""

import argparse
from pathlib import Path

from benchmarks.measuring import run_python, table


def measure(results: Path, variants: list[str]) -> str:
    gold, commands = results / "data/test.gold.amr", {}
    for variant in variants:
        model = ["--model", results / variant / "seed-1/model", "--device", "cpu"]
        commands[f"parse, `{variant}`"] = ["parse", *model, "--input", "penman", gold]
    commands["align, rules"] = ["align", "--rules", gold]
    commands["score"] = ["score", results / variants[0] / "seed-1/test.amr", gold]
    usages = {name: run_python(["-m", "amrpipe", *words]) for name, words in commands.items()}
    rows = [[name, f"{u.seconds:.1f}", f"{u.megabytes:.0f}"] for name, u in usages.items()]
    return table(["Command", "CPU seconds", "Peak MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a corpus's folder, such as results/lpp")
    parser.add_argument("variants", nargs="+")
    given = parser.parse_args()
    print(measure(given.results, given.variants))


if __name__ == "__main__":
    main()
