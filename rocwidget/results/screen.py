"""Every marker of a table at once, each on its own complete rows."""

import math
from collections.abc import Hashable, Iterator, Sequence
from itertools import compress

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ..checks import require_choice, require_seed
from ..data.problems import ColumnError
from ..data.sample import Sample
from ..data.table import Table
from ..learn.as_is import AsIs, ColumnPredictor
from ..learn.scales import Units
from ..stats.arrays import Floats
from ..stats.auc import newcombe_interval
from ..stats.cancellation import checkpoint
from ..stats.intervals import critical_z
from ..stats.screening import benjamini_hochberg, itmd_p_values, screen_markers
from .area import auc_estimate, curve_test
from .scores import Scores
from .varoc import VAROC

SCREEN_TESTS = ("auc", "itmd")
# Values that are stacked at a time, which bounds the memory of a long table's screen.
_BLOCK_CELLS = 4_000_000


def numeric_columns(sample: Sample) -> list[Hashable]:
    """Those that can be screened: not the outcome, the study's own columns, or a row number."""
    table, taken = sample.table, {sample.classes.outcome, *sample.study.columns}
    candidates = [name for name in table.names if name not in taken]
    measured: set[Hashable] = set()
    for names in _in_blocks(candidates, len(table)):
        # Finite values that vary, and are not all whole, are a measurement without a closer look.
        plain, values = table.plain_numbers(names)
        low, high = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
        is_measured = np.isfinite(low) & np.isfinite(high) & (low < high) & (high != np.floor(high))
        measured.update(compress(plain, is_measured.tolist()))
    return [name for name in candidates if name in measured or _is_numeric(table, name)]


def _is_numeric(table: Table, name: Hashable) -> bool:
    try:
        return not table.is_identifier(name) and table.predictor(name).levels is None
    except ColumnError:
        return False


def _in_blocks(names: Sequence[Hashable], n: int) -> Iterator[Sequence[Hashable]]:
    size = max(_BLOCK_CELLS // n, 1)
    return (names[start : start + size] for start in range(0, len(names), size))


def screen(sample: Sample, markers: Sequence[Hashable], test: str = "auc", seed: int | None = 0) -> pd.DataFrame:
    """In the order of `markers`. A column with two levels counts as 0 and 1."""
    require_choice("test", test, SCREEN_TESTS)
    if test == "itmd" and not sample.is_simple:
        raise ValueError("The ITMD's permutation test needs independent rows: no weights, groups or follow-up.")
    if sample.is_simple:
        table = pd.concat([_at_once(sample, names) for names in _in_blocks(markers, sample.n)], ignore_index=True)
    else:
        table = pd.DataFrame([_one_weighted(sample, name) for name in markers])
    if test == "itmd":
        table["p_value"] = itmd_p_values(_stacked(sample, markers), sample.is_case, require_seed(seed))
    is_lower = table["itmd_lower"] > table["itmd"] if test == "itmd" else table["auc"] < 0.5
    with np.errstate(invalid="ignore", divide="ignore"):
        per_sd = table["itmd_lower"].where(is_lower, table["itmd"]) / table["sd"]
    table = table.assign(
        direction=np.where(is_lower, "lower", "higher"),
        q_value=benjamini_hochberg(table["p_value"].to_numpy()),
        itmd_per_sd=per_sd,
    )
    columns = ["n", "cases", "auc", "ci_low", "ci_high", "direction", "p_value", "q_value", "itmd", "itmd_per_sd"]
    return table[columns].set_axis(pd.Index(markers, name="marker", dtype=object, tupleize_cols=False))


def _values(sample: Sample, name: Hashable) -> Floats:
    column = sample.table.predictor(name)
    if column.levels is None:
        return sample.rows.pick(column.values)
    if len(column.levels) > 2:
        raise ValueError(f"Only numbers can be screened, and {name!r} has {len(column.levels)} levels.")
    return sample.rows.pick(np.where(column.values < 0, np.nan, column.values))


def _stacked(sample: Sample, markers: Sequence[Hashable]) -> Floats:
    plain, values = sample.table.plain_numbers(markers)
    if len(plain) < len(markers) or np.isinf(values).any():
        return np.array([_values(sample, name) for name in markers])
    return values if sample.n == values.shape[1] else values.compress(sample.rows.used, axis=1)


def _at_once(sample: Sample, markers: Sequence[Hashable]) -> pd.DataFrame:
    found = screen_markers(_stacked(sample, markers), sample.is_case)
    with np.errstate(invalid="ignore", divide="ignore"):
        margin = critical_z(0.95) * np.sqrt(found.auc_variance) / (found.auc * (1 - found.auc))
        low, high = expit(logit(found.auc) - margin), expit(logit(found.auc) + margin)
    for place in np.flatnonzero((found.auc == 0) | (found.auc == 1)):
        cases, controls = found.n_cases[place], found.n_controls[place]
        low[place], high[place] = newcombe_interval(found.auc[place], cases, controls, 0.95)
    sizes = {"n": found.n_cases + found.n_controls, "cases": found.n_cases}
    areas = {"auc": found.auc, "ci_low": low, "ci_high": high, "p_value": found.p_value}
    return pd.DataFrame(sizes | areas | {"itmd": found.itmd, "itmd_lower": found.itmd_lower, "sd": found.std})


def _one_weighted(sample: Sample, name: Hashable) -> dict[str, float]:
    checkpoint()
    values = _values(sample, name)
    known = ~np.isnan(values)
    own, values = sample.narrowed(known), values[known]
    row: dict[str, float] = {"n": own.n, "cases": own.n_cases}
    if own.problem:
        return row | dict.fromkeys(("auc", "ci_low", "ci_high", "p_value", "itmd", "itmd_lower", "sd"), math.nan)
    higher, lower = (
        Scores(own, AsIs(name), ColumnPredictor(Units(name, str(name), sign)), "given", known_values=sign * values)
        for sign in (1, -1)
    )
    area = auc_estimate(higher)
    row |= {"auc": area.value, "ci_low": area.low, "ci_high": area.high, "p_value": curve_test(higher)[1]}
    row |= {"itmd": VAROC(higher, "predictor").itmd, "itmd_lower": VAROC(lower, "predictor").itmd}
    return row | {"sd": math.sqrt(np.cov(values, aweights=own.sampling_weights))}
