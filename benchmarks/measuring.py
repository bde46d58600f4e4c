"""Clocks, and how their readings are written."""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from amrpipe.config.machine import usable_cores

CHECKOUT = Path(__file__).parents[1]


class Usage(NamedTuple):
    seconds: float  # of CPU, user plus system
    megabytes: float  # the peak resident size
    output: str


def seconds_of(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def run_python(
    arguments: Sequence[object], folder: Path | None = None, **environment: str
) -> Usage:
    """What one whole process takes. Its peak counts from this one's size, so keep this small."""
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)} | environment
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(command)} failed:\n{errors.read()[-2000:]}")
        unit = 1 if sys.platform == "darwin" else 1024
        return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6, output.read())


def spread(values: Sequence[float], decimals: int) -> str:
    """The median, then the lowest and highest."""
    middle, low, high = (
        f"{value:.{decimals}f}" for value in (statistics.median(values), min(values), max(values))
    )
    return middle if low == high else f"{middle} ({low} to {high})"


def ratios(slow: Sequence[float], quick: Sequence[float]) -> list[float]:
    return [theirs / ours for theirs, ours in zip(slow, quick, strict=True)]


def table(header: Sequence[str], rows: Iterable[Sequence[object]], n_text: int = 1) -> str:
    """Markdown. Columns after the first `n_text` are set flush right."""
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (header, *rows)]
    lines.insert(1, "|" + "---|" * n_text + "--:|" * (len(header) - n_text))
    return "\n".join(lines)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text(encoding="utf-8").splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.machine()
    return f"{usable_cores()} cores of {processor}, Python {platform.python_version()}"
