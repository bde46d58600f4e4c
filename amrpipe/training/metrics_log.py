"""`metrics.jsonl`: a start line, a line for each epoch, and an end line once training is over."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from amrpipe.amr.records import read_lines
from amrpipe.errors import InputError
from amrpipe.files import write_text

FORMAT_VERSION = 1
FILE_NAME = "metrics.jsonl"

Status = Literal["RUNNING", "FINISHED", "FAILED", "KILLED"]  # MLflow's names

_START_FIELDS = {
    "training": str,  # an id that a resumed training keeps
    "time": int,  # Unix milliseconds
    "corpus": str,
    "variant": str,
    "seed": int,
    "settings": dict,
    "fingerprint": str,
    "code_version": str,
}


@dataclass
class MetricsLog:
    start: dict[str, Any]
    epochs: list[dict[str, Any]]
    status: Status = "RUNNING"

    def write(self, path: Path) -> None:
        events = [{"version": FORMAT_VERSION, "event": "start", **self.start}]
        events += [{"event": "epoch", **row} for row in self.epochs]
        if self.status != "RUNNING":
            events.append({"event": "end", "status": self.status})
        write_text(path, "".join(json.dumps(event) + "\n" for event in events))


def read_log(path: Path) -> MetricsLog:
    log = None
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        try:
            event = json.loads(line)
            kind = event.pop("event")
        except (ValueError, RecursionError, AttributeError, KeyError, TypeError):
            raise InputError(f"{place}: expected a JSON object with an `event`") from None
        if log is None:
            log = MetricsLog(_checked_start(event, place), [])
        elif kind == "epoch":
            log.epochs.append(event)
        elif kind == "end" and event.get("status") in ("FINISHED", "FAILED", "KILLED"):
            log.status = event["status"]
        else:
            raise InputError(f"{place}: expected an epoch, or an end with its status")
    if log is None:
        raise InputError(f"{path} is empty")
    return log


def find_logs(paths: list[Path]) -> list[Path]:
    """The logs at or under `paths`, each of them checked."""
    logs: list[Path] = []
    for path in paths:
        found = sorted(path.rglob(FILE_NAME)) if path.is_dir() else [path]
        # MLflow's own folder of artefacts holds copies.
        found = [log for log in found if log.name == FILE_NAME and log.parent.name != "artifacts"]
        if not found:
            raise InputError(f"{path} is not a {FILE_NAME}, or a folder that holds one")
        logs += found
    for log in logs:
        read_log(log)
    return logs


def require_known_version(version: object, known: int, place: object) -> None:
    if not isinstance(version, int):
        raise InputError(f"{place}: there is no format version, so amrpipe did not write this")
    if version > known:
        raise InputError(
            f"{place}: the format version is {version}, and this amrpipe reads up to {known}. "
            "Upgrade amrpipe."
        )


def _checked_start(event: dict[str, Any], place: str) -> dict[str, Any]:
    require_known_version(event.pop("version", None), FORMAT_VERSION, place)
    for key, kind in _START_FIELDS.items():
        if not isinstance(event.get(key), kind):
            raise InputError(f"{place}: the start line needs `{key}`, of type {kind.__name__}")
    return event
