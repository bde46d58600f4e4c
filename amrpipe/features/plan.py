"""Which sentences share a batch. Like lengths go together, so that little work is padding."""

from collections.abc import Sequence

import numpy as np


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

    Each has about the same number of words, so a word weighs the same in any batch, and long
    sentences cannot exhaust memory.
    """
    order = np.argsort(lengths * random.uniform(0.92, 1.08, len(lengths)), kind="stable")
    n_batches = -(-len(lengths) // batch_size)
    words_before = np.cumsum(lengths[order]) - lengths[order]
    batch_of = words_before * n_batches // lengths.sum()
    batches = np.split(order, np.flatnonzero(np.diff(batch_of)) + 1)
    return [batches[place] for place in random.permutation(len(batches))]
