"""Turns other libraries' tables and columns into pandas, once, at the door."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .bands import in_order
from .problems import MAX_LEVELS

# From pandas 3 a shallow copy is already safe from the user's later edits.
_COPY_DEEPLY = int(pd.__version__.split(".")[0]) < 3


def own_copy(data: Any) -> Any:
    """Of a pandas table or column, safe from later edits to the original."""
    return data.copy(deep=_COPY_DEEPLY)


def as_frame(data: Any) -> pd.DataFrame:
    """A table of our own, which later edits to `data` do not reach."""
    if isinstance(data, pd.DataFrame):
        return own_copy(data)
    if hasattr(data, "to_pandas") and hasattr(data, "columns"):
        frame = _to_pandas(data)
        for position, dtype in enumerate(frame.dtypes):
            if isinstance(dtype, pd.CategoricalDtype):
                frame.isetitem(position, _with_sorted_levels(frame.iloc[:, position]))
        return frame
    if isinstance(data, Mapping):
        return pd.DataFrame(data if any(map(np.ndim, data.values())) else [data])
    raise ValueError(
        f"The data must be a pandas, polars or pyarrow table, not {type(data).__name__}. "
        "Read a file first, for example with pd.read_csv."
    )


def as_series(values: Any, role: str) -> pd.Series:
    if isinstance(values, pd.Series):
        return values
    if hasattr(values, "to_pandas"):
        values = _to_pandas(values)
    if np.ndim(values) != 1:
        raise ValueError(
            f"The {role} must be one column of values, such as data['name'], "
            f"not {type(values).__name__} of shape {np.shape(values)}."
        )
    return _with_sorted_levels(values) if isinstance(values, pd.Series) else pd.Series(values, copy=True)


def in_plain_storage(series: pd.Series) -> pd.Series:
    """A sparse column made dense, and an ordered Arrow dictionary made a category."""
    dtype = series.dtype
    if isinstance(dtype, pd.SparseDtype):
        return series.sparse.to_dense()
    if isinstance(dtype, pd.ArrowDtype) and getattr(dtype.pyarrow_dtype, "ordered", False):
        import pyarrow

        return pyarrow.array(series).to_pandas().set_axis(series.index)
    return series


def _with_sorted_levels(series: pd.Series) -> pd.Series:
    """Arrow lists an unordered category's levels as it met them, which is no order."""
    if not isinstance(series.dtype, pd.CategoricalDtype) or series.cat.ordered:
        return series
    series = series.cat.remove_unused_categories()
    levels = series.cat.categories.tolist()
    # With far too many levels for a category, the order is never used.
    return series if len(levels) > 5 * MAX_LEVELS else series.cat.reorder_categories(in_order(levels))


def _to_pandas(data: Any) -> Any:
    try:
        return data.to_pandas()
    except ImportError:
        # polars needs pyarrow for its own conversion, which is the faster one.
        import narwhals

    wrapped = narwhals.from_native(data, eager_only=True, allow_series=True)
    if isinstance(wrapped, narwhals.Series):
        return _from_narwhals(wrapped)
    return pd.DataFrame({column.name: _from_narwhals(column) for column in wrapped.iter_columns()})


def _from_narwhals(column: Any) -> pd.Series:
    import narwhals

    name, dtype = column.name or None, column.dtype
    if isinstance(dtype, narwhals.Enum):
        return pd.Series(pd.Categorical(column.to_numpy(), list(dtype.categories), ordered=True), name=name)
    if isinstance(dtype, narwhals.Categorical):
        return pd.Series(column.to_numpy(), name=name, dtype="category")
    if dtype.is_nested():
        return pd.Series(column.to_list(), name=name, dtype=object)
    return pd.Series(column.to_numpy(), name=name)
