"""`ablations.md` and `ablations.csv`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from amrpipe.files import write_text
from amrpipe.report import paper
from amrpipe.report.comparisons import (
    TABLE_KEY,
    Comparison,
    compare_with_full,
    comparison_table,
    paper_corpus,
)
from amrpipe.report.markup import printable
from amrpipe.report.results import Corpus, Results, load_results
from amrpipe.report.tables import Figure, Table, all_scores, paper_tables

CSV_VERSION = 1
_TEST_FIELDS = ("difference", "standard_error", "p", "verdict", "paper_difference")


class Ablations(NamedTuple):
    legend: list[str]
    tables: list[Table]
    comparisons: list[tuple[Corpus, Comparison]]


def write_ablations(
    results_dir: Path, corpus: str, variants: Sequence[str], markdown_path: Path, csv_path: Path
) -> None:
    """Tabulate `variants`, which must have been scored, and any other variant that has been."""
    ablations = gather(load_results(results_dir, corpus, variants))
    markdown, rows = _markdown(corpus, ablations), _csv(ablations)
    write_text(markdown_path, markdown)
    write_text(csv_path, rows)


def gather(results: Results) -> Ablations:
    tables, comparisons = paper_tables(results), []
    for corpus in results.corpora:
        if found := compare_with_full(corpus):
            tables.append(comparison_table(corpus, found))
            comparisons += [(corpus, comparison) for comparison in found]
    return Ablations(_legend(results), [*tables, all_scores(results.main)], comparisons)


def _legend(results: Results) -> list[str]:
    main = results.main
    legend = [
        "Cells are F1 in points: the mean ± standard deviation over seeds, with the number of "
        "seeds in brackets. An empty cell was not run, not published, or has nothing to score.",
        '"paper" is Lyu and Titov (2018), on the test splits of R1 (LDC2015E86) and R2 '
        '(LDC2016E25). "ours" is this pipeline, trained on the corpus that the column names.',
        "Our Smatch is hill-climbed, as published figures are; our sub-scores use the exact "
        "search. The last table has the exact Smatch too.",
    ]
    if main.name not in paper.CORPORA:
        legend.append(
            f"{main.name} is not one of the paper's corpora, so its scores cannot be compared with "
            "the paper's; only the direction of a difference can."
        )
    if absent := [corpus.name.upper() for corpus in results.corpora if not corpus.runs]:
        legend.append(f"Not run here: {' and '.join(absent)}.")
    for corpus in results.corpora:
        if corpus.split == "dev":
            legend.append(
                f"{corpus.name} has no test split, so its figures are on dev. Dev also chose each "
                "model's epoch, which flatters them."
            )
    return legend


def _markdown(corpus: str, ablations: Ablations) -> str:
    lines = [f"# Ablations on {_literal(corpus)}", ""]
    lines += [f"- {_literal(line)}" for line in ablations.legend]
    for table in ablations.tables:
        headings = [
            f"{column.group}: {column.title}" if column.group else column.title
            for column in table.columns
        ]
        lines += ["", f"## {_literal(table.title)}", "", _line(table.corner, *headings)]
        lines.append("|---" + "|--:" * len(headings) + "|")
        lines += [_line(row.title, *map(_cell, row.cells)) for row in table.rows]
        lines += ["", _literal(table.note)] if table.note else []
    return "\n".join(lines) + "\n"


def _cell(cell: Figure | str | None) -> str:
    return f"{cell.mean} {cell.spread}".rstrip() if isinstance(cell, Figure) else cell or ""


def _line(*cells: str) -> str:
    return "| " + " | ".join(map(_literal, cells)) + " |"


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|&~$]|<(?! )", r"\\\g<0>", printable(text))


def _csv(ablations: Ablations) -> str:
    rows = [{key: _field(value) for key, value in row.items()} for row in _csv_rows(ablations)]
    frame = pd.DataFrame(rows, columns=["table", *Figure._fields, *_TEST_FIELDS], dtype=object)
    return str(frame.assign(version=CSV_VERSION).to_csv(index=False, lineterminator="\n"))


def _csv_rows(ablations: Ablations) -> Iterator[dict[str, Any]]:
    for table in ablations.tables:
        cells = (cell for row in table.rows for cell in row.cells if table.key != TABLE_KEY)
        yield from ({"table": table.key, **c._asdict()} for c in cells if isinstance(c, Figure))
    for corpus, (figure, *test) in ablations.comparisons:
        test.append(paper.difference_from_full(paper_corpus(corpus), figure.system))
        yield {"table": TABLE_KEY, **figure._asdict(), **dict(zip(_TEST_FIELDS, test, strict=True))}


def _field(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.5g}"
    # A spreadsheet would take such a name for a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value
