"""A user's table, converted once and never changed."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..stats.arrays import Floats, Mask
from ..text import count, listing, suggestion
from .cells import blank_rows
from .column import Column, read_column
from .convert import as_frame, in_plain_storage, own_copy
from .marker import Marker, read_marker
from .names import check_header, is_identifier_name
from .outcome import Outcome, read_outcome
from .preparation import Preparation
from .preparing import prepare
from .problems import CURES, ColumnError, Problem, refuse
from .rows import Rows
from .spelling import is_tick, tidy

# Asking pandas for a column costs as much as copying a short one, so many short ones are read together.
_MANY_COLUMNS, _SHORT_COLUMN = 100, 10_000


class Table:
    """Columns are read when first asked for, and then kept.

    `index` is the user's own index. `source` is what the user passed, unless that was a pandas table.
    """

    def __init__(self, data: Any) -> None:
        frame = as_frame(data)
        is_pandas = isinstance(data, pd.DataFrame)
        self._hold(frame, data.index if is_pandas else frame.index, None if is_pandas else data)
        check_header(frame)

    def _hold(self, frame: pd.DataFrame, index: pd.Index, source: object) -> None:
        self._frame = frame
        self._name_columns(frame.columns.tolist(), index, source)

    def _name_columns(self, names: Iterable[Hashable], index: pd.Index, source: object) -> None:
        self.index: pd.Index = index
        self.source: object = source
        # Tuples, since thousands of lists would keep the garbage collector busy.
        self._positions: dict[Hashable, tuple[int, ...]] = {}
        for position, name in enumerate(names):
            self._positions[name] = (*self._positions.get(name, ()), position)
        self.names: list[Hashable] = list(self._positions)
        # The columns of a table that was made from loose ones.
        self._loose: dict[Hashable, pd.Series] = {}
        # By name, whether it was read as an outcome, and whether as a category.
        self._columns: dict[tuple[Hashable, bool, bool], Column] = {}
        # Known beforehand only in a part of a table, which lacks the columns that would tell.
        self._empty_rows: Mask | None = None
        self._markers: dict[Hashable, Marker] = {}
        # Plain arrays have an index only for convenience, and it says nothing of who is who.
        self.has_labels = True

    @classmethod
    def _derived(cls, frame: pd.DataFrame, index: pd.Index, source: object) -> "Table":
        table = cls.__new__(cls)
        table._hold(frame, index, source)
        return table

    @classmethod
    def of_columns(cls, columns: Mapping[Hashable, pd.Series], index: pd.Index | None, source: object) -> "Table":
        """From columns that are already in one order."""
        table, length = cls.__new__(cls), len(next(iter(columns.values())))
        table._name_columns(columns, pd.RangeIndex(length) if index is None else index, source)
        table._loose = {name: own_copy(series) for name, series in columns.items()}
        table.has_labels = index is not None
        return table

    @cached_property
    def _frame(self) -> pd.DataFrame:
        """Loose columns are put together only if need be, since that takes longer than a small ROC curve."""
        return pd.DataFrame({name: series.reset_index(drop=True) for name, series in self._loose.items()}, copy=False)

    def with_column(self, name: Hashable, values: np.ndarray) -> "Table":
        frame = self._frame.copy(deep=False)
        frame[name] = values
        table = self._derived(frame, self.index, self.source)
        table.has_labels = self.has_labels
        return table

    @classmethod
    def of(cls, data: Any) -> "Table":
        return data if isinstance(data, cls) else cls(data)

    def __len__(self) -> int:
        return len(self.index)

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

    @property
    def frame(self) -> pd.DataFrame:
        """The table in pandas. Editing it changes nothing here."""
        return as_frame(self._frame)

    def series(self, name: Hashable) -> pd.Series:
        name = self.resolve(name)
        if self._loose:
            return in_plain_storage(self._loose[name])
        positions = self._positions[name]
        if len(positions) > 1:
            refuse(name, Problem.NAME_USED_TWICE, f"is the name of {len(positions)} columns.")
        # By name is the quicker way, but only text is sure to be taken for one column's name.
        series = self._frame[name] if isinstance(name, str) else self._frame.iloc[:, positions[0]]
        return in_plain_storage(series)

    @cached_property
    def _plain_positions(self) -> dict[Hashable, int]:
        """Of the columns that need no reading: NumPy's doubles and integers, under a name that is used once."""
        dtypes = self._frame.dtypes.tolist()
        plain = {dtype for dtype in set(dtypes) if dtype in (np.float64, np.int64, np.int32)}
        return {name: at[0] for name, at in self._positions.items() if len(at) == 1 and dtypes[at[0]] in plain}

    def plain_numbers(self, names: Sequence[Hashable]) -> tuple[list[Hashable], Floats]:
        """Those of the columns that are stored as plain numbers, and a row of values for each.

        For thousands of columns, this is many times quicker than reading each.
        """
        positions = self._plain_positions
        plain = [name for name in names if name in positions]
        block = self._frame.iloc[:, [positions[name] for name in plain]]
        return plain, np.ascontiguousarray(block.to_numpy(dtype=float).T)

    def read_together(self, names: Sequence[Hashable]) -> None:
        """Prepares `column` for a wide model's predictors."""
        unread = [name for name in names if (name, False, False) not in self._columns]
        if len(unread) > _MANY_COLUMNS and len(self) < _SHORT_COLUMN:
            for name, values in zip(*self.plain_numbers(unread), strict=True):
                self._columns[name, False, False] = Column(name, values)

    def column(self, name: Hashable, *, as_outcome: bool = False, categorical: bool = False) -> Column:
        name = self.resolve(name)
        key = name, as_outcome, categorical
        if key not in self._columns:
            plain = self._columns.get((name, as_outcome, False))
            if plain is not None and plain.levels is not None:
                return plain
            self._columns[key] = read_column(self.series(name), name, as_outcome=as_outcome, categorical=categorical)
        return self._columns[key]

    def predictor(self, name: Hashable, *, categorical: bool = False) -> Column:
        """A column that a model can use. A `categorical` one is read as levels, whatever its cells look like."""
        column = self.column(name, categorical=categorical).require_finite()
        n_missing = column.n_missing
        if n_missing == len(self):
            refuse(name, Problem.EMPTY, "is empty, which leaves no complete rows.")
        if n_missing and self.is_checkbox(column):
            raise ColumnError(
                f"Column {name!r} has one value and {count(n_missing, 'blank')}. {CURES[Problem.CHECKBOX]} "
                f"Use rw.prepare(data, blanks={{{name!r}: 0}}).",
                Problem.CHECKBOX,
            )
        return column

    def marker(self, name: Hashable) -> Marker:
        name = self.resolve(name)
        if name not in self._markers:
            self._markers[name] = read_marker(self.series(name), name)
        return self._markers[name]

    def gaps(self, name: Hashable) -> Mask | None:
        """The rows that lack a value, in a column that can be a predictor, a marker or a category."""
        try:
            return self.predictor(name).missing
        except ColumnError as error:
            if error.problem not in (Problem.MIXED, Problem.INFINITE, Problem.CHECKBOX):
                raise
            columns = self._frame.iloc[:, list(self._positions[self.resolve(name)])]
            blank = blank_rows(columns, np.ones(len(self), dtype=bool))
            return blank if blank.any() else None

    def outcome(self, name: Hashable, positive: Hashable | None = None, *, else_rarer: bool = False) -> Outcome:
        return read_outcome(self.column(name, as_outcome=True), positive, else_rarer=else_rarer)

    def is_checkbox(self, column: Column) -> bool:
        """Whether the column holds only ticks, and blanks in rows that are not wholly empty."""
        values = column.few_values(1)
        if not values or not is_tick(values[0]):
            return False
        return column.n_missing > self.count_empty_rows(column.missing)

    def is_identifier(self, name: Hashable) -> bool:
        """Whether the column holds all-distinct integers, and is named like a row number."""
        if not is_identifier_name(self.resolve(name)):
            return False
        try:
            column = self.column(name)
        except ColumnError:
            return False
        values = column.present
        if column.levels is not None or len(values) < 3:
            return False
        return bool((values == np.floor(values)).all()) and pd.Index(values).is_unique

    def only(self, names: Iterable[Hashable]) -> "Table":
        """A table of just these columns, which keeps nothing of the others alive."""
        kept = dict.fromkeys(map(self.resolve, names))
        positions = [position for name in kept for position in self._positions[name]]
        # Without a deep copy, a column is a view of a block that holds its neighbours too.
        frame = self._frame.iloc[:, positions].copy(deep=True)
        frame.attrs = {}
        frame.columns = pd.Index(frame.columns.tolist(), dtype=object, tupleize_cols=False)
        part = self._derived(frame, self.index, None)
        part.has_labels = self.has_labels
        part._empty_rows = self.empty_rows(part.empty_rows(np.ones(len(self), dtype=bool)))
        return part

    def prepared(self, preparation: Preparation, *, skip_absent: bool = False) -> "Table":
        """The table with the preparation applied. With `skip_absent`, it may lack what the options name."""
        if not preparation.columns:
            return self
        changed, kept = prepare(self, preparation, skip_absent=skip_absent)
        frame = self._frame.copy(deep=False)
        for name, series in changed.items():
            frame.isetitem(self._positions[name][0], series.array)
        if not kept.all():
            frame = frame.iloc[kept]
            return self._derived(frame, frame.index, self.source)
        table = self._derived(frame, self.index, self.source)
        table._columns = {key: column for key, column in self._columns.copy().items() if key[0] not in changed}
        return table

    def complete(self, missing: Iterable[Mask | None]) -> Rows:
        return Rows.complete(self.index if self.has_labels else None, len(self), missing)

    def count_empty_rows(self, candidates: Mask | None) -> int:
        """How many of the candidate rows are blank in every column."""
        return 0 if candidates is None else int(np.count_nonzero(self.empty_rows(candidates)))

    def empty_rows(self, candidates: Mask) -> Mask:
        """Those of the candidate rows that are blank in every column."""
        if self._empty_rows is not None:
            return candidates & self._empty_rows
        return blank_rows(self._frame, candidates)
