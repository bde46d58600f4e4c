"""A training's record: always `metrics.jsonl`, and an MLflow run that mirrors it if it can."""

import json
import logging
import subprocess
import time
import uuid
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from amrpipe import __version__
from amrpipe.amr.records import read_lines
from amrpipe.errors import InputError, ResourceError
from amrpipe.scoring.runs import FORMAT_VERSION as SCORES_VERSION
from amrpipe.training.metrics_log import FILE_NAME, MetricsLog, read_log, require_known_version
from amrpipe.training.mlflow_store import Results, mirror, redact

__all__ = ["Tracker", "import_run", "log_scores", "redact"]

log = logging.getLogger(__name__)

_ARTEFACTS = (FILE_NAME, "scores.json", "dev.amr", "test.amr")
_REST_PER_SECOND_LOST = 20  # so a dead store costs a long training under 5% of its time


class Tracker:
    """Use as a context manager around a training. No fault of MLflow's gets out of it.

    `history` holds the epochs already done. `state_dir` outlives a killed job, and lets the
    resumed training continue its run.
    """

    def __init__(
        self,
        metrics_path: Path,
        tracking_uri: str | None,
        *,
        corpus: str,
        variant: str,
        seed: int,
        settings: dict[str, Any],
        fingerprint: str,
        state_dir: Path,
        history: list[dict[str, Any]],
    ) -> None:
        self._path = metrics_path
        self._state_path = state_dir / "tracking.jsonl"
        self._uri = tracking_uri
        self._next_try = 0.0
        self._warned = False
        identity = {
            "corpus": corpus,
            "variant": variant,
            "seed": seed,
            "settings": json.loads(json.dumps(settings)),  # as they will read back
            "fingerprint": fingerprint,
        }
        start = self._earlier_start(identity, resuming=bool(history)) or {
            **identity,
            "training": uuid.uuid4().hex,
            "time": time.time_ns() // 1_000_000,
            "code_version": _code_version(),
        }
        self._log = MetricsLog(start, list(history))

    def __enter__(self) -> Self:
        self._save_state()
        self._publish()
        return self

    def log_epoch(self, row: dict[str, Any]) -> None:
        self._log.epochs.append(row)
        self._publish()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is None:
            self._log.status = "FINISHED"
        else:
            self._log.status = "FAILED" if isinstance(error, Exception) else "KILLED"
        if self._state_path.exists():
            self._save_state()
        self._next_try = 0.0
        self._publish()

    def _earlier_start(self, identity: dict[str, Any], resuming: bool) -> dict[str, Any] | None:
        try:
            earlier = read_log(self._state_path)
        except InputError:
            return None
        same = all(earlier.start[key] == value for key, value in identity.items())
        # A job that was killed in its first epoch has no history, and yet has a run to continue.
        return earlier.start if same and (resuming or earlier.status != "FINISHED") else None

    def _save_state(self) -> None:
        MetricsLog(self._log.start, [], self._log.status).write(self._state_path)

    def _publish(self) -> None:
        self._log.write(self._path)
        began = time.monotonic()
        if self._uri is None or began < self._next_try:
            return
        try:
            mirror(self._log, self._uri)
        except ResourceError as error:
            self._next_try = began + _REST_PER_SECOND_LOST * (time.monotonic() - began)
            if not self._warned:
                _warn(error, self._path)
            self._warned = True
        else:
            self._warned = False


def import_run(seed_dir: Path, tracking_uri: str) -> str:
    """Make or complete the MLflow run of a training's folder, and return the run's id."""
    files = [seed_dir / name for name in _ARTEFACTS if (seed_dir / name).is_file()]
    metrics = read_log(seed_dir / FILE_NAME)
    return mirror(metrics, tracking_uri, Results(_read_scores(seed_dir / "scores.json"), files))


def log_scores(seed_dir: Path, tracking_uri: str | None) -> None:
    """Add the final scores and artefacts to a training's run. A fault only gets a warning."""
    if tracking_uri is not None:
        try:
            import_run(seed_dir, tracking_uri)
        except (ResourceError, InputError) as error:
            _warn(error, seed_dir / FILE_NAME)


def _warn(error: Exception, metrics_path: Path) -> None:
    log.warning(
        "%s. Going on: `amrpipe import-runs` can add %s to MLflow later.",
        str(error).rstrip("."),
        metrics_path,
    )


def _read_scores(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        scores = dict(json.loads("\n".join(read_lines(path))))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} is not a JSON object") from None
    require_known_version(scores.get("version"), SCORES_VERSION, path)
    return scores


def _code_version() -> str:
    """In a checkout also the commit, and whether the package differs from it."""
    package = Path(__file__).parents[1]
    if not (package.parent / ".git").exists():
        return __version__

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(package), *arguments]
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()

    try:
        changed = ".modified" if git("status", "--porcelain", ".") else ""
        return f"{__version__}+g{git('rev-parse', '--short=12', 'HEAD')}{changed}"
    except (OSError, subprocess.CalledProcessError):
        return __version__
