"""Surveys, follow-up, missing values and wide tables against their peers. Every answer is checked."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy.stats import mannwhitneyu

import rocwidget as rw

from .measure import (
    PREDICTORS,
    RACE_HEADER,
    against_r,
    followed,
    in_r,
    in_turns,
    one_thread,
    race,
    survey,
    table,
    with_gaps,
)

HEADER = RACE_HEADER


def weighted_fit(data: pd.DataFrame) -> list[str]:
    def coefficients() -> pd.DataFrame:
        return rw.fit(data, outcome="y", predictors=PREDICTORS, weights="weight", groups="cluster").coefficients

    ours, theirs, answer = against_r("survey", data, coefficients)
    assert_allclose(coefficients()[["estimate", "std_error"]].T, np.reshape(answer, (2, -1)), rtol=1e-4)
    return race(f"Weighted, clustered fit with its errors, {len(data):,} rows", ours, {"survey::svyglm": theirs})


def auc_at_horizon(data: pd.DataFrame) -> list[str]:
    def curve(rows: pd.DataFrame) -> rw.ROC:
        return rw.roc(rows.y, rows.x0, time=rows.time, horizon=1)

    ours, theirs, (auc, _) = against_r("horizon", data, lambda: curve(data).auc_ci())
    assert_allclose(curve(data).auc, auc, rtol=1e-8)
    # At 60,000 rows and more, the error of riskRegression 2022.11.28 is several times too small.
    fewer = data.head(40_000)
    assert_allclose(np.sqrt(curve(fewer).auc_variance), in_r("horizon", fewer)[-1], rtol=0.002)
    return race(f"AUC at a horizon with its interval, {len(data):,} rows", ours, {"riskRegression::Score": theirs})


def imputed_fit(data: pd.DataFrame) -> list[str]:
    def coefficients() -> pd.DataFrame:
        return rw.fit(data, outcome="y", predictors=PREDICTORS, missing="impute", imputations=20).coefficients

    ours, theirs, answer = against_r("impute", data, coefficients)
    (estimates, errors), pooled = np.reshape(answer, (2, -1)), coefficients()
    # The two sets of imputations are random, and differ by a small part of a standard error.
    assert_allclose((pooled.estimate - estimates) / errors, 0, atol=0.25)
    assert_allclose(pooled.std_error, errors, rtol=0.05)
    return race(f"20 imputations, fitted and pooled, {len(data):,} rows", ours, {"mice (norm)": theirs})


def lasso(data: pd.DataFrame) -> list[str]:
    predictors = list(data.columns.drop("y"))

    def fit(strength: float | None = None) -> rw.Model:
        return rw.fit(data, outcome="y", predictors=predictors, penalty="lasso", strength=strength)

    ours, theirs, (excess, strength, *risks) = against_r("lasso", data.copy().assign(strength=fit().strength), fit)
    # The folds differ, so our strength must be within a standard error of glmnet's best, and give its risks.
    assert excess < 1
    assert_allclose(fit(strength).probability, risks, atol=2e-3)
    return race(f"Cross-validated lasso, {len(data):,} rows × {len(predictors)}", ours, {"cv.glmnet": theirs})


def screen(data: pd.DataFrame) -> list[str]:
    markers = data.drop(columns="y")

    def scipy_p_values() -> np.ndarray:
        values, is_case = markers.to_numpy(), data.y.to_numpy() == 1
        return mannwhitneyu(values[is_case], values[~is_case]).pvalue

    ours, theirs = in_turns(lambda: rw.screen(data, "y"), scipy_p_values)
    assert_allclose(rw.screen(data, "y").p_value[markers.columns], scipy_p_values(), rtol=1e-9)
    work = f"Screen, {len(data)} rows × {markers.shape[1]:,} markers"
    return race(work, ours, {"SciPy's mannwhitneyu (p only)": theirs})


def rows() -> Iterator[list[str]]:
    with one_thread():
        yield weighted_fit(survey(100_000))
        yield auc_at_horizon(followed(100_000))
        yield imputed_fit(with_gaps(10_000))
        yield lasso(table(10_000))
        yield lasso(table(120, 500))
        # The copy holds its columns in one block, as a table that came from an array does.
        yield screen(table(200, 20_000).copy())
