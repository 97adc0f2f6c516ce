"""Measurements with some text among the numbers, which must never pass for a category."""

import math
from collections.abc import Hashable
from typing import NoReturn

from ..text import count, listing
from . import bands, spelling
from .cells import SAMPLE, Cells
from .problems import ColumnError, Problem

# A column with no more levels than this may well be a category.
FEW_LEVELS = 10


def is_measurement_with_text(cells: Cells) -> bool:
    has_few_levels = len(cells.totals) <= FEW_LEVELS
    if not cells.words or (cells.is_category and has_few_levels):
        return False
    plain = [cell for cell, number in cells.numbers.items() if math.isfinite(number)]
    sample = [str(cell) for cell in cells.words[:SAMPLE]]
    if len(plain) > 1 and all(map(spelling.is_missing_code, sample)):
        return True
    if len(plain) <= FEW_LEVELS and _has_range(sample) and bands.are_bands(cells.totals):
        return False
    grouped = [cell for cell in sample if spelling.GROUPED_NUMBER.fullmatch(cell)]
    dressed = [cell for cell in sample if _is_dressed_number(cell)]
    has_percentages = any(cell.endswith("%") and cell[0].isdigit() for cell in dressed)
    n_numeric: float = len(plain)
    # A few levels such as "<50" and "50+" are bands; commas, percentages or many levels are not.
    if grouped or has_percentages or not has_few_levels:
        n_numeric += len({*dressed, *grouped}) * len(cells.words) / len(sample)
    numeric_rows = sum(cells.totals[cell] for cell in plain)
    return 2 * n_numeric > len(cells.totals) or 2 * numeric_rows > sum(cells.totals.values())


def refuse_mixed(cells: Cells) -> NoReturn:
    """Name the cells that hold text, and give a cure for each kind of them."""
    sample = cells.words[:SAMPLE]
    limits = [cell for cell in sample if bands.read_limit(cell)]
    grouped = [cell for cell in sample if spelling.GROUPED_NUMBER.fullmatch(str(cell))]
    others = [cell for cell in sample if cell not in limits and cell not in grouped]
    cures, hints = [], []
    if limits:
        example = f"numbers={{{cells.name!r}: {{{limits[0]!r}: {number_for_limit(limits[0])!r}}}}}"
        advice = "Give each cell beyond a limit a number, such as the limit or half of it"
        cures.append(f"{advice}: rw.prepare(data, {example}).")
        hints.append(f"{advice}.")
    if grouped:
        cures.append(
            "Read the file with decimal=',' if the comma is the decimal mark, or with thousands= if it groups digits."
        )
        hints.append("Give each such cell its number, or read the file with decimal= or thousands=.")
    if others and all(map(spelling.is_missing_code, others)):
        cures.append(f"To read a code as missing, use rw.prepare(data, missing={{{cells.name!r}: {others[:6]!r}}}).")
        hints.append("Read the codes that stand for no value as missing.")
    elif others:
        if cells.is_ordered:
            cures.append("If they are labels from Stata, read the file with convert_categoricals=False.")
        cures.append(
            f"Correct cells such as {others[0]!r}, or say what they mean with rw.prepare's numbers= or missing=."
        )
        hints.append("Say what the cells that hold text stand for.")
    if len(cells.totals) <= 2 * FEW_LEVELS and not grouped:
        cures.append(f"For a category, pass categorical=[{cells.name!r}].")
        hints.append("Or use the column as a category.")
    n_rows = count(sum(cells.totals[cell] for cell in cells.words), "cell")
    found = f"Column {cells.name!r} looks numeric, but has text in {n_rows}: {listing(map(repr, cells.words))}."
    raise ColumnError(" ".join([found, *cures]), Problem.MIXED, " ".join(hints))


def number_for_limit(cell: Hashable) -> float | None:
    """The usual stand-in for a cell beyond a limit: half of a lower limit, or an upper limit itself."""
    limit = bands.read_limit(cell)
    if limit is None:
        return None
    if math.isinf(limit.high):
        return limit.low
    return limit.high / 2 if limit.high > 0 else limit.high


def _has_range(words: list[str]) -> bool:
    return any(band is not None and band.is_range for band in map(bands.read_band, words))


def _is_dressed_number(cell: str) -> bool:
    return bool(spelling.NUMBER_WITH_TEXT.fullmatch(cell)) and not spelling.NUMBERED_ANSWER.fullmatch(cell)
