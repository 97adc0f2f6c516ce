import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from rocwidget.stats.pooling import pool

ESTIMATES = np.array([[1, -0.5], [1.4, -0.1], [0.7, -0.6], [1.2, -0.2], [0.9, -0.8]])
COVARIANCES = np.array([[[variance, 0.05], [0.05, 0.1]] for variance in (0.2, 0.25, 0.22, 0.18, 0.21)])
FIRST = np.array([[1.0, 0]])


def test_rubins_rules_equal_mice():
    # pool.scalar(c(1, 1.4, 0.7, 1.2, 0.9), c(0.2, 0.25, 0.22, 0.18, 0.21), n = 50, k = 2)[c("qbar", "t", "df")]
    pooled = pool(ESTIMATES, COVARIANCES)
    assert (pooled.estimate[0], pooled.covariance[0, 0]) == approx((1.04, 0.2996))
    assert pooled.degrees_of_freedom(FIRST, 48) == approx([19.2246736961])
    assert pooled.between == approx(np.cov(ESTIMATES.T))


def test_one_contrast_is_rubins_t_test():
    pooled = pool(ESTIMATES, COVARIANCES)
    t, df = pooled.estimate[0] / math.sqrt(pooled.covariance[0, 0]), pooled.degrees_of_freedom(FIRST, math.inf)[0]
    assert pooled.wald_test(FIRST) == approx((t**2, 1, df, 2 * stats.t.sf(t, df)))


def test_wald_test_equals_its_definition_whatever_the_contrasts_basis():
    pooled, precision = pool(ESTIMATES, COVARIANCES), np.linalg.inv(COVARIANCES.mean(axis=0))
    increase = 1.2 * np.trace(np.cov(ESTIMATES.T) @ precision) / 2
    statistic = pooled.estimate @ precision @ pooled.estimate / (2 * (1 + increase))
    df2 = 4 + 4 * (1 + 0.75 / increase) ** 2
    for contrasts in (np.eye(2), np.array([[1e-9, 0], [1e9, 1e9], [1, -1], [0, 0]])):
        assert pooled.wald_test(contrasts) == approx((statistic, 2, df2, stats.f.sf(statistic, 2, df2)))


def test_wald_test_holds_its_level():
    generator, p_values = np.random.default_rng(0), []
    for _ in range(2000):
        # Complete data have variance 1, and the gaps add 0.5.
        estimates = generator.normal(0, math.sqrt(1.5), 3) + generator.normal(0, math.sqrt(0.5), (6, 3))
        p_values.append(pool(estimates, np.tile(np.eye(3), (6, 1, 1))).wald_test(np.eye(3))[3])
    assert np.mean(np.array(p_values) < 0.05) == approx(0.05, abs=0.015)


def test_equal_imputations_give_the_complete_data_test():
    pooled = pool(np.tile([2.0, 0], (3, 1)), np.tile(np.diag([1.0, 0]), (3, 1, 1)))
    assert pooled.wald_test(np.eye(2)) == approx((4, 1, math.inf, stats.chi2.sf(4, 1)))
    assert pooled.wald_test(np.array([[0, 1.0]])) == (0, 0, math.inf, 1)
    np.testing.assert_equal(pooled.degrees_of_freedom(np.eye(2), math.inf), [math.inf, math.nan])
    assert pooled.degrees_of_freedom(FIRST, 47) == approx([47 * 48 / 50])


def test_one_imputation_is_refused():
    with pytest.raises(ValueError, match="at least 2"):
        pool(ESTIMATES[:1], COVARIANCES[:1])
