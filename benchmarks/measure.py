"""Simulated tables, timers, and the rows that report them."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import joblib
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

Clock = Callable[[], float]
PREDICTORS = [f"x{number}" for number in range(10)]
RACE_HEADER = ("Work", "Ours, ms", "Peers, ms", "Faster than the best by")


def table(n: int, predictors: int = 10, intercept: float = -0.5) -> pd.DataFrame:
    """Correlated normal predictors in various units, half of them useful, and an outcome `y`."""
    generator = np.random.default_rng(n)
    common, log_odds, columns = generator.normal(size=n), intercept + generator.logistic(size=n), {}
    for number in range(predictors):
        values = 0.9 * generator.normal(size=n) + 0.4 * common
        log_odds += values * (number < predictors // 2) / (number + 1)
        columns[f"x{number}"] = values * (1 + number % 10) + 5 * (number % 10)
    return pd.DataFrame(columns | {"y": (log_odds > 0).astype(int)}, copy=False)


def with_gaps(n: int) -> pd.DataFrame:
    """Each predictor is missing in 2% of the rows."""
    data = table(n)
    return data.mask((np.random.default_rng(0).random(data.shape) < 0.02) & (data.columns != "y"))


def survey(n: int) -> pd.DataFrame:
    """With sampling weights, in clusters of 100 rows, or of 5 in a small table."""
    generator = np.random.default_rng(0)
    return table(n).assign(weight=generator.uniform(0.5, 3, n), cluster=np.arange(n) // (100 if n > 3000 else 5))


def followed(n: int) -> pd.DataFrame:
    """`y` says whether follow-up ended with the event, at `time`. Half have it by time 1, and a sixth are censored."""
    data, generator = table(n), np.random.default_rng(0)
    event, censoring = generator.exponential(1.5 * np.exp(-data.x0)), generator.exponential(4, n)
    return data.assign(y=(event <= censoring).astype(int), time=np.minimum(event, censoring))


@contextmanager
def one_thread() -> Iterator[None]:
    """Here and in the peers' processes. Processor time then hardly depends on what else the machine is doing."""
    names = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "RAYON_NUM_THREADS")
    with threadpool_limits(1), joblib.parallel_config(n_jobs=1), patch.dict(os.environ, dict.fromkeys(names, "1")):
        yield


def seconds(
    work: Callable[[], object], budget: float = 1.0, fewest: int = 3, clock: Clock = time.process_time
) -> float:
    """The best of as many runs as fit the budget: at least the `fewest`, unless they go far over it."""
    times: list[float] = []
    while sum(times) < budget * (1 if len(times) >= fewest else 4) and len(times) < 200:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def in_turns(*works: Callable[[], object], rounds: int = 3, clock: Clock = time.process_time) -> list[float]:
    """The best time of each. They take turns, so that a busy moment does not fall on one alone."""
    times = [[seconds(work, budget=0.4, fewest=1, clock=clock) for work in works] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def in_r(job: str, data: pd.DataFrame) -> list[float]:
    """The seconds and then the answer of a job in peers.R."""
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(path := Path(folder) / "data.csv", index=False)
        output = subprocess.check_output(["Rscript", Path(__file__).with_name("peers.R"), job, path], text=True)
    return [float(word) for word in output.split()]


def against_r(job: str, data: pd.DataFrame, ours: Callable[[], object]) -> tuple[float, float, list[float]]:
    """Our seconds, before and after R's, then R's seconds and its answer."""
    before = seconds(ours)
    theirs, *answer = in_r(job, data)
    return min(before, seconds(ours)), theirs, answer


def python(*arguments: str) -> str:
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout


def milliseconds(time: float) -> str:
    return f"{1000 * time:,.{0 if time >= 0.01 else 1}f}"


def race(work: str, ours: float, peers: Mapping[str, float]) -> list[str]:
    listed = ", ".join(f"{name} {milliseconds(time)}" for name, time in sorted(peers.items(), key=lambda peer: peer[1]))
    return [work, milliseconds(ours), listed, f"{min(peers.values()) / ours:.1f}×"]


def machine() -> str:
    packages = ("numpy", "pandas", "scipy", "scikit-learn", "statsmodels", "glum", "rapidstats")
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {versions}"
