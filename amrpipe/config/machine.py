"""What this machine has."""

import os


def usable_cores() -> int:
    """The cores that this process may run on: a scheduler or `taskset` can allow only some."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
