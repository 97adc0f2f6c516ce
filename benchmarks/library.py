"""The library against its peers, through the public API and from a DataFrame. Every answer is checked."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import rocwidget as rw

from .measure import PREDICTORS, RACE_HEADER, against_r, in_turns, one_thread, race, table

HEADER = RACE_HEADER


def fit(data: pd.DataFrame) -> rw.Model:
    return rw.fit(data, outcome="y", predictors=PREDICTORS)


def rapidstats(job: str, n: int) -> list[float]:
    """The seconds and the answer of its best run, among those that finished before any crash."""
    command, runs = [sys.executable, "-m", "benchmarks.rapid", job, str(n)], []
    for _ in range(10):
        runs += subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
        if len(runs) >= 8:
            break
    return min([float(word) for word in run.split()] for run in runs)


def peer_fits(data: pd.DataFrame) -> dict[str, Callable[[], object]]:
    """Each peer runs at the loosest tolerance that gives our slopes to 1e-6."""
    x, y = data[PREDICTORS], data.y
    solvers: dict[str, Callable[[float], np.ndarray]] = {
        "scikit-learn": lambda tol: LogisticRegression(C=np.inf, solver="newton-cholesky", tol=tol).fit(x, y).coef_[0],
        "statsmodels": lambda tol: (
            sm.Logit(y, sm.add_constant(x), check_rank=False).fit(disp=0, tol=tol).params.iloc[1:]
        ),
        "glum": lambda tol: GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=tol).fit(x, y).coef_,
    }
    slopes = fit(data).coefficients.estimate.to_numpy()[1:]
    fits: dict[str, Callable[[], object]] = {}
    for name, solve in solvers.items():
        tolerance = next(t for t in 10.0 ** -np.arange(2, 13) if np.allclose(solve(t), slopes, rtol=1e-6, atol=1e-9))
        fits[name] = partial(solve, tolerance)
    return fits


def against_python() -> Iterator[list[str]]:
    data = table(100_000)
    peers = peer_fits(data)
    ours, *theirs = in_turns(partial(fit, data), *peers.values())
    yield race("Fit, 100,000 rows", ours, dict(zip(peers, theirs, strict=True)))

    data = table(1_000_000)
    peers, widget = peer_fits(data), rw.ROCWidget(data, outcome="y", predictors=PREDICTORS)

    def tick() -> None:
        # Each fits ten predictors afresh: the widget keeps only the model that it shows.
        widget.predictors = widget.predictors[::-1]

    ours, ticking, *fits = in_turns(partial(fit, data), tick, *peers.values())
    widget.close()
    yield race("Fit, 1,000,000 rows", ours, dict(zip(peers, fits, strict=True)))

    def scikit_auc() -> float:
        return metrics.auc(*metrics.roc_curve(data.y, data.x0)[:2])

    ours, scikit = in_turns(lambda: rw.roc(data.y, data.x0).auc_ci(), scikit_auc)
    rapid, answer = rapidstats("auc", len(data))
    assert_allclose([answer, scikit_auc()], rw.roc(data.y, data.x0).auc, rtol=1e-9)
    areas = {"rapidstats (AUC only)": rapid, "scikit-learn (no interval)": scikit}
    yield race("ROC with DeLong interval, 1,000,000 rows", ours, areas)
    yield race(
        "A tick in the kernel, 1,000,000 rows", ticking, {"best fit and best AUC": min(fits) + min(rapid, scikit)}
    )


def bootstrap(data: pd.DataFrame) -> list[str]:
    def interval() -> tuple[float, float]:
        return rw.roc(data.y, data.x0).auc_ci("bootstrap", resamples=2000)

    rapid, *rapid_answer = rapidstats("bootstrap", len(data))
    ours, proc, proc_answer = against_r("bootstrap", data, interval)
    for answer in (rapid_answer, proc_answer):
        assert_allclose(answer, interval(), atol=0.25 / np.sqrt(len(data)))
    return race(f"2,000 bootstrap AUCs, {len(data):,} rows", ours, {"rapidstats": rapid, "pROC": proc})


def refits(data: pd.DataFrame) -> Iterator[list[str]]:
    ours, theirs, answer = against_r("validate", data, lambda: fit(data).validate("bootstrap", resamples=200))
    assert_allclose(fit(data).validate("bootstrap").auc, answer, atol=0.002)
    yield race(f"200 optimism refits, {len(data):,} rows", ours, {"rms::validate": theirs})

    ours, theirs, answer = against_r("step", data, lambda: rw.step(fit(data)))
    assert_allclose(rw.step(fit(data)).final.aic, answer, rtol=1e-8)
    yield race(f"Backward stepwise, {len(data):,} rows", ours, {"R's step": theirs})


def rows() -> Iterator[list[str]]:
    with one_thread():
        yield from against_python()
        yield bootstrap(table(1000))
        yield bootstrap(table(10_000))
        yield from refits(table(10_000))
