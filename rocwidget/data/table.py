"""A user's table, converted once and never changed."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..stats.arrays import Mask
from ..stats.scores import Rows
from ..text import listing, suggestion
from .column import Column, read_column, refuse
from .outcome import Outcome, read_outcome
from .spelling import sort_key, tidy

# From pandas 3 a shallow copy is already safe from the user's later edits.
_COPY_DEEPLY = int(pd.__version__.split(".")[0]) < 3


def _from_arrow(series: pd.Series) -> pd.Series:
    """Arrow lists an unordered category's levels as it met them, which is no order."""
    if isinstance(series.dtype, pd.CategoricalDtype) and not series.cat.ordered:
        return series.cat.reorder_categories(sorted(series.cat.categories, key=sort_key))
    return series


def as_series(values: Any, role: str) -> pd.Series:
    if isinstance(values, pd.Series):
        return values
    if hasattr(values, "to_pandas"):
        values = values.to_pandas()
    if np.ndim(values) != 1:
        raise ValueError(
            f"The {role} must be one column of values, such as data['name'], "
            f"not {type(values).__name__} of shape {np.shape(values)}."
        )
    return _from_arrow(values) if isinstance(values, pd.Series) else pd.Series(values, copy=False)


class Table:
    """Columns are read when first asked for, and then kept."""

    def __init__(self, data: Any) -> None:
        if isinstance(data, pd.DataFrame):
            self._frame = data.copy(deep=_COPY_DEEPLY)
        elif hasattr(data, "to_pandas") and hasattr(data, "columns"):
            frame = data.to_pandas()
            self._frame = pd.concat([_from_arrow(series) for _, series in frame.items()], axis=1)
        elif isinstance(data, Mapping):
            self._frame = pd.DataFrame(data if any(map(np.ndim, data.values())) else [data])
        else:
            raise ValueError(
                f"The data must be a pandas, polars or pyarrow table, not {type(data).__name__}. "
                "Read a file first, for example with pd.read_csv."
            )
        self.index: pd.Index = self._frame.index
        self._positions: dict[Hashable, list[int]] = defaultdict(list)
        for position, name in enumerate(self._frame.columns.tolist()):
            self._positions[name].append(position)
        self.names = list(self._positions)
        self._columns: dict[tuple[Hashable, bool], Column] = {}
        self._check_header()

    @classmethod
    def of(cls, data: Any) -> "Table":
        return data if isinstance(data, cls) else cls(data)

    def __len__(self) -> int:
        return len(self.index)

    def _check_header(self) -> None:
        if len(self.names) == 1 and (separator := re.search(r"[;\t|]", str(self.names[0]))):
            raise ValueError(
                f"The table has one column, {str(self.names[0])[:60]!r}. Read the file with sep={separator[0]!r}."
            )
        unnamed = [name for name in self.names if re.fullmatch(r"Unnamed: [1-9]\d*", str(name))]
        filled = [name for name in unnamed if self.series(name).notna().any()]
        if filled and 2 * len(filled) >= len(self.names) - len(unnamed) + len(filled):
            raise ValueError(
                f"The table's columns have no names ({listing(map(repr, filled), most=3)}), as if a title stood above "
                "them. Read the file with header= set to the row that holds the names."
            )

    def resolve(self, name: Hashable) -> Hashable:
        """The table's own label for a column, which may be padded, or a number where `name` is text."""
        if not isinstance(name, Hashable):
            raise ValueError(f"Expected a column's name, not a {type(name).__name__}.")
        if name in self._positions:
            return name
        matches = [known for known in self.names if tidy(str(known)) == tidy(str(name))]
        if len(matches) == 1:
            return matches[0]
        hint = suggestion(name, self.names) or f" It has {listing(map(repr, self.names))}."
        if len(self.names) == 1 or any(str(name) == str(tidy(cell)) for cell in self._frame.head(10).to_numpy().flat):
            hint += " If the names are not in the file's first row, read it with header=."
        raise ValueError(f"The table has no column {name!r}.{hint}")

    def series(self, name: Hashable) -> pd.Series:
        positions = self._positions[self.resolve(name)]
        if len(positions) > 1:
            refuse(name, "name used twice", f"is the name of {len(positions)} columns. Rename all but one.")
        return self._frame.iloc[:, positions[0]]

    def column(self, name: Hashable, *, as_outcome: bool = False) -> Column:
        key = self.resolve(name), as_outcome
        if key not in self._columns:
            self._columns[key] = read_column(self.series(name), key[0], as_outcome=as_outcome)
        return self._columns[key]

    def predictor(self, name: Hashable) -> Column:
        column = self.column(name).require_finite()
        if column.n_missing == len(self):
            refuse(name, "empty", "is empty, which leaves no complete rows.")
        return column

    def outcome(self, name: Hashable, positive: Hashable | None = None, *, else_rarer: bool = False) -> Outcome:
        return read_outcome(self.column(name, as_outcome=True), positive, else_rarer=else_rarer)

    def complete(self, missing: Iterable[Mask | None]) -> Rows:
        return Rows.complete(self.index, len(self), missing)

    def count_empty_rows(self, candidates: Mask | None) -> int:
        """How many of the candidate rows are blank in every column."""
        rows = np.flatnonzero([] if candidates is None else candidates)
        for position in range(self._frame.shape[1]):
            if not len(rows):
                break
            cells = self._frame.iloc[rows, position]
            blank = cells.isna().to_numpy()
            if cells.dtype.kind not in "iufb":
                blank = blank | np.array([isinstance(cell, str) and tidy(cell) is None for cell in cells])
            rows = rows[blank]
        return len(rows)
