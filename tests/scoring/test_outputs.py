"""The commands, and the workflow's score files."""

import csv
import json

import pytest
from typer.testing import CliRunner

from amrpipe import __version__
from amrpipe.cli.app import build_app
from amrpipe.cli.quick_score import quick_score
from amrpipe.errors import InputError
from amrpipe.scoring import METRICS
from amrpipe.scoring.runs import average_seeds, score_seed

GOLD = '# ::id =1+1,"x"\n(n / nap-01 :ARG0 (c / cat :wiki -))\n\n(b / bark-01 :ARG0 (d / dog))\n'
PARSED = GOLD.replace("dog", "fox")


def run(*arguments):
    arguments = list(map(str, arguments))
    return CliRunner().invoke(build_app(arguments), arguments, catch_exceptions=False)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "parsed.amr").write_text(PARSED)
    (tmp_path / "gold.amr").write_text(GOLD)
    return str(tmp_path / "parsed.amr"), str(tmp_path / "gold.amr")


def test_table_and_json_name_their_recipe(files):
    table = run("score", *files).output.splitlines()
    assert table[1].split() == ["smatch", "88.89", "88.89", "88.89"]
    assert table[-1].endswith(f"convention: amr-evaluation, search: exact, amrpipe {__version__}")
    printed = json.loads(run("score", *files, "--json", "--bootstrap", 50).output)
    recipe = [printed[key] for key in ("version", "convention", "search", "unreadable")]
    assert recipe == [__version__, "amr-evaluation", "exact", 0]
    assert tuple(printed["metrics"]) == METRICS
    assert printed["metrics"]["negations"] is None
    smatch = printed["metrics"]["smatch"]
    assert [smatch[key] for key in ("matched", "predicted", "gold", "unproven")] == [8, 9, 9, 0]
    assert smatch["f1_interval"] == [0.75, 1]


@pytest.mark.parametrize(
    "options", ["", "--json", "--ignore-wiki --metrics srl,smatch", "--convention smatch --json"]
)
def test_the_quick_route_prints_the_same(files, options, capsys):
    arguments = ["score", *files, *options.split()]
    assert quick_score(arguments)
    assert capsys.readouterr().out == run(*arguments).output


@pytest.mark.parametrize(
    "line",
    ["", "draw a b", "score a", "score a b -h", "score a b --metrics", "score a b --convention x"],
)
def test_other_lines_are_left_to_typer(line):
    assert not quick_score(line.split())


def test_unproven_and_unreadable_pairs_are_reported(tmp_path):
    def star(arms):
        return "(r / x " + " ".join(
            f":a (p{n} / x :b (q{n} / {arm}))" for n, arm in enumerate(arms)
        )

    (tmp_path / "a").write_text(star("uvw") + ")\n\n(broken\n")
    (tmp_path / "b").write_text(star("wuv") + ")\n\n(c / cat)\n")
    command = "score", tmp_path / "a", tmp_path / "b", "--unreadable", "empty"
    output = run(*command, "--budget", 1).output
    assert "smatch: 1 of 2 matches unproven; F1 is at most 93.33" in output
    assert "scored as empty: 1" in output
    assert "unproven" not in run(*command).output


def test_per_sentence_counts(files, tmp_path):
    run("score", *files, "--metrics", "smatch", "--per-sentence", tmp_path / "counts.csv")
    rows = list(csv.DictReader((tmp_path / "counts.csv").read_text().splitlines()))
    assert [(row["id"], row["matched"]) for row in rows] == [('\'=1+1,"x"', "5"), ("", "3")]
    for target in (files[1], tmp_path):
        assert run("score", *files, "--per-sentence", target).exit_code == 2
    assert (tmp_path / "gold.amr").read_text() == GOLD


def test_compare(files):
    parsed, gold = files
    row = run("compare", gold, parsed, gold).output.splitlines()[1]
    assert row.split()[:4] == ["smatch", "100.00", "88.89", "11.11"]
    printed = json.loads(run("compare", gold, parsed, gold, "--json").output)
    assert printed["metrics"]["smatch"]["difference"] == pytest.approx(1 / 9)
    assert printed["metrics"]["negations"] is None


@pytest.mark.parametrize("splits", [("dev",), ("dev", "test")])
def test_seeds_are_scored_and_averaged(tmp_path, splits):
    paths = []
    for seed, text in enumerate((GOLD, PARSED), 1):
        folder = tmp_path / f"seed-{seed}"
        folder.mkdir()
        for split in splits:
            (tmp_path / f"{split}.gold.amr").write_text(GOLD)
            (folder / f"{split}.amr").write_text(text)
        paths.append(folder / "scores.json")
        score_seed(folder, tmp_path, paths[-1], corpus="toy", variant="full")
    counts = json.loads((tmp_path / "seed-2/counts.json").read_text())
    assert counts["dev"]["smatch"] == counts["dev"]["smatch_hill_climbed"] == [[5, 5, 5], [3, 4, 4]]

    average_seeds(paths, tmp_path / "scores.json")
    mean = json.loads((tmp_path / "scores.json").read_text())
    assert [mean[key] for key in ("corpus", "variant", "seeds")] == ["toy", "full", 2]
    assert mean["test"] == (mean["dev"] if "test" in splits else None)
    assert mean["dev"]["negations"] is None
    for name in ("smatch", "smatch_hill_climbed"):
        assert mean["dev"][name]["f1"] == pytest.approx(17 / 18)
        assert mean["dev"][name]["f1_sd"] == pytest.approx(1 / 9 / 2**0.5)

    first = json.loads(paths[0].read_text())
    for change, cause in (({"version": 2}, "upgrade"), ({"variant": "x"}, "variant differs")):
        paths[0].write_text(json.dumps(first | change))
        with pytest.raises(InputError, match=cause):
            average_seeds(paths, tmp_path / "scores.json")
