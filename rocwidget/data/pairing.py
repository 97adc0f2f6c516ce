"""Matches rows: a column of values to a table, and the subjects that two samples share."""

from typing import Any

import numpy as np
import pandas as pd

from ..stats.arrays import Ints, Mask
from .convert import as_series
from .rows import Rows
from .sample import Sample

_UNPAIRED = "If these are different subjects, pass paired=False."
_NOBODY = np.zeros(0, dtype=np.int64)


def align(values: Any, index: pd.Index, role: str) -> pd.Series:
    """`values` in the order of `index`. A Series is matched by its labels, never by position."""
    series = as_series(values, role)
    if len(series) != len(index):
        raise ValueError(
            f"The {role} has {len(series):,} values but the outcome has {len(index):,}: the lengths differ."
        )
    if not isinstance(values, pd.Series) or series.index.equals(index):
        return series
    if index.is_unique and series.index.is_unique:
        positions = series.index.get_indexer(index)
        if positions.min() >= 0:
            return series.iloc[positions]
    raise ValueError(
        f"The {role} and the outcome have different indexes, so their rows cannot be matched. "
        "Take both from one table, or pass .to_numpy() to pair them by position."
    )


def shared_subjects(first: Sample, second: Sample, paired: bool | None) -> tuple[Ints, Ints] | None:
    """Each shared subject's place among `first`'s rows and among `second`'s; None for different samples."""
    if paired is False:
        return None
    in_first, in_second = _same_labels(first.rows, second.rows)
    if not len(in_first):
        if paired:
            raise ValueError(f"The two share no rows. {_UNPAIRED}")
        return None
    is_case = first.is_case[in_first]
    if differing := np.count_nonzero(is_case != second.is_case[in_second]):
        raise ValueError(
            f"The outcomes ({first.event} and {second.event}) differ in {differing:,} of the {len(in_first):,} "
            f"rows that share a label. If these are the same subjects, keep their index in both tables. {_UNPAIRED}"
        )
    if not paired and not _from_one_table(first, second) and _follows_a_pattern(is_case):
        raise ValueError(
            "The two come from different tables that are ordered by outcome, so their row labels would agree even "
            f"for different subjects. If these are the same subjects, pass paired=True. {_UNPAIRED}"
        )
    return in_first, in_second


def _same_labels(a: Rows, b: Rows) -> tuple[Ints, Ints]:
    if a.source_index.equals(b.source_index):
        both = a.used & b.used
        return np.flatnonzero(both[a.used]), np.flatnonzero(both[b.used])
    if a.index is None or b.index is None:
        if len(a.used) == len(b.used):
            raise ValueError(f"Only one of the two has row labels, so their rows cannot be matched. {_UNPAIRED}")
        return _NOBODY, _NOBODY
    if a.labels.is_unique and b.labels.is_unique:
        found = b.labels.get_indexer(a.labels)
        return np.flatnonzero(found >= 0), found[found >= 0]
    if a.labels.isin(b.labels).any():
        raise ValueError(
            f"The two have different indexes with repeated labels, so their rows cannot be matched. {_UNPAIRED}"
        )
    return _NOBODY, _NOBODY


def _from_one_table(first: Sample, second: Sample) -> bool:
    a, b = first.table, second.table
    return a.index.is_(b.index) or (a.source is not None and a.source is b.source)


def _follows_a_pattern(is_case: Mask) -> bool:
    """Whether the outcomes are sorted, or alternate in even blocks as those of matched sets do."""
    starts = np.flatnonzero(np.r_[True, is_case[1:] != is_case[:-1]])
    # The last run may be cut short, so it is left out.
    lengths = np.diff(starts)
    return all(len(np.unique(of_one_class)) <= 1 for of_one_class in (lengths[::2], lengths[1::2]))
