"""`report.html`: one file with no scripts, which fetches nothing."""

import logging
from collections.abc import Sequence
from pathlib import Path

from amrpipe.errors import InputError
from amrpipe.files import write_text
from amrpipe.report.ablations import gather
from amrpipe.report.breakdown import error_breakdown
from amrpipe.report.examples import best_and_worst, heat_maps
from amrpipe.report.markup import render
from amrpipe.report.paper import ABLATIONS, SMATCH
from amrpipe.report.plots import learning_curves, score_bars
from amrpipe.report.results import load_results
from amrpipe.report.tables import our_figure

log = logging.getLogger(__name__)


def write_report(results_dir: Path, corpus: str, variants: Sequence[str], output: Path) -> None:
    """Report on `variants`, which must have been scored, and any other variant that has been."""
    results = load_results(results_dir, corpus, variants)
    main, data = results.main, results_dir / corpus / "data"
    gold, training = data / "dev.gold.amr", data / "corpus" / "train.parquet"
    runs = list(main.runs.values())
    # Ablations make much the same errors as `full`, and are no models to choose from.
    models = [run for run in runs if run.variant not in ABLATIONS] or runs[:1]
    best, worst = best_and_worst(models[0], gold)
    headlines = [
        (f"{run.variant}: Smatch on {main.label}", figure)
        for run in models
        if (figure := our_figure(main, run.variant, SMATCH))
    ]
    breakdowns = []
    for run in models:
        try:
            breakdowns.append((run, error_breakdown(run.dev_output(), gold, training)))
        except InputError as error:
            if run.variant in variants:
                raise
            log.warning("the errors of %s are left out: %s", run.variant, error)
    page = render(
        "report.html",
        title=f"AMR parsing on {corpus}",
        corpus=main,
        headlines=headlines,
        ablations=gather(results),
        curves=learning_curves(main),
        bars=score_bars(main),
        breakdowns=breakdowns,
        heat_maps=heat_maps(runs),
        featured=models[0],
        best=best,
        worst=worst,
    )
    write_text(output, page)
