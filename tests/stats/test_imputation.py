import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit

from rocwidget.stats.imputation import NormalModel, fit_normal, impute
from rocwidget.stats.logistic import Likelihood, fit_logistic
from rocwidget.stats.pooling import pool


def simulated(size, n, missing=0.2):
    generator = np.random.default_rng(0)
    values = generator.normal(size=(size, n)) + generator.normal(size=n) + np.arange(size)[:, None]
    values[generator.random(values.shape) < missing] = np.nan
    return values


def conditional(model, subject):
    """The textbook mean and covariance of a subject's gaps."""
    gaps, covariance = np.isnan(subject), model.covariance
    slopes = covariance[np.ix_(gaps, ~gaps)] @ np.linalg.pinv(covariance[np.ix_(~gaps, ~gaps)])
    mean = model.mean[gaps] + slopes @ (subject - model.mean)[~gaps]
    return mean, covariance[np.ix_(gaps, gaps)] - slopes @ covariance[np.ix_(~gaps, gaps)]


@pytest.mark.parametrize(("size", "n"), [(3, 900), (10, 200)])
def test_the_likelihood_is_flat_at_the_fit(size, n):
    values, weights = simulated(size, n), np.random.default_rng(1).lognormal(size=n)
    model = fit_normal(values, weights)
    by_mean, by_covariance = np.zeros(size), np.zeros((size, size))
    for subject, weight in zip(values.T, weights / weights.sum(), strict=True):
        seen = ~np.isnan(subject)
        precision = np.linalg.inv(model.covariance[np.ix_(seen, seen)])
        score = precision @ (subject - model.mean)[seen]
        by_mean[seen] += weight * score
        by_covariance[np.ix_(seen, seen)] += weight * (np.outer(score, score) - precision)
    assert by_mean == approx(0, abs=1e-6)
    assert by_covariance == approx(0, abs=1e-6)


def test_complete_values_give_the_sample_moments():
    values = simulated(3, 100, missing=0)
    model = fit_normal(values)
    assert model.mean == approx(values.mean(axis=1))
    assert model.covariance == approx(np.cov(values, ddof=0))
    np.testing.assert_equal(model.fill(values), values)
    np.testing.assert_equal(next(impute(values, 1, np.random.default_rng(0))), values)


def test_counts_equal_repeated_subjects_from_any_start():
    values, counts = simulated(4, 300), np.random.default_rng(1).poisson(size=300)
    expected = fit_normal(values.repeat(counts, axis=1))
    found = fit_normal(np.where(counts > 0, values, 1e300), counts * 1.0, start=fit_normal(values))
    assert found.mean == approx(expected.mean, abs=1e-5)
    assert found.covariance == approx(expected.covariance, abs=1e-5)


def test_fills_are_conditional_means_of_the_marginal():
    values = simulated(5, 100, missing=0.3)
    full = fit_normal(values)
    values[2] = np.nan
    expected = values.copy()
    for subject in expected.T:
        subject[np.isnan(subject)] = conditional(full, subject)[0]
    assert full.fill(values) == approx(expected, abs=1e-6)
    assert full.without(2).fill(np.delete(values, 2, axis=0)) == approx(np.delete(expected, 2, axis=0), abs=1e-6)
    np.testing.assert_equal(full.fill(np.full((5, 1), np.nan))[:, 0], full.mean)


def test_a_fill_does_not_depend_on_the_other_subjects_in_any_bit():
    values = simulated(12, 150, missing=0.3)
    model = fit_normal(values)
    alone = np.hstack([model.fill(subject[:, None]) for subject in values.T])
    np.testing.assert_equal(model.fill(np.tile(values, 3)), np.tile(alone, 3))


def test_units_and_origins_change_nothing():
    values, units, origins = simulated(3, 200), np.array([[1e-100], [1e100], [1]]), np.array([[0], [0], [1e9]])
    moved = values * units + origins
    assert (fit_normal(moved).fill(moved) - origins) / units == approx(fit_normal(values).fill(values), abs=1e-5)


def test_constant_collinear_and_unobserved_variables():
    complete = simulated(2, 300, missing=0)
    indicators = np.arange(300) % 3 == np.arange(3)[:, None]
    truth = np.vstack([complete, complete.sum(axis=0), indicators, np.full(300, 0.1), np.zeros(300)])
    values = truth.copy()
    values[0, :40] = values[2, 40:80] = values[3:6, 80:110] = values[6, ::2] = values[7] = np.nan
    for completed in (fit_normal(values).fill(values), *impute(values, 3, np.random.default_rng(0))):
        assert completed[:3] == approx(truth[:3], abs=0.01)
        assert completed[3:6].sum(axis=0) == approx(1, abs=0.01)
        np.testing.assert_equal(completed[6:], truth[6:])


def test_more_variables_than_subjects_still_beat_the_mean():
    truth, values = simulated(60, 30, missing=0), simulated(60, 30)
    gaps = np.isnan(values)
    by_mean = (truth - np.nanmean(values, axis=1, keepdims=True))[gaps].std()
    assert (truth - fit_normal(values).fill(values))[gaps].std() < 0.85 * by_mean
    assert np.isfinite(next(impute(values, 1, np.random.default_rng(0)))).all()


def test_draws_follow_the_conditional_normal_of_the_weighted_subjects():
    model = NormalModel(np.array([1.0, 2, 3]), np.array([[1, 0.5, 0.3], [0.5, 2, -0.6], [0.3, -0.6, 1]]))
    generator, subject = np.random.default_rng(0), np.array([4, np.nan, np.nan])
    sample = generator.multivariate_normal(model.mean, model.covariance, 20_000).T
    values = np.hstack([sample, np.tile(subject[:, None], 5000), np.full((3, 500), 50)])
    draws = np.hstack(
        [copy[:, 20_000:25_000] for copy in impute(values, 4, generator, np.r_[[2.0] * 20_000, [0] * 5500])]
    )
    mean, covariance = conditional(model, subject)
    assert (draws[0] == 4).all()
    assert draws[1:].mean(axis=1) == approx(mean, abs=0.08)
    assert np.cov(draws[1:]) == approx(covariance, abs=0.08)


def test_drawing_whole_groups_keeps_their_uncertainty():
    groups = np.arange(2000) // 100
    effects = np.random.default_rng(0).normal(size=20)
    values = np.where(np.arange(2000) % 2, effects[groups], np.nan)[None]
    means = [copy[0, ::2].mean() for copy in impute(values, 100, np.random.default_rng(1), groups=7 * groups)]
    assert np.std(means) == approx(effects.std() / np.sqrt(20), rel=0.2)


def test_pooled_intervals_cover_when_gaps_depend_on_the_outcome():
    generator, truth, n, covered = np.random.default_rng(0), np.array([-0.5, 0.8, -0.5]), 300, []
    for _ in range(100):
        predictors = generator.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], n).T
        is_case = generator.random(n) < expit(truth[0] + truth[1:] @ predictors)
        predictors[0, generator.random(n) < expit(-1.5 + is_case * (1 + predictors[1]))] = np.nan
        estimates, covariances = [], []
        for completed in impute(np.vstack([predictors, is_case]), 8, generator):
            likelihood = Likelihood(np.vstack([np.ones(n), completed[:2]]), is_case)
            estimates.append(fit_logistic(likelihood).coefficients)
            covariances.append(np.linalg.inv(likelihood.evaluate(estimates[-1]).information))
        pooled = pool(np.array(estimates), np.array(covariances))
        critical = stats.t.ppf(0.975, pooled.degrees_of_freedom(np.eye(3), n - 3))
        covered.append(np.abs(pooled.estimate - truth) < critical * np.sqrt(pooled.covariance.diagonal()))
    assert np.mean(covered, axis=0).min() >= 0.9
    assert np.mean(covered) == approx(0.95, abs=0.03)
