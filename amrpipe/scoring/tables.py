"""Scores as tables: for reading, and as CSV."""

import csv
import io

from amrpipe.scoring.results import Comparison, Scores


def format_scores(scores: Scores) -> str:
    rows = [["metric", "precision", "recall", "f1"] + ["95% interval"] * bool(scores.bootstrap)]
    for name, score in scores.metrics.items():
        if score is None:
            rows.append([name] + ["-"] * (len(rows[0]) - 1))
            continue
        rows.append([name, *map(_percent, (score.precision, score.recall, score.f1))])
        if score.f1_interval:
            rows[-1].append(" to ".join(map(_percent, score.f1_interval)))
    return "\n".join([*_align(rows), "", _recipe(scores, scores.bootstrap), *_caveats(scores)])


def format_comparison(comparison: Comparison) -> str:
    rows = [["metric", "A", "B", "A - B", "95% interval", "p"]]
    for name, found in comparison.metrics.items():
        if found is None:
            rows.append([name] + ["-"] * (len(rows[0]) - 1))
            continue
        figures = map(_percent, (found.a, found.b, found.difference))
        interval = " to ".join(map(_percent, found.interval))
        rows.append([name, *figures, interval, f"{found.p_value:.3g}"])
    caveats = [f"A: {line}" for line in _caveats(comparison.a)]
    caveats += [f"B: {line}" for line in _caveats(comparison.b)]
    return "\n".join([*_align(rows), "", _recipe(comparison.a, comparison.bootstrap), *caveats])


def format_counts(scores: Scores) -> str:
    """CSV with a row for each pair and metric."""
    text = io.StringIO()
    writer = csv.writer(text)
    recipe = {"version": scores.version, "convention": scores.convention, "search": scores.search}
    writer.writerow(["pair", "id", "metric", "matched", "predicted", "gold", "shortfall", *recipe])
    for place, name in enumerate(scores.ids):
        # A spreadsheet would run an id that starts like a formula.
        shown = f"'{name}" if name and name[0] in "=+-@" else name
        for metric, counts in scores.counts.items():
            writer.writerow([place + 1, shown, metric, *counts[place], *recipe.values()])
    return text.getvalue()


def _recipe(scores: Scores, resamples: int) -> str:
    parts = [f"pairs: {len(scores.ids)}", f"convention: {scores.convention}"]
    parts.append(f"search: {scores.search}")
    if scores.ignore_wiki:
        parts.append("wiki: ignored")
    if resamples:
        parts.append(f"resamples: {resamples}")
    if resamples or scores.search != "exact":
        parts.append(f"seed: {scores.seed}")
    return ", ".join([*parts, f"amrpipe {scores.version}"])


def _caveats(scores: Scores) -> list[str]:
    cure = "raise --budget" if scores.search == "exact" else "use --search exact"
    lines = [
        f"{name}: {score.unproven} of {len(scores.ids)} matches unproven; "
        f"F1 is at most {_percent(score.f1_ceiling)} ({cure})"
        for name, score in scores.metrics.items()
        if score and score.unproven and score.f1_ceiling
    ]
    if scores.unreadable:
        lines.append(f"unreadable predictions, scored as empty: {scores.unreadable}")
    return lines


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _align(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
