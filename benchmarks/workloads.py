"""Everything else, on a small and a large table, to find the worst case. The times are processor time."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import rocwidget as rw
from tests.widget.front_end import do, finish_background, watch

from .measure import followed, milliseconds, survey, table, with_gaps

SIZES = (100, 100_000, 1_000_000)
HEADER = ("Work, ms", *(f"{n:,} rows" for n in SIZES))
TABS = {
    "distribution": "Distribution",
    "tradeoff": "Trade-off",
    "coefficients": "Coefficients",
    "compare": "Compare",
    "subgroups": "Subgroups",
    "calibration": "Calibration",
    "decision": "Decision curve",
    "time": "Over time",
}
FOLLOW_UP: dict[str, Any] = {"time": "time", "horizon": 1}
Work = Callable[[], object]


def ticking(data: pd.DataFrame, formula: str = "y ~ .", pins: int = 0, **options: Any) -> Work:
    widget = rw.ROCWidget(data, formula, **options)
    predictors = widget.predictors
    widget.predictors = predictors[:pins]
    widget.pin_each()
    return partial(setattr, widget, "predictors", predictors)


def with_levels(n: int, count: int) -> pd.DataFrame:
    names = np.array([f"site {number}" for number in range(count)], dtype=object)
    return table(n).assign(site=names[np.random.default_rng(0).integers(count, size=n)])


def quasi_separated(n: int) -> pd.DataFrame:
    return table(n).assign(flag=lambda data: (data.y == 1) & (data.index % 20 == 0))


def pinned(data: pd.DataFrame, **options: Any) -> rw.ROCWidget:
    widget = rw.ROCWidget(data, "y ~ x0 + x1", **options)
    widget.pin()
    widget.predictors = [name for name in data.columns if name not in ("y", "site", "time")]
    return widget


def watched(tab: str, n: int) -> rw.ROCWidget:
    """As in a browser, once its cross-validation is known."""
    widget = pinned(followed(n), **FOLLOW_UP) if tab == "time" else pinned(with_levels(n, 5), by="site")
    widget.tab = None
    watch(widget)
    return widget


def opening(widget: rw.ROCWidget, tab: str) -> Work:
    """Until the tab is complete. Its slow parts are computed in the background."""

    def work() -> None:
        widget.tab = tab
        finish_background()
        assert not widget.error, widget.error

    return work


def after_separation(n: int) -> Work:
    watch(widget := pinned(quasi_separated(n)))
    return opening(widget, "coefficients")


def dragging(tab: str | None, n: int) -> Work:
    """Until the kernel has answered."""
    widget = watched(tab or "", n)
    widget.tab = tab
    finish_background()
    return partial(do, widget, "Drag", thumb=0, place=0.3, gesture="drag")


def comparing(n: int, count: int) -> Work:
    data = table(n)
    models = [rw.fit(data, f"y ~ x0 + x{number + 1}") for number in range(count)]
    return lambda: rw.compare(*models).p_value


def of_model(work: Callable[[rw.Model], object]) -> Callable[[int], Work]:
    return lambda n: partial(work, rw.fit(with_levels(n, 5), "y ~ . - site"))


def workloads(folder: Path) -> dict[str, Callable[[int], Work | None]]:
    """For each, a function that prepares the work for a number of rows, or None where it does not apply."""
    return {
        "Tick: ten predictors": lambda n: ticking(table(n)),
        "Tick: ten, and a text column with 50 levels": lambda n: ticking(with_levels(n, 50)),
        "Tick: 100 predictors (30 on 100 rows)": lambda n: ticking(table(n, 100 if n > 100 else 30)),
        "Tick: heavy ties": lambda n: ticking(table(n).pipe(lambda data: data > data.mean())),
        "Tick: a 0.1% outcome": lambda n: ticking(table(n, intercept=-8)) if n > 100 else None,
        "Tick: missing values": lambda n: ticking(with_gaps(n)),
        "Tick: an aliased column": lambda n: ticking(table(n).assign(total=lambda data: data.x0 + data.x1)),
        "Tick: quasi-separation": lambda n: ticking(quasi_separated(n)),
        "Tick: complete separation": lambda n: ticking(table(n).assign(y=lambda data: data.x0 > 0)),
        "Tick: five pins": lambda n: ticking(table(n), pins=5),
        "Tick: spline and interaction": lambda n: ticking(table(n), "y ~ bs(x0, df=4) + x1 * x2"),
        "Tick: weights and clusters": lambda n: ticking(survey(n), weights="weight", groups="cluster"),
        "Tick: follow-up": lambda n: ticking(followed(n), **FOLLOW_UP),
        "Tick: imputation": lambda n: ticking(with_gaps(n), missing="impute"),
        "Tick: lasso": lambda n: ticking(table(n), penalty="lasso"),
        "Open on ten columns": lambda n: partial(rw.ROCWidget, table(n)),
        "Open on 2,000 columns": lambda n: partial(rw.ROCWidget, table(n, 2000)) if n <= 100_000 else None,
        **{f"Tab: {label}": lambda n, tab=tab: opening(watched(tab, n), tab) for tab, label in TABS.items()},
        "Tab: Coefficients, after separation": after_separation,
        "Slider": partial(dragging, None),
        **{f"Slider, with {TABS[tab]} open": partial(dragging, tab) for tab in ("distribution", "subgroups", "time")},
        "Cross-validation": of_model(lambda model: model.validate()),
        "Leaving out each of five sites": of_model(lambda model: model.validate(leave_out="site").auc),
        "Five subgroups": of_model(lambda model: model.by("site").table()),
        "Rule-out and rule-in zones": of_model(lambda m: m.roc.zones(sensitivity=0.95, specificity=0.95).table()),
        "Tests of whole terms": of_model(lambda model: model.anova),
        "Stepwise": of_model(rw.step),
        "Comparing two models": partial(comparing, count=2),
        "Comparing three models": partial(comparing, count=3),
        "Screening ten markers": lambda n: partial(rw.screen, table(n), "y"),
        **{
            f"Export: {kind} as {ending}": lambda n, method=method, ending=ending: partial(
                getattr(pinned(table(n)), method), folder / f"file.{ending}"
            )
            for kind, method, endings in (
                ("figure", "save", ("pdf", "png")),
                ("thresholds", "save", ("csv", "xlsx")),
                ("report", "report", ("html", "pptx")),
            )
            for ending in endings
        },
    }


def once(prepare: Callable[[int], Work | None], n: int) -> str:
    """Results are cached once computed, so each timing needs a fresh preparation."""
    if (work := prepare(n)) is None:
        return ""
    start = time.process_time()
    work()
    elapsed = time.process_time() - start
    rw.ROCWidget.close_all()
    return milliseconds(elapsed)


def rows() -> Iterator[list[str]]:
    # Idle BLAS threads spin, which would count as work.
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        for name, prepare in workloads(Path(folder)).items():
            once(prepare, SIZES[0])  # Pays for any import.
            yield [name, *(once(prepare, n) for n in SIZES)]
