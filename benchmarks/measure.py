"""Simulated tables, timers, and the rows that report them."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version

import numpy as np
import pandas as pd


def table(n: int, predictors: int = 10, intercept: float = -0.5) -> pd.DataFrame:
    """Correlated normal predictors in various units, half of them useful, and an outcome `y`."""
    generator = np.random.default_rng(n)
    common, log_odds, columns = generator.normal(size=n), intercept + generator.logistic(size=n), {}
    for number in range(predictors):
        values = 0.9 * generator.normal(size=n) + 0.4 * common
        log_odds += values * (number < predictors // 2) / (number + 1)
        columns[f"x{number}"] = values * (1 + number % 10) + 5 * (number % 10)
    return pd.DataFrame(columns | {"y": (log_odds > 0).astype(int)}, copy=False)


def seconds(work: Callable[[], object], budget: float = 1.5) -> float:
    """The best of as many runs as fit the budget: at least three, unless one alone is far over it."""
    times: list[float] = []
    while sum(times) < budget * (1 if len(times) >= 3 else 4) and len(times) < 200:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments: str) -> str:
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stdout


def milliseconds(time: float) -> str:
    return f"{1000 * time:,.{0 if time >= 0.01 else 1}f}"


def race(work: str, ours: float, peers: Mapping[str, float], target: float) -> list[str]:
    listed = ", ".join(f"{name} {milliseconds(time)}" for name, time in sorted(peers.items(), key=lambda peer: peer[1]))
    ratio = min(peers.values()) / ours
    return [work, milliseconds(ours), listed, f"{ratio:.1f}×", f"{target:g}×{'' if ratio >= target else ', missed'}"]


def machine() -> str:
    packages = ("numpy", "pandas", "scikit-learn", "statsmodels", "glum", "rapidstats")
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {versions}"
