import numpy as np
import pytest
from scipy import stats

from amrpipe.report import significance
from amrpipe.report.significance import LEVEL, holm, paired_test


def counts(matched, size=20):
    matched = np.array(matched)
    return np.stack([matched, np.full_like(matched, size), np.full_like(matched, size)], axis=-1)


def test_one_seed_is_never_tested_however_large_the_difference():
    good, bad = [20] * 50, [1] * 50
    assert paired_test(counts([good]), counts([bad, bad])) == (pytest.approx(0.95), None, None)
    assert paired_test(counts([good, good]), counts([bad])).p is None


def test_without_sentence_noise_it_is_welchs_test():
    ours, theirs = [15, 17, 16], [11, 14]
    test = paired_test(counts([[m] * 30 for m in ours]), counts([[m] * 30 for m in theirs]))
    assert test.p == pytest.approx(stats.ttest_ind(ours, theirs, equal_var=False).pvalue)


def test_without_seed_noise_it_is_the_paired_test_over_sentences():
    random = np.random.default_rng(1)
    theirs = random.integers(3, 17, 200)
    ours = theirs + random.integers(-2, 3, 200)
    test = paired_test(counts([ours, ours]), counts([theirs, theirs]))
    assert test.standard_error == pytest.approx(stats.sem((ours - theirs) / 20), rel=0.05)
    assert test.p == pytest.approx(stats.ttest_rel(ours, theirs).pvalue, abs=0.03)


def test_identical_runs_do_not_differ():
    same = counts([[3, 9, 12]] * 2)
    assert paired_test(same, same) == (0, 0, 1)


def rejections(seed_sd, sentence_sd, effect, trials):
    random = np.random.default_rng(0)

    def system(difficulty, gain):
        quirks, luck = random.normal(0, sentence_sd, 60), random.normal(0, seed_sd, (2, 1))
        return counts(random.binomial(20, np.clip(difficulty + gain + quirks + luck, 0, 1)))

    difficulties = random.uniform(0.4, 0.8, (trials, 60))
    return np.mean([paired_test(system(d, effect), system(d, 0)).p < LEVEL for d in difficulties])


@pytest.mark.parametrize(("seed_sd", "sentence_sd"), [(0.02, 0), (0, 0.1), (0.02, 0.1)])
def test_equal_systems_seldom_differ_with_two_seeds(monkeypatch, seed_sd, sentence_sd):
    monkeypatch.setattr(significance, "RESAMPLES", 60)
    assert rejections(seed_sd, sentence_sd, effect=0, trials=200) <= LEVEL + 0.02


def test_a_clear_difference_is_found(monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLES", 60)
    assert rejections(0.005, 0.05, effect=0.12, trials=40) > 0.8


def test_holm_keeps_the_order_and_stops_at_one():
    assert holm([0.03, 0.02, 0.9, 0.6]) == pytest.approx([0.09, 0.08, 1, 1])
    assert holm([0.02, 0.021]) == pytest.approx([0.04, 0.04])
    assert holm([]) == []
