"""Cells that name a range of numbers: bands such as "40-59", and limits such as "<0.1"."""

import math
import re
from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from itertools import pairwise

from . import spelling

_NUMBER = r"-?(?:\d+(?:[.,]\d+)*|\.\d+)(?:e-?\d+)?"
_UNIT = r"\s*(?P<unit>(?:%|[^\W\d])[^\d+]*?\d?)?\s*"
_LOW, _HIGH = rf"\s*(?P<low>{_NUMBER})", rf"\s*(?P<high>{_NUMBER})"

# Each form, and whether it includes the ends that it names.
_FORMS = [
    (re.compile(rf"(?:<=|=<|≤|up to|at most){_HIGH}{_UNIT}"), True),
    (re.compile(rf"(?:>=|=>|≥|at least){_LOW}{_UNIT}"), True),
    (re.compile(rf"(?:<|under|below|less than|fewer than|younger than){_HIGH}{_UNIT}"), False),
    (re.compile(rf"(?:>|over|above|more than|greater than|older than){_LOW}{_UNIT}"), False),
    (re.compile(rf"{_HIGH}{_UNIT}(?:and|or|&) (?:under|below|less|fewer|younger|lower)"), True),
    (re.compile(rf"{_LOW}{_UNIT}(?:\+|plus|(?:and|or|&) (?:over|above|more|older|higher|greater|up))"), True),
    (re.compile(rf"{_LOW}\s*\+{_UNIT}"), True),
    (re.compile(rf"[>≥]?{_LOW}\s*%?\s*(?:-|–|—|~|to)\s*[<≤]?{_HIGH}{_UNIT}"), True),
    (re.compile(rf"[(\[](?P<low>-inf|-?[\d.e+]+)[,;]\s*(?P<high>inf|-?[\d.e+]+)[)\]]{_UNIT}"), True),
]
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.4375, "year": 365.25, "yr": 365.25}


@dataclass(frozen=True)
class Band:
    """A plain number is a band whose ends meet. A limit has one infinite end."""

    low: float
    high: float
    includes_ends: bool = True
    unit: str = ""

    @property
    def is_limit(self) -> bool:
        return math.isinf(self.low) != math.isinf(self.high)

    @property
    def is_range(self) -> bool:
        return -math.inf < self.low < self.high < math.inf


def typed_number(text: str) -> float | None:
    """A number whose commas either group thousands (10,000) or mark the decimals (0,5)."""
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        return spelling.as_number(text.replace(",", ""))
    return spelling.as_number(text.replace(",", "."))


def read_band(cell: Hashable) -> Band | None:
    number = spelling.as_number(cell)
    if number is not None:
        return Band(number, number) if math.isfinite(number) else None
    text = re.sub("[$€£]", "", spelling.folded(cell)).replace("−", "-").removeprefix("age ")
    for form, includes_ends in _FORMS:
        if match := form.fullmatch(text):
            parts = match.groupdict()
            low, high = typed_number(parts.get("low", "-inf")), typed_number(parts.get("high", "inf"))
            if low is None or high is None or low > high:
                return None
            return Band(low, high, includes_ends, (parts["unit"] or "").strip().removesuffix("s"))
    return None


def read_limit(cell: Hashable) -> Band | None:
    band = read_band(cell)
    return band if band is not None and band.is_limit else None


def in_order(levels: Collection[Hashable]) -> list[Hashable]:
    """Bands by their size; then the other levels, sorted."""
    bands = _comparable_bands(levels)
    by_name = sorted(levels, key=spelling.sort_key)
    if all(band.low == band.high for band in bands.values()):
        return by_name
    by_size = sorted((level for level in by_name if level in bands), key=lambda level: _size(bands[level]))
    return by_size + [level for level in by_name if level not in bands]


def are_bands(levels: Collection[Hashable]) -> bool:
    """Whether the levels cut one scale into parts that do not overlap."""
    bands = sorted(_comparable_bands(levels).values(), key=_size)
    if len(bands) < len(levels) or all(band.low == band.high for band in bands):
        return False
    return all(lower.high <= upper.low for lower, upper in pairwise(bands))


def _size(band: Band) -> tuple[float, float, bool]:
    return band.low, band.high, band.includes_ends


def _comparable_bands(levels: Collection[Hashable]) -> dict[Hashable, Band]:
    """The levels that are bands, in one unit. None of them, if their units cannot be compared."""
    bands = {level: band for level in levels if (band := read_band(level)) is not None}
    units = {band.unit for band in bands.values()} - {""}
    if len(units) > 1:
        if not units.issubset(_DAYS):
            return {}
        for level, band in bands.items():
            days = _DAYS.get(band.unit, 1)
            bands[level] = replace(band, low=band.low * days, high=band.high * days)
    for level in levels:
        if bands and spelling.folded(level) in ("none", "never"):
            bands[level] = Band(-math.inf, -math.inf)
    return bands
