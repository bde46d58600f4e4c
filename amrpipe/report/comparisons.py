"""Each variant against `full`: the difference, and whether it is more than noise."""

from typing import NamedTuple

import numpy as np

from amrpipe.report import paper
from amrpipe.report.paper import FULL, SMATCH
from amrpipe.report.results import Corpus
from amrpipe.report.significance import LEVEL, PairedTest, holm, paired_test
from amrpipe.report.tables import Column, Figure, Row, Table, our_figure

TABLE_KEY = "tests"
_METHOD = (
    "The standard error covers both the choice of sentences (a paired bootstrap) and the spread "
    "over seeds. p is from Welch's t-test on it, Holm-adjusted for the rows of this table. "
    f"A difference is called real only at p < {LEVEL}, and never from one seed. "
    "Within noise means not shown, not absent."
)


class Comparison(NamedTuple):
    figure: Figure
    difference: float  # in points
    standard_error: float | None
    p: float | None  # adjusted
    verdict: str


def compare_with_full(corpus: Corpus) -> list[Comparison]:
    if FULL not in corpus.runs:
        return []
    baseline = corpus.runs[FULL].counts(corpus.split, SMATCH)
    tests: dict[str, PairedTest] = {}
    untested: dict[str, str] = {}
    for variant, run in corpus.runs.items():
        if variant == FULL or run.scores[corpus.split] is None:
            continue
        counts = run.counts(corpus.split, SMATCH)
        if not np.array_equal(counts[0, :, 2], baseline[0, :, 2]):
            untested[variant] = "not tested: scored on other gold graphs"
            continue
        tests[variant] = paired_test(counts, baseline)
        if tests[variant].p is None:
            single = "seed" if min(len(counts), len(baseline)) == 1 else "sentence"
            untested[variant] = f"not tested: one {single}"
    raw = {variant: test.p for variant, test in tests.items() if test.p is not None}
    adjusted = dict(zip(raw, holm(list(raw.values())), strict=True))

    comparisons = []
    full = our_figure(corpus, FULL, SMATCH)
    for variant in corpus.runs:
        figure = our_figure(corpus, variant, SMATCH)
        if variant == FULL or figure is None or full is None:
            continue
        difference = figure.f1 - full.f1
        if variant in untested:
            comparisons.append(Comparison(figure, difference, None, None, untested[variant]))
            continue
        p, error = adjusted[variant], 100 * (tests[variant].standard_error or 0)
        real = "real: better" if difference > 0 else "real: worse"
        verdict = real if p < LEVEL else "within noise"
        comparisons.append(Comparison(figure, difference, error, p, verdict))
    return comparisons


def paper_corpus(corpus: Corpus) -> str:
    """The corpus whose published differences stand beside this one's."""
    return corpus.name if corpus.name in paper.CORPORA else "r2"


def comparison_table(corpus: Corpus, comparisons: list[Comparison]) -> Table:
    theirs = paper_corpus(corpus)
    titles = ("Smatch", "Difference", "Standard error", "p", "Verdict")
    columns = [Column("", title, ours=True) for title in titles]
    columns.append(Column("", f"Paper's difference, {theirs.upper()} test"))
    rows = [Row(FULL, [our_figure(corpus, FULL, SMATCH), *[None] * len(titles)], strong=True)]
    for figure, difference, error, p, verdict in comparisons:
        cells = [
            figure,
            _signed(difference),
            None if error is None else f"{error:.1f}",
            None if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}",
            verdict,
            _signed(paper.difference_from_full(theirs, figure.system)),
        ]
        rows.append(Row(figure.system, cells))
    title = f"Paired tests against full on {corpus.label}"
    return Table(TABLE_KEY, title, "Variant", columns, rows, _METHOD)


def _signed(points: float | None) -> str | None:
    return None if points is None else f"{points:+z.1f}".replace("-", "−")
