"""The library against its peers, through the public API and from a DataFrame. Every answer is checked."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import rocwidget as rw
from rocwidget.model.model import Model

from .measure import race, seconds, table

HEADER = ("Work", "Ours, ms", "Peers, ms", "Faster than the best by", "Target")
PREDICTORS = [f"x{number}" for number in range(10)]


def fit(data: pd.DataFrame) -> Model:
    return rw.fit(data, outcome="y", predictors=PREDICTORS)


def rapidstats(job: str, n: int) -> list[float]:
    """The seconds and the answer of its best run, among those that finished before any crash."""
    command, runs = [sys.executable, "-m", "benchmarks.rapid", job, str(n)], []
    for _ in range(10):
        runs += subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
        if len(runs) >= 8:
            break
    return min([float(word) for word in run.split()] for run in runs)


def peer_fits(data: pd.DataFrame) -> dict[str, float]:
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
    times = {}
    for name, solve in solvers.items():
        tolerance = next(t for t in 10.0 ** -np.arange(2, 13) if np.allclose(solve(t), slopes, rtol=1e-6, atol=1e-9))
        times[name] = seconds(partial(solve, tolerance))
    return times


def tick(data: pd.DataFrame) -> float:
    """Each tick fits ten predictors afresh: the widget keeps only the model that it shows."""
    widget = rw.ROCWidget(data, outcome="y", predictors=PREDICTORS)
    time = seconds(lambda: setattr(widget, "predictors", widget.predictors[::-1]))
    widget.close()
    return time


def against_python() -> Iterator[list[str]]:
    data = table(100_000)
    yield race("Fit, 100,000 rows", seconds(lambda: fit(data)), peer_fits(data), 3)
    data = table(1_000_000)
    fits = peer_fits(data)
    yield race("Fit, 1,000,000 rows", seconds(lambda: fit(data)), fits, 4)

    def scikit_auc() -> float:
        return metrics.auc(*metrics.roc_curve(data.y, data.x0)[:2])

    ours, scikit = seconds(lambda: rw.roc(data.y, data.x0).auc_ci()), seconds(scikit_auc)
    rapid, answer = rapidstats("auc", len(data))
    assert_allclose([answer, scikit_auc()], rw.roc(data.y, data.x0).auc, rtol=1e-9)
    yield race("ROC with DeLong interval, 1,000,000 rows", ours, {"scikit-learn (no interval)": scikit}, 2)
    yield race("The same", ours, {"rapidstats (AUC only)": rapid}, 1)
    yield race(
        "A tick in the kernel, 1,000,000 rows",
        tick(data),
        {"best fit and best AUC": min(fits.values()) + min(rapid, scikit)},
        3,
    )


def bootstrap(data: pd.DataFrame, others: dict[str, list[float]]) -> list[str]:
    def interval() -> tuple[float, float]:
        return rw.roc(data.y, data.x0).auc_ci("bootstrap", resamples=2000)

    peers = {"rapidstats": rapidstats("bootstrap", len(data)), **others}
    for _, *answer in peers.values():
        assert_allclose(answer, interval(), atol=0.25 / np.sqrt(len(data)))
    times = {name: time for name, (time, *_) in peers.items()}
    return race(f"2,000 bootstrap AUCs, {len(data):,} rows", seconds(interval), times, 10)


def resampling() -> Iterator[list[str]]:
    data = table(10_000)
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(path := Path(folder) / "data.csv", index=False)
        output = subprocess.check_output(["Rscript", Path(__file__).with_name("peers.R"), path], text=True)
    validate, step, proc = ([float(word) for word in line.split()] for line in output.splitlines())
    yield bootstrap(table(1000), {})
    yield bootstrap(data, {"pROC": proc})

    assert_allclose(fit(data).validate("bootstrap").auc, validate[1], atol=0.002)
    ours = seconds(lambda: fit(data).validate("bootstrap", resamples=200))
    yield race("200 optimism refits, 10,000 rows", ours, {"rms::validate": validate[0]}, 20)
    assert_allclose(rw.step(fit(data)).final.aic, step[1], rtol=1e-8)
    yield race("Backward stepwise, 10,000 rows", seconds(lambda: rw.step(fit(data))), {"R's step": step[0]}, 10)


def rows() -> Iterator[list[str]]:
    yield from against_python()
    yield from resampling()
