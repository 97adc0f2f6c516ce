"""Seeded simulations: tests keep their level, intervals cover, and noise validates near one half.

The limits allow about three standard errors of the simulation itself.
"""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import FOLLOW_UP, cohort, fit, simulated, with_gaps
from scipy.special import expit, ndtri

import rocwidget as rw

STUDIES = {
    "plain": {},
    "weights": {"weights": "w"},
    "groups": {"groups": "id"},
    "follow-up": {"outcome": "status", **FOLLOW_UP},
    "all three": {"outcome": "status", "weights": "w", "groups": "id", **FOLLOW_UP},
}
studies = pytest.mark.parametrize("study", STUDIES)


def drawn(study, slopes, seed, n=300):
    """Where the study has weights, they undo a sampling that favours high values of x0."""
    options = STUDIES[study]
    shared = 0.8 if "groups" in options else 0
    if "weights" not in options:
        return cohort(n, slopes, seed, shared=shared)
    data = cohort(2 * n, slopes, seed, shared=shared)
    chance = 0.2 + 0.6 * expit(2 * data.x0)
    return data.assign(w=1 / chance)[np.random.default_rng([seed, 1]).random(2 * n) < chance]


def as_values(data, study):
    options = STUDIES[study]
    values = {name: data[value] if name in ("weights", "groups", "time") else value for name, value in options.items()}
    return values.pop("outcome", "y"), values


def marker(data, name, study):
    outcome, values = as_values(data, study)
    return rw.roc(data[outcome], data[name], **values)


@cache
def truth():
    data = cohort(1_000_000, [1, 0])
    curve, risk = rw.roc(data.y, data.x0), rw.risk(data.y, expit(data.x0))
    return {"auc": curve.auc, "brier": risk.brier, **curve.at(0.2).table().estimate}


@studies
def test_intervals_cover(study):
    covered = []
    for seed in range(300):
        data = drawn(study, [1, 0], seed)
        outcome, values = as_values(data, study)
        risk = rw.risk(data[outcome], expit(data.x0), **values)
        limits = {
            name: risk.roc.at(expit(0.2)).estimate(name).interval for name in ("sensitivity", "ppv", "lr_positive")
        }
        limits |= {"auc": risk.roc.auc_ci(), **risk.calibration.intervals()}
        limits["odds ratio"] = fit(data, "x0", "x1", **STUDIES[study]).coefficients.loc["x0", ["ci_low", "ci_high"]]
        true = truth() | {"slope": 1, "intercept": 0, "odds ratio": np.e}
        covered.append({name: low < true[name] < high for name, (low, high) in limits.items()})
    coverage = pd.DataFrame(covered).mean()
    assert coverage.min() > 0.91
    assert coverage.mean() < 0.985


@studies
def test_tests_keep_their_level(study):
    p_values = []
    for seed in range(300):
        data = drawn(study, [0.6, 0.6, 0.6, 0, 0], seed)
        first, second, third, noise = (marker(data, f"x{number}", study) for number in range(4))
        useless = fit(data, "x3", "x4", **STUDIES[study])
        row = {"marker": noise.p_value, "model": useless.p_value, "pair": rw.compare(first, second).p_value}
        row["three"] = rw.compare(first, second, third).p_value
        row["points"] = rw.compare(first.at(0), second.at(0)).sensitivity_p_value
        row["subgroups"] = first.by(data.site, first.at(0)).p_value
        p_values.append(row)
    levels = (pd.DataFrame(p_values) < 0.05).mean()
    assert levels.max() < 0.09
    assert levels.mean() > 0.025


def test_the_aucs_interval_covers_near_one():
    generator, y, limits = np.random.default_rng(0), np.arange(110) < 10, []
    for _ in range(1000):
        curve = rw.roc(y, generator.normal(size=110) + np.sqrt(2) * ndtri(0.95) * y)
        limits.append([curve.auc_ci(), curve.auc_ci("delong")])
    low, high = np.moveaxis(limits, 2, 0)
    default, of_proc = ((low < 0.95) & (high > 0.95)).mean(axis=0)
    assert default > 0.89 > 0.83 > of_proc


def test_fitted_noise_does_not_beat_a_noise_marker():
    rejected = []
    for seed in range(100):
        data = simulated(200, [0] * 11, seed)
        result = rw.compare(fit(data, *data.columns[:10]).roc, rw.roc(data.y, data.x10))
        rejected.append([result.p_value < 0.05, result.delong_p_value < 0.05])
    level, of_delong = np.mean(rejected, axis=0)
    assert level <= 0.12
    assert of_delong > 0.5


def test_the_corrected_slope_and_auc_are_those_of_new_subjects():
    slopes, rows = [0.4, 0.3, 0.3], []
    new = simulated(20_000, slopes, seed=1000)
    for seed in range(60):
        model = rw.fit(simulated(200, slopes, seed), "y ~ .")
        validation, true = model.validate(resamples=4), model.evaluate(new)
        low, high = validation.auc_ci
        rows.append(
            [validation.calibration_slope, true.calibration_slope, validation.auc, true.auc, low < true.auc < high]
        )
    slope, true_slope, auc, true_auc, coverage = np.mean(rows, axis=0)
    assert slope == approx(true_slope, abs=0.1)
    assert auc == approx(true_auc, abs=0.02)
    assert coverage >= 0.9


def test_imputed_intervals_cover_and_tests_keep_their_level():
    rows = []
    for seed in range(150):
        data = simulated(200, [1, 0.5, 0], seed)
        # Whether a value is missing depends on the outcome, and on another predictor.
        is_missing = np.random.default_rng([seed, 1]).random(200) < expit(data.y + data.x1 - 1.5)
        model = rw.fit(
            with_gaps(data.assign(x0=data.x0.mask(is_missing)), ["x2"], 0.2), "y ~ .", missing="impute", imputations=10
        )
        table = model.coefficients
        rows.append([table.estimate.x0, table.ci_low.x0 < np.e < table.ci_high.x0, model.anova.p_value.x2 < 0.05])
    estimate, coverage, level = np.mean(rows, axis=0)
    assert estimate == approx(1, abs=0.1)
    assert coverage > 0.9
    assert level < 0.1


def test_the_pooled_auc_of_centres_covers():
    covered = []
    for seed in range(200):
        data = cohort(300, [1], seed)
        low, high = rw.roc(data.y, data.x0).validate(leave_out=data.id % 6).auc_ci
        covered.append(low < truth()["auc"] < high)
    assert np.mean(covered) > 0.93


@pytest.mark.parametrize(
    "options",
    [
        *STUDIES.values(),
        {"missing": "impute", "imputations": 5},
        {"penalty": "lasso"},
        {"penalty": "ridge"},
        {"penalty": "firth"},
        {"top": 3},
    ],
    ids=lambda options: " ".join(map(str, options.values())),
)
def test_noise_validates_near_one_half(options):
    rows, names = [], [f"x{number}" for number in range(10)]
    for seed in range(50):
        data = cohort(120, [0] * 10, seed, shared=0.9 if "groups" in options else 0)
        model = fit(with_gaps(data, names[:5], 0.3) if "missing" in options else data, *names, **options)
        rows.append([model.roc.auc, model.validate(resamples=1).auc])
    apparent, validated = np.mean(rows, axis=0)
    assert validated == approx(0.5, abs=0.035)
    assert apparent > validated + 0.03


def test_the_best_8_of_600_noise_markers_validate_near_one_half():
    honest, flattering = [], []
    for seed in range(20):
        data = simulated(120, [0] * 600, seed)
        model = rw.fit(data, "y ~ .", top=8)
        honest.append(model.validate(resamples=2).auc)
        flattering.append(fit(data, *model.predictors).validate(resamples=2).auc)
    assert np.mean(honest) == approx(0.5, abs=0.05)
    assert np.mean(flattering) > 0.75
