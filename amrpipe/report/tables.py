"""The paper's tables with our figures beside theirs, as data for any format."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from amrpipe.report import paper
from amrpipe.report.paper import ABLATIONS, FULL, METRICS, RELAXATIONS, SCHEDULES, SMATCH
from amrpipe.report.results import Corpus, Results

_BRIEF = ("concepts", "srl", SMATCH)


class Figure(NamedTuple):
    system: str
    metric: str
    source: str  # "paper" or "ours"
    corpus: str
    split: str
    f1: float  # in points
    sd: float | None = None
    seeds: int | None = None

    @property
    def mean(self) -> str:
        return self._digits(self.f1)

    @property
    def spread(self) -> str:
        """Such as `± 0.4 (2)`."""
        if self.seeds is None:
            return ""
        return f"({self.seeds})" if self.sd is None else f"± {self._digits(self.sd)} ({self.seeds})"

    def _digits(self, points: float) -> str:
        return str(points) if self.source == "paper" else f"{points:.1f}"  # theirs as printed


class Column(NamedTuple):
    group: str  # the upper line of the heading
    title: str
    ours: bool = False


class Row(NamedTuple):
    title: str
    cells: Sequence[Figure | str | None]
    strong: bool = False


class Table(NamedTuple):
    key: str
    title: str
    corner: str
    columns: list[Column]
    rows: list[Row]
    note: str = ""

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each upper heading, and how many columns it spans."""
        runs = groupby(column.group for column in self.columns)
        return [(group, len(list(members))) for group, members in runs]


class _Source(NamedTuple):
    """Where a column's figures come from: the paper, or our runs on a corpus."""

    name: str
    corpus: Corpus | None = None

    def column(self, group: str | None = None) -> Column:
        data = self.corpus.label if self.corpus else f"{self.name.upper()} test"
        author = "ours" if self.corpus else "paper"
        heading = (data, author) if group is None else (group, f"{data}, {author}")
        return Column(*heading, ours=self.corpus is not None)

    def figure(self, system: str, metric: str) -> Figure | None:
        if self.corpus:
            return our_figure(self.corpus, system, metric)
        key = self.name, system
        f1 = (paper.VARIANTS | paper.OTHER_SUB_SCORES).get(key, {}).get(metric)
        if f1 is None:
            return None
        sd, seeds = paper.seed_spread(*key, metric)
        return Figure(system, metric, "paper", self.name, "test", f1, sd, seeds)


def our_figure(corpus: Corpus, variant: str, metric: str) -> Figure | None:
    run = corpus.runs.get(variant)
    score = (run.scores[corpus.split] or {}).get(metric) if run else None
    if run is None or score is None:
        return None
    sd = None if score["f1_sd"] is None else 100 * score["f1_sd"]
    f1 = 100 * score["f1"]
    return Figure(variant, metric, "ours", corpus.name, corpus.split, f1, sd, len(run.seeds))


def paper_tables(results: Results) -> list[Table]:
    sources = []
    for corpus in results.corpora:
        sources += [_Source(corpus.name)] if corpus.name in paper.CORPORA else []
        sources.append(_Source(corpus.name, corpus))
    # The paper ablates on R2 alone, so R1 gets columns there only when we have figures for them.
    ablated = [s for s in sources if s.name != "r1" or (s.corpus and s.corpus.runs)]
    one_pass = (
        "One pass: a footnote of the paper says that reading the sentence once for all relations "
        f"costs {-paper.ONE_PASS_DIFFERENCE} Smatch. Our figure is in the tests against full."
    )
    return [
        _against_other_parsers(sources),
        _sub_scores(sources),
        _by_metric(
            "3",
            "Table 3. Latent against fixed alignments",
            [(source, variant) for variant in ("pre-align", FULL) for source in sources],
        ),
        _by_variant("4", "Table 4. Joint against two-stage training", SCHEDULES, ablated),
        _by_variant("5", "Table 5. Ablations of the relaxation", RELAXATIONS, ablated, one_pass),
    ]


def all_scores(corpus: Corpus) -> Table:
    """Every variant that has been run, with the exact Smatch as well."""
    metrics = {"smatch": "Smatch, exact", **METRICS, SMATCH: "Smatch, hill-climbed"}
    columns = [Column("", title, ours=True) for title in metrics.values()]
    rows = [
        Row(variant, [our_figure(corpus, variant, metric) for metric in metrics], variant == FULL)
        for variant in corpus.runs
    ]
    return Table("all", f"Every variant on {corpus.label}", "Variant", columns, rows)


def _against_other_parsers(sources: list[_Source]) -> Table:
    rows = []
    for system, (corpus, f1) in paper.OTHER_PARSERS.items():
        figure = Figure(system, SMATCH, "paper", corpus, "test", f1)
        rows.append(Row(system, [figure if s == _Source(corpus) else None for s in sources]))
    run = (variant for source in sources if source.corpus for variant in source.corpus.runs)
    for variant in dict.fromkeys([FULL, *(name for name in run if name not in ABLATIONS)]):
        cells = [source.figure(variant, SMATCH) for source in sources]
        rows.append(Row(variant, cells, strong=variant == FULL))
    columns = [source.column() for source in sources]
    return Table("1", "Table 1. Smatch against other parsers", "Parser", columns, rows)


def _sub_scores(sources: list[_Source]) -> Table:
    others = [(_Source(corpus), system) for corpus, system in paper.OTHER_SUB_SCORES]
    return _by_metric("2", "Table 2. Sub-scores", others + [(source, FULL) for source in sources])


def _by_metric(key: str, title: str, systems: list[tuple[_Source, str]]) -> Table:
    columns = [source.column(system) for source, system in systems]
    rows = [
        Row(name, [source.figure(system, metric) for source, system in systems], metric == SMATCH)
        for metric, name in METRICS.items()
    ]
    return Table(key, title, "F1", columns, rows)


def _by_variant(
    key: str, title: str, variants: Iterable[str], sources: list[_Source], note: str = ""
) -> Table:
    places = [(metric, source) for metric in _BRIEF for source in sources]
    columns = [source.column(METRICS[metric]) for metric, source in places]
    rows = [
        Row(variant, [source.figure(variant, metric) for metric, source in places], variant == FULL)
        for variant in (FULL, *variants)
    ]
    return Table(key, title, "Variant", columns, rows, note)
