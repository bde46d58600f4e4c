"""Which sentences share a batch. Like lengths go together, so that little work is padding."""

from collections.abc import Iterator, Sequence

import numpy as np

# A step's memory grows with the padded squares of its sentences: about 4 GB at the paper's sizes.
MAX_CELLS = 2**17


def batches_under(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Batches whose padded size is within `budget`, or that hold a single item.

    >>> batches_under([5, 1, 9, 2], budget=6)
    [[1, 3], [0], [2]]
    """
    batches: list[list[int]] = []
    for item in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[item] > budget:
            batches.append([])
        batches[-1].append(item)
    return batches


def training_batches(
    lengths: np.ndarray, batch_size: int, random: np.random.Generator
) -> list[np.ndarray]:
    """Shuffled batches of `batch_size` sentences on average.

    Each has about the same number of words, so a word weighs the same in any batch. Only a batch
    of very long sentences is cut smaller.
    """
    order = np.argsort(lengths * random.uniform(0.92, 1.08, len(lengths)), kind="stable")
    n_batches = -(-len(lengths) // batch_size)
    words_before = np.cumsum(lengths[order]) - lengths[order]
    batch_of = words_before * n_batches // lengths.sum()
    batches = np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)
    batches = [part for batch in batches for part in _halved_to_fit(batch, lengths)]
    return [batches[place] for place in random.permutation(len(batches))]


def _halved_to_fit(batch: np.ndarray, lengths: np.ndarray) -> Iterator[np.ndarray]:
    if len(batch) == 1 or len(batch) * lengths[batch].max() ** 2 <= MAX_CELLS:
        yield batch
    else:
        for half in np.array_split(batch, 2):
            yield from _halved_to_fit(half, lengths)
