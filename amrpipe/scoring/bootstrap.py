"""Uncertainty from resampling sentences (Koehn 2004)."""

from collections.abc import Sequence

import numpy as np

from amrpipe.scoring.results import Counts, Difference

_DRAWS_AT_ONCE = 1_000_000


def f1_interval(counts: Sequence[Counts], resamples: int, seed: int) -> tuple[float, float]:
    return _interval(_resampled_f1(counts, resamples, seed))


def paired_bootstrap(
    a: Sequence[Counts], b: Sequence[Counts], resamples: int, seed: int
) -> Difference:
    """The p-value is how often a resample strays from the observed difference by that much."""
    # One seed gives both systems the same resamples.
    differences = _resampled_f1(a, resamples, seed) - _resampled_f1(b, resamples, seed)
    f1_a, f1_b = (float(_f1(*_fractions(counts).sum(axis=1))) for counts in (a, b))
    observed = f1_a - f1_b
    as_extreme = int(np.sum(np.abs(differences - observed) >= abs(observed) - 1e-12))
    p_value = (as_extreme + 1) / (resamples + 1)
    return Difference(f1_a, f1_b, observed, _interval(differences), p_value)


def _resampled_f1(counts: Sequence[Counts], resamples: int, seed: int) -> np.ndarray:
    matched, total = _fractions(counts)
    generator = np.random.default_rng(seed)
    batch = max(1, _DRAWS_AT_ONCE // len(counts))
    scores = []
    for done in range(0, resamples, batch):
        draws = generator.integers(len(counts), size=(min(batch, resamples - done), len(counts)))
        scores.append(_f1(matched[draws].sum(axis=1), total[draws].sum(axis=1)))
    return np.concatenate(scores)


def _fractions(counts: Sequence[Counts]) -> np.ndarray:
    """[2, pairs]: the triples matched, and those of both sides."""
    return np.array([[pair[0] for pair in counts], [pair[1] + pair[2] for pair in counts]])


def _f1(matched: np.ndarray, total: np.ndarray) -> np.ndarray:
    return 2 * matched / np.maximum(total, 1)


def _interval(samples: np.ndarray) -> tuple[float, float]:
    low, high = np.quantile(samples, [0.025, 0.975])
    return float(low), float(high)
