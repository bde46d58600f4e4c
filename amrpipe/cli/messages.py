"""Where the library's log goes: to stderr and, in the workflow, to the rule's log file too."""

import logging
from pathlib import Path

log = logging.getLogger("amrpipe")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = "warning: " if record.levelno == logging.WARNING else ""
        return f"amrpipe: {level}{super().format(record)}"


def show_messages() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False  # some libraries give the root logger a handler of their own


def keep_messages(path: Path | None) -> None:
    """Copy messages to a file. Redirecting stderr instead would hide the progress bars."""
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log.addHandler(handler)
