"""An analysis's tables, as DataFrames and as spreadsheet files."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.analysis import Analysis
from ..checks import require_choice
from ..plot.look import Look
from ..plot.panels import available
from ..plot.performance import basis, decision_curve, threshold_range
from ..results.follow_up import event_curves
from ..results.point import RATE_NAMES, threshold_table
from ..results.zones import Zones
from .accuracy import named_points
from .comparing import auc_comparisons, point_comparisons
from .datasets import Dataset, current_in_each, datasets
from .headings import with_headings
from .sheets import SHEET_ROWS, csv_bytes, xlsx_bytes
from .summaries import calibration_estimates, has_term_tests

TABLE_FORMATS = ("csv", "xlsx")


def _with_limits(name: str, value: float, low: float, high: float) -> dict[str, float]:
    return {name: value, f"{name}_ci_low": low, f"{name}_ci_high": high}


def _performance(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    rows = []
    for name, curve in zip(data.names, data.curves, strict=True):
        scores, varoc = curve.scores, curve.varoc
        validation = analysis.validation(curve) if scores.is_fitted else None
        row: dict[str, Any] = {"curve": name, **_with_limits("auc", *analysis.auc(scores)[:3])}
        if validation:
            row |= _with_limits("cv_auc", validation.auc, *validation.auc_ci)
        if not (scores.is_fitted and scores.learner.is_tuned):
            row["p_value"] = analysis.p_value(scores)
        if scores.is_fitted:
            row["aic"] = scores.model.deviance + 2 * scores.model.rank
        rows.append(row | ({"itmd": varoc.itmd, "itmd_scale": varoc.scale} if varoc else {}))
    return pd.DataFrame(rows).set_index("curve")


def _accuracy(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    rows = []
    for name, point in named_points(data):
        row: dict[str, Any] = {"curve": name, "condition": point.condition, **point.row_counts}
        for rate in RATE_NAMES:
            row |= _with_limits(rate, *point.estimate(rate)[:3])
        rows.append(row | {"prevalence": point.prevalence})
    return pd.DataFrame(rows).set_index("curve")


def _thresholds(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    curve = data.curves[0]
    return threshold_table(curve.scores, analysis.prevalence).assign(tmd=curve.varoc.tmd if curve.varoc else math.nan)


def _rates(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    tables = []
    for point in data.curves[0].points:
        cutoff = (
            point.cutoff
            if isinstance(point.cutoff, str) or not point.scores.scale.has_risks
            else float(point.cutoff_text)
        )
        about = {"prevalence": point.prevalence, "positive_class": str(data.sample.classes)}
        tables.append(point.table().assign(cutoff=cutoff, **about, condition=point.condition))
    return pd.concat(tables)


def _zones(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    decision = data.curves[0].decision
    assert isinstance(decision, Zones)
    return decision.table().assign(rule=decision.condition, prevalence=decision.rule_out.prevalence)


def _validation(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    tables = []
    for curve in data.curves:
        if curve.scores.origin != "applied" and (validation := analysis.validation(curve)):
            # No resample can repeat a cutoff that was set by eye.
            by_rule = curve.point.rule is not None
            measures = validation.table().drop([] if by_rule else ["sensitivity", "specificity"])
            tables.append(measures.dropna().assign(curve=curve.name, method=validation.describe(by_rule)))
    if not tables:
        raise ValueError("A class is too small for cross-validation.")
    return pd.concat(tables)


def _comparisons(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    rows = [
        pair.table().assign(a=data.names[0], b=name, cv_difference=pair.cv_difference, holm_p_value=adjusted)
        for name, pair, adjusted in auc_comparisons(analysis, data)
    ]
    return pd.concat(rows, ignore_index=True) if rows else pd.DataFrame()


def _reclassification(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    rows = []
    for name, pair in point_comparisons(data):
        row: dict[str, Any] = {"a": data.names[0], "b": name}
        for rate, difference in (("sensitivity", pair.sensitivity), ("specificity", pair.specificity)):
            row |= _with_limits(f"{rate}_difference", difference.value, *difference.interval)
            row[f"{rate}_p_value"] = difference.p_value
        moved = pair.reclassification()
        for who in ("cases", "controls"):
            row |= {f"{who}_up": moved.loc["only a", who], f"{who}_down": moved.loc["only b", who]}
        rows.append(row | {"idi": pair.idi, "test": pair.test})
    return pd.DataFrame(rows)


def _calibration(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    rows = []
    for name, curve in zip(data.names, data.curves, strict=True):
        if curve.scores.scale.has_risks:
            row: dict[str, Any] = {"curve": name}
            for measure, estimate in calibration_estimates(analysis, curve).items():
                row |= _with_limits(measure, *estimate[:3])
            rows.append(row | {"risks": basis(analysis, curve) or "as they are"})
    return pd.DataFrame(rows)


def _decision(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    top = threshold_range(analysis, Look())[1]
    thresholds = np.arange(1, 100) / (100 if top > 0.1 else 1000)
    tables = [
        decision_curve(analysis, curve)
        .table(thresholds, analysis.prevalence)
        .assign(
            curve=name, risks=basis(analysis, curve) or "as they are", stated_prevalence=analysis.prevalence or math.nan
        )
        for name, curve in zip(data.names, data.curves, strict=True)
        if curve.scores.scale.has_risks
    ]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _subgroups(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    levels = analysis.centres().centres if analysis.leave_out else analysis.subgroups()
    frame = levels.table().rename_axis("level")
    if analysis.leave_out:
        centres = analysis.centres()
        frame.loc["pooled"] = pd.Series(_with_limits("auc", centres.auc, *centres.auc_ci))
    return frame.assign(by=levels.by, heterogeneity_p=levels.p_value)


def _screen(analysis: Analysis, data: Dataset) -> pd.DataFrame:
    return analysis.screen().sort_values("p_value", kind="stable")


def _own_data(analysis: Analysis) -> list[Dataset]:
    return datasets(analysis)[:1]


def _current_only(analysis: Analysis) -> list[Dataset]:
    return current_in_each(analysis)[:1]


class _Table(NamedTuple):
    """`build` makes the rows of each of the `parts`. `needs` says what an analysis lacks unless it `applies`."""

    build: Callable[[Analysis, Dataset], pd.DataFrame]
    parts: Callable[[Analysis], list[Dataset]]
    applies: Callable[[Analysis], bool] = lambda analysis: True
    needs: str = ""


def _with_panel(name: str) -> Callable[[Analysis], bool]:
    return lambda analysis: name in available(analysis)


def _has_several(analysis: Analysis) -> bool:
    return len(analysis.visible) > 1


_MODEL, _RISKS, _FOLLOW_UP = "a fitted model with a predictor", "a model or a risk", "follow-up"
_TABLES = {
    "performance": _Table(_performance, datasets),
    "accuracy": _Table(_accuracy, datasets),
    "rates": _Table(_rates, current_in_each),
    "zones": _Table(_zones, current_in_each, lambda analysis: len(analysis.current.points) > 1, "two cutoffs"),
    "validation": _Table(
        _validation,
        _own_data,
        lambda analysis: (
            analysis.current.scores.origin != "applied" and min(analysis.sample.n_cases, analysis.sample.n_controls) > 1
        ),
        "the data that the curve was learned from, with two cases and two controls",
    ),
    "coefficients": _Table(
        lambda analysis, data: analysis.coefficients(analysis.current.scores).table,
        _current_only,
        lambda analysis: analysis.current.scores.is_fitted,
        "a fitted model",
    ),
    "odds_ratios": _Table(
        lambda analysis, data: analysis.coefficients(analysis.current.scores).odds_ratios("round"),
        _current_only,
        _with_panel("coefficients"),
        _MODEL,
    ),
    "anova": _Table(
        lambda analysis, data: analysis.anova(analysis.current.scores),
        _current_only,
        has_term_tests,
        f"{_MODEL}, not shrunk",
    ),
    "comparisons": _Table(_comparisons, datasets, _has_several, "a second curve; there is nothing to compare"),
    "reclassification": _Table(
        _reclassification, datasets, _has_several, "a second curve; there is nothing to compare"
    ),
    "calibration": _Table(_calibration, datasets, _with_panel("calibration"), _RISKS),
    "decision": _Table(_decision, datasets, _with_panel("decision"), _RISKS),
    "subgroups": _Table(_subgroups, _current_only, _with_panel("subgroups"), "a column that makes the subgroups"),
    "auc_over_time": _Table(
        lambda analysis, data: analysis.auc_over_time(data.curves[0].scores),
        current_in_each,
        _with_panel("events"),
        _FOLLOW_UP,
    ),
    "events": _Table(
        lambda analysis, data: event_curves(data.curves[0].decision), current_in_each, _with_panel("events"), _FOLLOW_UP
    ),
    "screen": _Table(_screen, _current_only, lambda analysis: bool(analysis.on_offer), "a widget's list of columns"),
    "thresholds": _Table(_thresholds, current_in_each),
}
TABLES = tuple(_TABLES)


def available_tables(analysis: Analysis) -> list[str]:
    return [name for name, kind in _TABLES.items() if kind.applies(analysis)]


def table(analysis: Analysis, name: str) -> pd.DataFrame:
    """One of `TABLES`. Its last columns, `data` and `subjects`, say whom each row is about."""
    require_choice("The table", name, TABLES)
    kind, analysis = _TABLES[name], analysis.waiting()
    if not kind.applies(analysis):
        raise ValueError(f"The table {name!r} needs {kind.needs}.")
    frames = []
    for data in kind.parts(analysis):
        subjects = f"each marker's complete rows; cases: {data.sample.event}" if name == "screen" else data.subjects
        frames.append(kind.build(analysis, data).assign(data=data.name, subjects=subjects))
    frames = [frame for frame in frames if len(frame)] or frames[:1]
    joined = pd.concat(frames, ignore_index=frames[0].index.name is None)
    return joined[[*joined.columns.drop(["data", "subjects"]), "data", "subjects"]]


def table_bytes(analysis: Analysis, name: str, ending: str) -> bytes:
    """A table as a file, with headings in words. The name "all" gives one workbook with a sheet for each."""
    require_choice("A table's format", ending, TABLE_FORMATS)
    require_choice("The table", name, (*TABLES, "all"))
    if name == "all" and ending == "csv":
        raise ValueError("A CSV file holds one table. Save them all as .xlsx, or name one.")
    names = available_tables(analysis) if name == "all" else [name]
    frames = {each: with_headings(table(analysis, each), each) for each in names}
    if ending == "csv":
        return csv_bytes(frames[name])
    for each, frame in frames.items():
        if name == "all" and len(frame) > SHEET_ROWS:
            frames[each] = pd.DataFrame({"Note": [f"Its {len(frame):,} rows do not fit a sheet. Save it as CSV."]})
    return xlsx_bytes({each.replace("_", " ").capitalize(): frame for each, frame in frames.items()})
