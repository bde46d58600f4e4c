"""Brings a training's MLflow run up to date with its log. Doing so twice changes nothing."""

import json
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from amrpipe.errors import ResourceError
from amrpipe.files import whole
from amrpipe.training.metrics_log import MetricsLog

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Run

LOCK_SECONDS = 120
_SQLITE = "sqlite:///"
_PROGRESS = "epochs_done"
_TAGS = ("training", "corpus", "variant", "seed", "fingerprint", "code_version")

# MLflow's own defaults, 7 retries of up to 120 s each, would hold a training up for minutes.
_ENVIRONMENT_DEFAULTS = {
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "15",
    "MLFLOW_HTTP_RESPECT_RETRY_AFTER_HEADER": "false",
    "MLFLOW_LOGGING_LEVEL": "WARNING",
}
_ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",  # it would print a password too
}


class Results(NamedTuple):
    scores: dict[str, Any]  # a seed's scores.json, or empty
    files: list[Path]


def redact(uri: str) -> str:
    """
    >>> redact("postgresql://ada:p@ss/word@db:5432/runs?password=again")
    'postgresql://***@db:5432/runs?***'
    """
    if uri.startswith(_SQLITE):
        return uri
    scheme, slashes, rest = uri.partition("://") if "://" in uri else ("", "", uri)
    if re.search(r"\?.*@", rest):  # a ? in a password, or an @ in a query
        return f"{scheme}{slashes}***"
    return scheme + slashes + re.sub(r"\?.*", "?***", re.sub(r"^.*@", "***@", rest))


def mirror(log: MetricsLog, uri: str, results: Results | None = None) -> str:
    """Return the run's id. Every fault of the store is a ResourceError, free of credentials."""
    try:
        with _open(uri) as (client, artifact_root):
            run = _find_or_create_run(client, log, artifact_root)
            _send_epochs(client, run, log)
            if results:
                _send_results(client, run, results)
            if log.status == "RUNNING" != run.info.status:
                client.update_run(run.info.run_id, status=log.status)
            elif log.status != run.info.status:
                client.set_terminated(run.info.run_id, log.status)
            return str(run.info.run_id)
    except Exception as error:  # MLflow lets through those of requests, SQLAlchemy and drivers
        raise ResourceError(
            f"Cannot log to MLflow at {redact(uri)}: {_cause(error, uri)}"
        ) from None


@contextmanager
def _open(uri: str) -> Iterator[tuple["MlflowClient", Path | None]]:
    """A client, and the folder for artefacts unless the store has its own."""
    os.environ.update({**_ENVIRONMENT_DEFAULTS, **os.environ, **_ENVIRONMENT})
    from filelock import FileLock
    from mlflow import MlflowClient

    if not uri.startswith(_SQLITE):
        if uri.startswith(("postgresql", "mysql", "mssql")):
            _try_database(uri)
        yield MlflowClient(uri), None
        return

    path = Path(uri.removeprefix(_SQLITE)).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # Parallel jobs would each create the tables, and all but one would crash.
    with FileLock(f"{path}.lock", timeout=LOCK_SECONDS):
        if not path.exists():
            with whole(path) as draft:  # MLflow cannot mend a store that it half made
                MlflowClient(f"{_SQLITE}{draft}").search_experiments()
        _try_database(f"{_SQLITE}{path}")
        yield MlflowClient(f"{_SQLITE}{path}"), path.parent / "mlruns"


def _try_database(uri: str) -> None:
    """Fail at once where MLflow would go on trying to connect for 100 s."""
    from sqlalchemy import NullPool, create_engine

    create_engine(uri, poolclass=NullPool).connect().close()


def _find_or_create_run(client: "MlflowClient", log: MetricsLog, root: Path | None) -> "Run":
    from mlflow.entities import Param

    start = log.start
    experiment = _experiment_id(client, start["corpus"], root)
    runs = client.search_runs([experiment], f"tags.training = {start['training']!r}")
    if runs:
        run = runs[0]
    else:
        tags = {key: str(start[key]) for key in _TAGS}
        name = f"{start['variant']}/seed-{start['seed']}"
        run = client.create_run(experiment, start["time"], tags, name)
    if not run.data.params:
        params = [Param(key, _as_text(value)) for key, value in _flat(start["settings"])]
        client.log_batch(run.info.run_id, params=params, synchronous=True)
    return run


def _experiment_id(client: "MlflowClient", corpus: str, root: Path | None) -> str:
    from mlflow import MlflowException

    if not (experiment := client.get_experiment_by_name(corpus)):
        try:
            return str(client.create_experiment(corpus, root.as_uri() if root else None))
        except MlflowException:
            if not (experiment := client.get_experiment_by_name(corpus)):  # another job's
                raise
    return str(experiment.experiment_id)


def _send_epochs(client: "MlflowClient", run: "Run", log: MetricsLog) -> None:
    done = int(run.data.metrics.get(_PROGRESS, 0))
    for step, row in enumerate(log.epochs[done:], done + 1):
        _send_metrics(client, run, {**_numbers(row), _PROGRESS: step}, step)


def _send_results(client: "MlflowClient", run: "Run", results: Results) -> None:
    from mlflow.entities import RunTag

    splits = {split: results.scores.get(split) for split in ("dev", "test")}
    scores = _numbers({"final": splits})
    changed = {key: value for key, value in scores.items() if run.data.metrics.get(key) != value}
    _send_metrics(client, run, changed, step=0)
    recipe = {key: value for key, value in results.scores.items() if key not in splits}
    tags = [RunTag(key, _as_text(value)) for key, value in _flat({"scores": recipe})]
    client.log_batch(run.info.run_id, tags=tags, synchronous=True)
    for file in results.files:
        client.log_artifact(run.info.run_id, str(file))


def _send_metrics(client: "MlflowClient", run: "Run", values: dict[str, float], step: int) -> None:
    from mlflow.entities import Metric

    now = time.time_ns() // 1_000_000
    metrics = [Metric(key, value, now, step) for key, value in values.items()]
    client.log_batch(run.info.run_id, metrics=metrics, synchronous=True)


def _flat(nested: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}/")
        else:
            yield f"{prefix}{key}", value


def _numbers(nested: Mapping[str, Any]) -> dict[str, float]:
    """
    >>> _numbers({"losses": {"kl": 2, "root": None}, "seconds": 1.5})
    {'losses/kl': 2.0, 'seconds': 1.5}
    """
    return {key: float(value) for key, value in _flat(nested) if isinstance(value, int | float)}


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _cause(error: BaseException, uri: str) -> str:
    code = getattr(error, "error_code", None)
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    name = type(error).__name__
    if redact(uri) != uri:
        # Libraries quote the URI, whole, in pieces or escaped, so none of their text is safe.
        return f"{name} ({code})" if code else name
    return f"{name}: {' '.join(str(error).split()):.300}"
