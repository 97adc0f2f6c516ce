"""Splits a sample by the levels of a column, or by bands of a number."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..checks import require_count
from ..stats.arrays import Floats, Ints
from .column import Column, read_column
from .pairing import align
from .problems import ColumnError, Problem
from .sample import Sample

MOST_LEVELS = 100
Bands = int | Sequence[float] | None


def series_for(sample: Sample, values: Any, role: str) -> pd.Series:
    """A column of the sample's table, by name, or values for each of that table's rows."""
    if isinstance(values, Hashable) and not hasattr(values, "__array__") and not isinstance(values, tuple):
        return sample.table.series(values)
    return align(values, sample.table.index, role)


@dataclass(frozen=True, eq=False)
class Split:
    """`codes` cover the sample's rows, with -1 for missing. `in_table` counts each level's known outcomes."""

    name: str
    levels: tuple[Hashable, ...]
    codes: Ints
    in_table: Ints

    @classmethod
    def of(cls, sample: Sample, values: Any, bands: Bands = None) -> "Split":
        series = series_for(sample, values, "subgroups")
        name = "group" if series.name is None else series.name
        column = _levels(series, name) if bands is None else _bands(read_column(series, name), sample, bands)
        assert column.levels is not None
        with_outcome = sample.table.complete([sample.gaps[sample.classes.outcome]]).pick(column.values)
        in_table = np.bincount(with_outcome + 1, minlength=len(column.levels) + 1)[1:]
        return cls(sample.words.label(name), column.levels, sample.rows.pick(column.values), in_table)


def _levels(series: pd.Series, name: Hashable) -> Column:
    try:
        column = read_column(series, name, categorical=True)
        if len(column.levels or ()) <= MOST_LEVELS:
            return column
    except ColumnError as error:
        if error.problem not in (Problem.TOO_MANY_LEVELS, Problem.IDENTIFIER):
            raise
    raise ValueError(
        f"{name!r} would make {series.nunique():,} subgroups, and the limit is {MOST_LEVELS}. "
        "Merge its levels, or cut numbers into bands with bands=3 or bands=[40, 60]."
    )


def _bands(column: Column, sample: Sample, bands: int | Sequence[float]) -> Column:
    if column.levels is not None:
        raise ValueError(f"Only numbers can be cut into bands, and {column.name!r} holds levels.")
    edges = _edges(sample.rows.pick(column.values), bands)
    names = [
        f"< {edges[0]:g}",
        *(f"{low:g} to < {high:g}" for low, high in pairwise(edges)),
        f"≥ {edges[-1]:g}",
    ]
    codes = np.where(np.isnan(column.values), -1, edges.searchsorted(column.values, side="right"))
    return Column(column.name, codes, tuple(names))


def _edges(values: Floats, bands: Any) -> Floats:
    if np.ndim(bands) == 0:
        count = require_count("bands", bands, 2, MOST_LEVELS)
        quantiles = np.nanquantile(values, np.arange(1, count) / count, method="higher")
        # The limits that are printed are the ones that are used.
        return np.unique([float(f"{edge:.4g}") for edge in quantiles])
    edges = np.asarray(bands)
    if edges.dtype.kind not in "iuf" or not 0 < len(edges) < MOST_LEVELS or not np.all(np.diff(edges) > 0):
        raise ValueError(
            f"bands is a number of bands, or their limits in rising order such as [40, 60], not {bands!r}."
        )
    return edges.astype(float)
