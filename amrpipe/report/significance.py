"""Whether two variants differ by more than other sentences and other seeds would make them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr  # Student's distribution; scipy.stats is slow to import

LEVEL = 0.05
RESAMPLES = 2000

Counts = NDArray[np.int64]  # [seeds, sentences, 3]: matched, predicted and gold triples


class PairedTest(NamedTuple):
    difference: float  # of the mean F1s, as a fraction
    standard_error: float | None  # None unless both sides have several seeds
    p: float | None


def paired_test(variant: Counts, baseline: Counts) -> PairedTest:
    """Welch's t-test over seeds, with the variance of a paired sentence bootstrap added.

    Resampling the seeds too would be simpler, but with two seeds it finds half their variance
    and takes that for certain.
    """
    ours, theirs = _f1(variant.sum(axis=1)), _f1(baseline.sum(axis=1))
    difference = float(ours.mean() - theirs.mean())
    sentences = variant.shape[1]
    if min(len(ours), len(theirs), sentences) < 2:
        return PairedTest(difference, None, None)

    sources = [  # variance of the difference, and the degrees of freedom of that estimate
        (_variance_over_sentences(variant, baseline), sentences - 1),
        *((scores.var(ddof=1) / len(scores), len(scores) - 1) for scores in (ours, theirs)),
    ]
    variance = sum(part for part, _ in sources)
    if variance == 0:
        return PairedTest(difference, 0.0, float(difference == 0))
    freedom = variance**2 / sum(part**2 / degrees for part, degrees in sources)  # Satterthwaite
    error = float(np.sqrt(variance))
    return PairedTest(difference, error, float(2 * stdtr(freedom, -abs(difference) / error)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust for making several comparisons at once.

    >>> holm([0.04, 0.01, 0.5])
    [0.08, 0.03, 0.5]
    """
    adjusted, floor = list(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        adjusted[index] = floor = min(1.0, max(floor, (len(p_values) - rank) * p_values[index]))
    return adjusted


def _variance_over_sentences(variant: Counts, baseline: Counts) -> float:
    random, sentences = np.random.default_rng(0), variant.shape[1]
    differences = []
    for _ in range(RESAMPLES):
        times_drawn = np.bincount(random.integers(sentences, size=sentences), minlength=sentences)
        differences.append(_f1(times_drawn @ variant).mean() - _f1(times_drawn @ baseline).mean())
    return float(np.var(differences, ddof=1))


def _f1(totals: NDArray[np.int64]) -> NDArray[np.float64]:
    """[seeds, 3] -> [seeds]"""
    return 2 * totals[:, 0] / np.maximum(totals[:, 1] + totals[:, 2], 1)
