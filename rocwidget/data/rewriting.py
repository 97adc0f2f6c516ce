"""Reads some cells of a column as missing or as numbers."""

from collections.abc import Hashable, Iterable, Mapping

import numpy as np
import pandas as pd

from ..stats.arrays import Mask
from . import spelling
from .cells import Cells, translate
from .column import read_numbers
from .labelled import labelled_score
from .levels import level_key


def matching_cells(cells: Cells, wanted: Iterable[Hashable], *, fold_words: bool = False) -> list[Hashable]:
    """The cells that the reader takes for one of the `wanted` values.

    With `fold_words` case is ignored, as in an outcome, except in a letter or two, which may be a genotype.
    """
    wanted = list(wanted)
    paired = spelling.paired_words([*cells.words, *(cell for cell in wanted if spelling.as_number(cell) is None)])

    def key(cell: Hashable) -> Hashable:
        if isinstance(cell, str) and spelling.folded(cell) in ("true", "false"):
            return float(spelling.folded(cell) == "true")
        return level_key(cell, paired, fold_all=fold_words and len(str(cell)) > 2)

    keys = {key(cell) for cell in wanted}
    # A label of a partly labelled score also answers to the number that it stands for.
    score = (labelled_score(cells.listed) if cells.is_ordered else None) or {}
    return [cell for cell in cells.listed if key(cell) in keys or score.get(cell) in keys]


def matching_rows(series: pd.Series, name: Hashable, wanted: Iterable[Hashable], *, fold_words: bool = False) -> Mask:
    numbers = read_numbers(series)
    if numbers is not None:
        return np.isin(numbers, [number for number in map(spelling.as_number, wanted) if number is not None])
    cells = Cells.of(series, name)
    return cells.to_codes(dict.fromkeys(matching_cells(cells, wanted, fold_words=fold_words), 0)) == 0


def blank_cells(series: pd.Series, name: Hashable) -> Mask:
    numbers = read_numbers(series)
    if numbers is not None:
        return np.isnan(numbers)
    cells = Cells.of(series, name)
    return cells.to_codes(dict.fromkeys(cells.totals, 0)) < 0


def replace_cells(series: pd.Series, name: Hashable, replacements: Mapping[Hashable, float | None]) -> pd.Series:
    """The column with each of these cells replaced by its number, or made missing if it has None."""
    numbers = read_numbers(series)
    if numbers is not None:
        replaced = numbers.copy()
        for cell, number in replacements.items():
            if (old := spelling.as_number(cell)) is not None:
                replaced[numbers == old] = np.nan if number is None else number
        return pd.Series(replaced)
    cells = Cells.of(series, name)
    new_cell: dict[Hashable, Hashable] = {cell: cell for cell in cells.listed}
    if cells.is_ordered and (score := labelled_score(cells.listed)):
        # With a number taken out, the labels' own numbers might no longer be known.
        new_cell = dict(score)
    for wanted, number in replacements.items():
        new_cell |= dict.fromkeys(matching_cells(cells, [wanted]), number)
    return _rebuilt(cells, new_cell)


def fill_blanks(series: pd.Series, name: Hashable, rows: Mask, number: float) -> pd.Series:
    """The column with `number` in these rows. Where all its other cells are ticks, they become 1."""
    numbers = read_numbers(series)
    if numbers is None:
        cells = Cells.of(series, name)
        if all(map(spelling.is_tick, cells.totals)):
            numbers = cells.to_floats(dict.fromkeys(cells.totals, 1.0))
        elif not cells.words:
            numbers = cells.to_floats(cells.numbers)
        elif cells.is_ordered and (score := labelled_score(cells.listed)):
            numbers = cells.to_floats(score)
        else:
            return series.astype(object).mask(rows, number)
    return pd.Series(np.where(rows, number, numbers))


def _rebuilt(cells: Cells, new_cell: dict[Hashable, Hashable]) -> pd.Series:
    """Numbers if only numbers are left; else text, or a category if it was one."""
    kept = {cell: new for cell, new in new_cell.items() if new is not None}
    numbers = {cell: number for cell, new in kept.items() if (number := spelling.as_number(new)) is not None}
    has_only_numbers = all(cell in numbers for cell in cells.totals if cell in kept)
    is_boolean = any(isinstance(new, bool) for new in kept.values())
    # A category of numeric codes was made on purpose, and stays one.
    is_coded_category = cells.is_category and not cells.words
    if has_only_numbers and not is_boolean and not is_coded_category:
        return pd.Series(cells.to_floats(numbers))
    levels = list(dict.fromkeys(kept.values()))
    code_of = {level: code for code, level in enumerate(levels)}
    codes = translate(cells.codes, [code_of.get(kept.get(cell), -1) for cell in cells.tidied])
    if cells.is_category:
        return pd.Series(pd.Categorical.from_codes(codes, pd.Index(levels, dtype=object), ordered=cells.is_ordered))
    return pd.Series(np.array([*levels, None], dtype=object)[codes], dtype=object)
