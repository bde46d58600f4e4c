"""Input that comes at its own pace, from a terminal or a pipe, in batches that never wait long."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread
from time import monotonic
from typing import TypeVar

_Item = TypeVar("_Item")

_PATIENCE = 0.02  # seconds for a batch to fill, once it has one item


def as_they_come(items: Iterable[_Item], at_most: int) -> Iterator[list[_Item]]:
    """Consecutive batches: full ones from a fast source, and from a slow one what has come."""
    queue: Queue[_Item | BaseException] = Queue(at_most)
    # A daemon, so that the program can end while its input is still open.
    Thread(target=_read_ahead, args=(iter(items), queue), daemon=True).start()
    while True:
        batch: list[_Item] = []
        item = queue.get()
        deadline = monotonic() + _PATIENCE
        with suppress(Empty):
            while not isinstance(item, BaseException):
                batch.append(item)
                if len(batch) == at_most:
                    break
                item = queue.get(timeout=max(0, deadline - monotonic()))
        if batch:
            yield batch
        if isinstance(item, StopIteration):
            return
        if isinstance(item, BaseException):
            raise item


def _read_ahead(items: Iterator[_Item], queue: "Queue[_Item | BaseException]") -> None:
    try:
        while True:
            queue.put(next(items))
    except BaseException as end:  # StopIteration, or a fault that the consumer is to raise
        queue.put(end)
