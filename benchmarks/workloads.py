"""Everything else, on a small and a large table, to find the worst case."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import rocwidget as rw
from rocwidget.widget.tabs import TABS

from .measure import milliseconds, table

SIZES = (100, 100_000, 1_000_000)
HEADER = ("Work, ms", *(f"{n:,} rows" for n in SIZES))
Work = Callable[[], object]


def ticking(data: pd.DataFrame, formula: str = "y ~ .", pins: int = 0) -> Work:
    widget = rw.ROCWidget(data, formula)
    predictors = widget.predictors
    widget.predictors = predictors[:pins]
    widget.pin_each()
    return partial(setattr, widget, "predictors", predictors)


def with_levels(n: int, count: int) -> pd.DataFrame:
    names = np.array([f"site {number}" for number in range(count)], dtype=object)
    return table(n).assign(site=names[np.random.default_rng(0).integers(count, size=n)])


def with_gaps(n: int) -> pd.DataFrame:
    data = table(n)
    return data.mask((np.random.default_rng(0).random(data.shape) < 0.02) & (data.columns != "y"))


def quasi_separated(n: int) -> pd.DataFrame:
    return table(n).assign(flag=lambda data: (data.y == 1) & (data.index % 20 == 0))


def pinned(data: pd.DataFrame) -> rw.ROCWidget:
    widget = rw.ROCWidget(data, "y ~ x0 + x1")
    widget.pin()
    widget.predictors = list(data.columns.drop("y"))
    return widget


def workloads(folder: Path) -> dict[str, Callable[[int], Work | None]]:
    """For each, a function that prepares the work for a number of rows, or None where it does not apply."""
    return {
        "Tick: ten predictors": lambda n: ticking(table(n)),
        "Tick: and a text column with 50 levels": lambda n: ticking(with_levels(n, 50)),
        "Tick: 100 predictors (30 on 100 rows)": lambda n: ticking(table(n, 100 if n > 100 else 30)),
        "Tick: heavy ties": lambda n: ticking(table(n).pipe(lambda data: data > data.mean())),
        "Tick: a 0.1% outcome": lambda n: ticking(table(n, intercept=-8)) if n > 100 else None,
        "Tick: missing values": lambda n: ticking(with_gaps(n)),
        "Tick: an aliased column": lambda n: ticking(table(n).assign(total=lambda data: data.x0 + data.x1)),
        "Tick: quasi-separation": lambda n: ticking(quasi_separated(n)),
        "Tick: complete separation": lambda n: ticking(table(n).assign(y=lambda data: data.x0 > 0)),
        "Tick: five pins": lambda n: ticking(table(n), pins=5),
        "Tick: spline and interaction": lambda n: ticking(table(n), "y ~ bs(x0, df=4) + x1 * x2"),
        "Open on ten columns": lambda n: partial(rw.ROCWidget, table(n)),
        "Open on 2,000 columns": lambda n: partial(rw.ROCWidget, table(n, 2000)) if n <= 100_000 else None,
        **{
            f"Tab: {label}": lambda n, tab=tab: partial(setattr, pinned(table(n)), "tab", tab)
            for tab, label in TABS.items()
        },
        "Tab: Coefficients, after separation": lambda n: partial(
            setattr, pinned(quasi_separated(n)), "tab", "coefficients"
        ),
        "Cross-validation": lambda n: rw.fit(table(n), "y ~ .").validate,
        "Stepwise": lambda n: partial(rw.step, rw.fit(table(n), "y ~ .")),
        **{
            f"Export: {kind} as {ending}": lambda n, method=method, ending=ending: partial(
                getattr(pinned(table(n)), method), folder / f"file.{ending}"
            )
            for kind, method, endings in (
                ("figure", "save", ("pdf", "svg", "png", "tiff")),
                ("thresholds", "save", ("csv", "xlsx")),
                ("report", "report", ("html", "docx", "pptx")),
            )
            for ending in endings
        },
    }


def once(prepare: Callable[[int], Work | None], n: int) -> str:
    """Results are cached once computed, so each timing needs a fresh preparation."""
    if (work := prepare(n)) is None:
        return ""
    start = time.perf_counter()
    work()
    elapsed = time.perf_counter() - start
    rw.ROCWidget.close_all()
    return milliseconds(elapsed)


def rows() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        for name, prepare in workloads(Path(folder)).items():
            once(prepare, SIZES[0])  # Pays for any import.
            yield [name, *(once(prepare, n) for n in SIZES)]
