"""The cells of a column that the user might want to read as missing, or as a number."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..stats.arrays import Floats
from . import spelling
from .bands import typed_number
from .cells import Cells
from .mixed import number_for_limit
from .placeholders import find_placeholders
from .problems import ColumnError, Problem
from .table import Table

_MOST_CELLS = 20


@dataclass(frozen=True)
class PeculiarCell:
    """`cell` is None for the blanks. `suggestion` is the number that it most likely stands for."""

    cell: Hashable | None
    count: int
    kind: Literal["missing code", "limit", "placeholder", "blank", "other"]
    suggestion: float | None = None


def peculiar_cells(table: Table, name: Hashable) -> list[PeculiarCell]:
    """At most 20, the commonest first. They quote the table, so show them only when the user asks."""
    found = _all_peculiar_cells(table, name)
    return sorted(found, key=lambda peculiar: (-peculiar.count, str(peculiar.cell)))[:_MOST_CELLS]


def _all_peculiar_cells(table: Table, name: Hashable) -> list[PeculiarCell]:
    try:
        column = table.column(name)
    except ColumnError as error:
        if error.problem is not Problem.MIXED:
            return []
        cells = Cells.of(table.series(name), name)
        texts = [_text_among_numbers(cell, cells.totals[cell]) for cell in cells.words]
        return texts + _odd_numbers(cells.to_floats(cells.numbers))
    if table.is_checkbox(column):
        return [PeculiarCell(None, column.n_missing - table.count_empty_rows(column.missing), "blank", 0.0)]
    if column.levels is None:
        return _odd_numbers(column.values)
    counts = np.bincount(column.present, minlength=len(column.levels)).tolist()
    levels = zip(column.levels, counts, strict=True)
    return [PeculiarCell(level, n_rows, "missing code") for level, n_rows in levels if spelling.is_missing_code(level)]


def _odd_numbers(values: Floats) -> list[PeculiarCell]:
    found = []
    finite = values[np.isfinite(values)]
    if len(finite):
        for code in find_placeholders(finite, float(finite.min()), float(finite.max())):
            found.append(PeculiarCell(spelling.tidy(code), int(np.count_nonzero(finite == code)), "placeholder"))
    for infinity in (-np.inf, np.inf):
        if n_rows := int(np.count_nonzero(values == infinity)):
            found.append(PeculiarCell(str(infinity), n_rows, "other"))
    return found


def _text_among_numbers(cell: Hashable, n_rows: int) -> PeculiarCell:
    if spelling.is_missing_code(cell):
        return PeculiarCell(cell, n_rows, "missing code")
    if (number := number_for_limit(cell)) is not None:
        return PeculiarCell(cell, n_rows, "limit", number)
    return PeculiarCell(cell, n_rows, "other", _likely_number(str(cell)))


def _likely_number(text: str) -> float | None:
    """The number in "127,5" or "12%". "1,234" has none, since its comma could mean either thing."""
    text = text.removesuffix("%").strip()
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        return None
    return typed_number(text)
