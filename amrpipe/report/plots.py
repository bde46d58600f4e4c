"""Learning curves and score bars, each an SVG image in a data URI."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from typing import Any

import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from amrpipe.report.markup import printable
from amrpipe.report.paper import FULL, METRICS
from amrpipe.report.results import Corpus
from amrpipe.report.tables import our_figure

_INK = "#1c2430"
_COLOURS = matplotlib.color_sequences["tab10"]
_LOSSES = {"kl": "KL"}
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "amrpipe",
    "text.parse_math": False,  # a variant's name is not a formula
    "font.size": 9.5,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.edgecolor": "#9aa4b1",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e8ebf0",
}


def learning_curves(corpus: Corpus) -> list[str]:
    """One image of dev scores and one of losses; fewer if the trainings logged none."""
    logged = pd.DataFrame(_logged(corpus), columns=["kind", "title", "variant", "epoch", "value"])
    images = [("dev", 2, 3.6), ("losses", 3, 2.6)]
    with _style():
        return [
            _curves(corpus, values, columns, height)
            for kind, columns, height in images
            if len(values := logged[logged["kind"] == kind])
        ]


def score_bars(corpus: Corpus) -> str:
    with _style():
        figure, panels = _grid(len(METRICS), 3, 0.75 + 0.21 * len(corpus.runs))
        for number, (axes, (metric, title)) in enumerate(zip(panels, METRICS.items(), strict=True)):
            for place, variant in enumerate(corpus.runs):
                if score := our_figure(corpus, variant, metric):
                    colour = _look(corpus, variant)["color"]
                    axes.barh(place, score.f1, 0.7, xerr=score.sd, color=colour, ecolor="#5b6676")
                    end = score.f1 + (score.sd or 0) + 1.5
                    axes.text(end, place, f"{score.f1:.1f}", va="center", size=8.5)
            if not axes.patches:
                axes.text(0.5, 0.5, "nothing to score", ha="center", transform=axes.transAxes)
            names = [] if number % 3 else [printable(name, 30) for name in corpus.runs]
            axes.set_yticks(range(len(names)), names)
            axes.set(title=title, xlim=(0, 112), xticks=range(0, 101, 25))
            axes.set_ylim(len(corpus.runs) - 0.4, -0.6)
            axes.grid(axis="x")
        return _data_uri(figure)


def _logged(corpus: Corpus) -> Iterator[tuple[str, str, str, int, float]]:
    """Each figure of each epoch and seed: its kind, its panel's title, variant, epoch and value."""
    for variant, run in corpus.runs.items():
        for row in (row for seed in run.seeds for row in run.epochs(seed)):
            for name, value in _numbers(row["dev"]):
                title = f"Dev {name.replace('smatch', 'Smatch')}"
                yield "dev", title, variant, row["epoch"], 100 * value
            for name, value in _numbers(row["losses"]):
                title = f"{_LOSSES.get(name, name.capitalize())} loss"
                yield "losses", title, variant, row["epoch"], value


def _numbers(figures: dict[str, Any]) -> list[tuple[str, float]]:
    return [(name, value) for name, value in figures.items() if isinstance(value, int | float)]


def _curves(corpus: Corpus, logged: pd.DataFrame, columns: int, height: float) -> str:
    quantities = logged.groupby("title", sort=False)
    figure, panels = _grid(len(quantities), columns, height)
    for axes, (title, quantity) in zip(panels, quantities, strict=True):
        for variant, rows in quantity.groupby("variant", sort=False):
            curve = rows.groupby("epoch")["value"].agg(["mean", "min", "max"])  # over seeds
            look = _look(corpus, variant)
            axes.plot(curve.index, curve["mean"], marker="." if len(curve) < 9 else "", **look)
            band = {"color": look["color"], "alpha": 0.13, "linewidth": 0}
            axes.fill_between(curve.index, curve["min"], curve["max"], **band)
        axes.set(title=title, xlabel="epoch")
        if title.endswith("loss") and 0 < 100 * axes.dataLim.ymin < axes.dataLim.ymax:
            axes.set_yscale("log")  # the first epoch would flatten the rest
            axes.yaxis.set_major_formatter("{x:g}")
            axes.minorticks_off()
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        axes.grid()
    handles = [Line2D([], [], **_look(corpus, variant)) for variant in corpus.runs]
    names = [printable(name, 30) for name in corpus.runs]
    figure.legend(handles, names, loc="outside lower center", ncols=5, frameon=False)
    return _data_uri(figure)


def _look(corpus: Corpus, variant: str) -> dict[str, Any]:
    if variant == FULL:
        return {"color": _INK, "linewidth": 2.2, "zorder": 3}
    lap, colour = divmod([name for name in corpus.runs if name != FULL].index(variant), 10)
    return {"color": _COLOURS[colour], "linewidth": 1.3, "linestyle": ("-", "--", ":")[lap % 3]}


def _grid(count: int, columns: int, row_height: float) -> tuple[Figure, list[Axes]]:
    rows = ceil(count / columns)
    figure = Figure(figsize=(11.5, rows * row_height + 0.4), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


@contextmanager
def _style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]):
        yield


def _data_uri(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
