"""`amrpipe import-runs`."""

from pathlib import Path
from typing import Annotated

import typer


def import_runs(
    paths: Annotated[
        list[Path],
        typer.Argument(help="metrics.jsonl files, or folders to search for them.", exists=True),
    ],
    tracking_uri: Annotated[
        str, typer.Option(envvar="MLFLOW_TRACKING_URI", help="The MLflow store or server.")
    ] = "sqlite:///results/mlflow.db",
) -> None:
    """Add trainings to MLflow from their metrics.jsonl. A run that is there is completed."""
    from amrpipe.training.metrics_log import find_logs
    from amrpipe.training.tracking import import_run

    for path in find_logs(paths):
        typer.echo(f"{import_run(path.parent, tracking_uri)}\t{path}")
