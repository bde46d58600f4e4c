import csv
import json

import pytest
from markdown_it import MarkdownIt

from amrpipe.errors import InputError
from amrpipe.report.ablations import write_ablations


def tabulate(results, corpus, variants=("full",)):
    """The Markdown, its tables as {title: {row: {column: cell}}}, and the CSV's rows."""
    write_ablations(results, corpus, variants, results / "a.md", results / "a.csv")
    text, tables = (results / "a.md").read_text(), {}
    for section in text.split("\n## ")[1:]:
        lines = [line for line in section.splitlines() if line.startswith("| ")]
        (_, *columns), *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in lines)
        title = section.partition("\n")[0].partition(".")[0]
        tables[title] = {name: dict(zip(columns, cells, strict=True)) for name, *cells in rows}
    with (results / "a.csv").open(newline="") as file:
        return text, tables, list(csv.DictReader(file))


@pytest.fixture(scope="module")
def matrix(fabricate, tmp_path_factory):
    errors = {
        "full": [1, 2],
        "pre-align": [12, 12],
        "two-stage": [2, 3],
        "no-sinkhorn": [3, 12],
        "one-pass": [12],
        "mine": [0, 0],
    }
    return tabulate(fabricate(tmp_path_factory.mktemp("results"), "owls", errors), "owls")


def test_our_corpus_has_its_own_columns_and_the_papers_stay_empty(matrix):
    text, tables, _ = matrix
    assert tables["Table 1"]["full"] == {
        "R1 test: paper": "73.7",
        "R1 test: ours": "",
        "R2 test: paper": "74.4 ± 0.16 (8)",
        "R2 test: ours": "",
        "owls test: ours": "98.6 ± 0.7 (2)",
    }
    assert "Not run here: R1 and R2." in text
    assert "cannot be compared" in text


def test_each_variant_is_in_its_table(matrix):
    _, tables, _ = matrix
    assert tables["Table 1"]["mine"]["owls test: ours"] == "100.0 ± 0.0 (2)"
    assert tables["Table 2"]["Wikification"]["JAMR: R1 test, paper"] == "75"
    assert tables["Table 2"]["Wikification"]["full: owls test, ours"] == ""
    assert tables["Table 3"]["Smatch"]["pre-align: owls test, ours"] == "88.9 ± 0.0 (2)"
    assert tables["Table 4"]["two-stage"]["SRL: R2 test, paper"] == "68.9 (2)"
    assert tables["Table 4"]["two-stage"]["Concepts: owls test, ours"] == "100.0 ± 0.0 (2)"
    assert tables["Table 5"]["no-soft-loss"]["Smatch: owls test, ours"] == ""
    assert tables["Every variant on owls test"]["one-pass"]["Smatch, exact"] == "88.9 (1)"


def test_only_a_difference_beyond_both_kinds_of_noise_is_real(matrix):
    tests = matrix[1]["Paired tests against full on owls test"]
    assert {name: (row["Difference"], row["Verdict"]) for name, row in tests.items()} == {
        "full": ("", ""),
        "pre-align": ("−9.7", "real: worse"),
        "two-stage": ("−0.9", "within noise"),
        "no-sinkhorn": ("−5.6", "within noise"),
        "one-pass": ("−9.7", "not tested: one seed"),
        "mine": ("+1.4", "within noise"),
    }
    assert tests["one-pass"]["Paper's difference, R2 test"] == "−1.4"


def test_the_csv_has_the_same_figures(matrix):
    rows = {(r["table"], r["system"], r["metric"], r["source"], r["corpus"]): r for r in matrix[2]}
    assert len(rows) == len(matrix[2])
    assert rows["3", "pre-align", "wikification", "paper", "r2"]["f1"] == "67.8"
    test = rows["tests", "pre-align", "smatch_hill_climbed", "ours", "owls"]
    assert float(test["difference"]) == pytest.approx(-100 * 10.5 / 108, abs=0.001)
    assert (test["seeds"], test["verdict"], test["version"]) == ("2", "real: worse", "1")
    assert float(test["p"]) < 0.05


def test_the_hill_climbed_smatch_stands_beside_the_papers(fabricate, tmp_path):
    path = fabricate(tmp_path, "r2", {"full": [0]}) / "r2/full/scores.json"
    scores = json.loads(path.read_text())
    scores["test"]["smatch_hill_climbed"]["f1"] = 0.5
    path.write_text(json.dumps(scores))
    tables = tabulate(tmp_path, "r2")[1]
    assert tables["Table 1"]["full"]["R2 test: ours"] == "50.0 (1)"
    assert tables["Every variant on R2 test"]["full"]["Smatch, exact"] == "100.0 (1)"


def test_r1_and_r2_fill_each_others_columns(fabricate, tmp_path):
    fabricate(tmp_path, "r1", {"full": [12]})
    assert tabulate(tmp_path, "r1")[1]["Table 1"]["full"]["R2 test: ours"] == ""
    fabricate(tmp_path, "r2", {"full": [0]})
    for corpus in ("r1", "r2"):
        row = tabulate(tmp_path, corpus)[1]["Table 1"]["full"]
        assert list(row.values()) == ["73.7", "88.9 (1)", "74.4 ± 0.16 (8)", "100.0 (1)"]


def test_without_a_test_split_dev_is_used_and_named(fabricate, tmp_path):
    fabricate(tmp_path, "owls", {"full": [0], "pre-align": [12, 12]}, test=False)
    text, tables, rows = tabulate(tmp_path, "owls")
    assert "owls has no test split" in text
    assert tables["Paired tests against full on owls dev"]["pre-align"]["p"] == ""
    assert {row["split"] for row in rows if row["source"] == "ours"} == {"dev"}


def test_seeds_left_from_an_earlier_run_are_not_tested(fabricate, tmp_path):
    fabricate(tmp_path, "owls", {"full": [0, 0], "pre-align": [12, 12]})
    fabricate(tmp_path, "owls", {"full": [0]})
    assert tabulate(tmp_path, "owls")[2][-1]["verdict"] == "not tested: one seed"


def test_a_variant_scored_on_other_gold_graphs_is_not_tested(fabricate, tmp_path):
    fabricate(tmp_path, "owls", {"old": [12, 12]}, animal="owl :polarity -")
    fabricate(tmp_path, "owls", {"full": [0, 0]})
    assert "other gold graphs" in tabulate(tmp_path, "owls")[2][-1]["verdict"]


def test_names_stay_text(fabricate, tmp_path):
    name = "=a|*b*<i>[c](d)"
    fabricate(tmp_path, "owls", {name: [0]})
    write_ablations(tmp_path, "owls", [name], tmp_path / "a.md", tmp_path / "a.csv")
    page = MarkdownIt().enable("table").render((tmp_path / "a.md").read_text())
    assert "<td>=a|*b*&lt;i&gt;[c](d)</td>" in page
    assert f"all,'{name}," in (tmp_path / "a.csv").read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("scores.json", '{"version": 2}', "Upgrade amrpipe"),
        ("scores.json", '{"version": 1, "se', "is damaged"),
        ("scores.json", '{"version": 1}', "no `seeds`"),
        ("seed-1/counts.json", '{"version": 1, "test": null}', "does not agree"),
    ],
)
def test_an_unusable_variant_is_an_error_if_asked_for_and_else_left_out(
    fabricate, tmp_path, caplog, name, content, message
):
    fabricate(tmp_path, "owls", {"full": [0], "fast": [1]})
    (tmp_path / "owls/fast" / name).write_text(content)
    with pytest.raises(InputError, match=message) as error:
        tabulate(tmp_path, "owls", ["full", "fast"])
    assert name in str(error.value)
    assert not list(tmp_path.glob("a.*"))
    assert "fast" not in tabulate(tmp_path, "owls")[0]
    assert message in caplog.text


def test_a_variant_that_was_asked_for_must_exist(fabricate, tmp_path):
    with pytest.raises(InputError, match="one-pass"):
        tabulate(fabricate(tmp_path, "owls", {"full": [0]}), "owls", ["full", "one-pass"])
