from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import roc_auc_score

from rocwidget.stats.screening import Screen, benjamini_hochberg, itmd_p_values, screen_markers


def simulated(markers, n, decimals=12, missing=0.0):
    generator = np.random.default_rng(0)
    is_case = generator.permutation(n) < 0.4 * n
    values = np.round(generator.normal(size=(markers, n)) + generator.normal(size=(markers, 1)) * is_case, decimals)
    values[generator.random(values.shape) < missing] = np.nan
    return values, is_case


def itmd_by_definition(cases, controls):
    def tail_mean(values, threshold):
        return values[values > threshold].mean() if values.max() > threshold else values.max()

    return np.mean([tail_mean(cases, control) - tail_mean(controls, control) for control in controls])


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("decimals", [0, 1, 12])
def test_statistics_equal_their_definitions(decimals, missing):
    values, is_case = simulated(25, 30, decimals, missing)
    found = screen_markers(values, is_case)
    for marker, row in enumerate(values):
        cases, controls = row[is_case & ~np.isnan(row)], row[~is_case & ~np.isnan(row)]
        wins = (np.sign(cases[:, None] - controls) + 1) / 2
        variance = wins.mean(axis=1).var(ddof=1) / len(cases) + wins.mean(axis=0).var(ddof=1) / len(controls)
        assert (found.n_cases[marker], found.n_controls[marker]) == wins.shape
        assert found.auc[marker] == wins.mean()
        assert found.auc_variance[marker] == approx(variance)
        assert found.p_value[marker] == approx(stats.mannwhitneyu(cases, controls, method="asymptotic").pvalue)
        assert found.itmd[marker] == approx(itmd_by_definition(cases, controls))
        assert found.itmd_lower[marker] == approx(itmd_by_definition(-cases, -controls))
        assert found.std[marker] == approx(np.nanstd(row, ddof=1))


@pytest.mark.parametrize("shape", [(700, 100), (2, 120_000)])
def test_screens_of_several_blocks_equal_scipy(shape):
    values, is_case = simulated(*shape, decimals=1)
    expected = stats.mannwhitneyu(values[:, is_case], values[:, ~is_case], axis=1)
    aucs = expected.statistic / (is_case.sum() * (~is_case).sum())
    found = screen_markers(np.asfortranarray(values), is_case)
    assert found.p_value == approx(expected.pvalue)
    assert found.auc == approx(aucs)
    assert Screen(values, is_case).aucs(None) == approx(aucs)


def test_constant_markers_and_empty_classes():
    nan = np.nan
    values = np.array([[0.1, 0.1, 0.1, 0.1], [nan, nan, 1, 2], [nan, nan, nan, nan], [3, nan, 1, 2]])
    is_case = np.array([True, True, False, False])
    found = screen_markers(values, is_case)
    assert found.n_cases.tolist() == [2, 0, 0, 1]
    np.testing.assert_equal(found.auc, [0.5, nan, nan, 1])
    np.testing.assert_equal(found.auc_variance, [0, nan, nan, nan])
    np.testing.assert_equal(found.itmd, [0, nan, nan, 1])
    assert (found.p_value[0], found.std[0]) == (1, 0)
    np.testing.assert_equal(itmd_p_values(values, is_case, 0)[:3], [1, nan, nan])
    assert len(screen_markers(values[:0], is_case).auc) == 0


def test_itmd_ignores_the_origin():
    values, is_case = simulated(5, 40, decimals=0)
    assert screen_markers(values + 1e15, is_case).itmd == approx(screen_markers(values, is_case).itmd)


@pytest.mark.parametrize("row", [[9, 7, 2.5, 4, 1, 2, 3, 5, 0], [0, 0, 1, 2, 1, 2, 2, 3, 3]])
def test_permutation_p_values_centre_on_the_exact_one(row):
    row = np.array(row, dtype=float)
    splits = [np.isin(np.arange(9), chosen) for chosen in combinations(range(9), 4)]
    itmds = np.array([[itmd_by_definition(x[split], x[~split]) for x in (row, -row)] for split in splits])
    exact = 2 * (itmds >= itmds[0] - 1e-9).mean(axis=0).min()
    drawn = [itmd_p_values(row[None], splits[0], seed)[0] for seed in range(60)]
    assert stats.hmean(drawn) == approx(exact, rel=0.1)


@pytest.mark.parametrize("decimals", [0, 12])
def test_permutation_p_values_of_noise_hold_their_level(decimals):
    generator = np.random.default_rng(1)
    noise = generator.lognormal(size=(20, 40, 30)).round(decimals)
    p = np.array([itmd_p_values(values, np.arange(30) < 10, seed) for seed, values in enumerate(noise)])
    assert np.mean(p <= 0.05) == approx(0.05, abs=0.02)
    # Both directions can be extreme at once, so doubling is conservative for large p-values.
    assert 0.35 < np.mean(p <= 0.5) <= 0.5


def test_a_marker_raised_in_a_few_cases_survives_the_correction():
    values, is_case = np.random.default_rng(2).normal(size=(600, 400)), np.arange(400) < 200
    values[7, :20] += 10
    assert np.flatnonzero(benjamini_hochberg(itmd_p_values(values, is_case, 0)) < 0.05).tolist() == [7]


def test_a_small_screen_draws_2000_permutations_in_each_direction():
    rising = np.arange(60.0)
    assert itmd_p_values(np.array([rising, -rising]), rising >= 30, 0) == approx([2 / 2001] * 2)


def test_permutation_p_values_ignore_the_order_of_markers():
    values, is_case = simulated(12, 40, decimals=1, missing=0.02)
    np.testing.assert_equal(itmd_p_values(values[::-1], is_case, 3)[::-1], itmd_p_values(values, is_case, 3))


def test_q_values_equal_scipy_and_skip_gaps():
    p = np.random.default_rng(0).random(40).round(1) ** 3
    q = benjamini_hochberg(np.r_[np.nan, p])
    assert np.isnan(q[0])
    assert q[1:] == approx(stats.false_discovery_control(p))
    assert np.isnan(benjamini_hochberg(np.array([np.nan]))).all()


@pytest.mark.parametrize("decimals", [0, 12])
def test_weighted_aucs_equal_scikit_learn(decimals):
    values, is_case = simulated(6, 50, decimals)
    generator, screen = np.random.default_rng(0), Screen(values, is_case)
    for weights in (None, generator.integers(2, size=50), generator.poisson(size=50), generator.lognormal(size=50)):
        assert screen.aucs(weights) == approx([roc_auc_score(is_case, row, sample_weight=weights) for row in values])
    assert np.isnan(Screen(values, is_case).aucs(is_case * 1.0)).all()
