"""What a panel shows, apart from how it is drawn."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np
import pandas as pd

from ..stats.arrays import Floats
from ..stats.intervals import Interval
from .palette import GUIDE, Style

Position = TypeVar("Position", float, Floats)

# Points kept per unit of a curve's length: enough for half a pixel on screen, and for print.
SCREEN, PRINT = 800, 3000


@dataclass(frozen=True)
class Axis:
    """A `hidden` axis keeps its label, but has no spine and no ticks."""

    label: str
    limits: Interval
    named_ticks: Mapping[float, str] | None = None
    hidden: bool = False

    @classmethod
    def unit(cls, label: str) -> "Axis":
        return cls.around(label, 0, 1)

    @classmethod
    def around(cls, label: str, low: float, high: float) -> "Axis":
        margin = 0.02 * (high - low) or 0.1 * abs(low) or 0.5
        return cls(label, (float(low - margin), float(high + margin)))

    def rounded(self) -> "Axis":
        """Widened to limits of two digits, which then seldom change from one model to the next."""
        low, high = self.limits
        step = 10.0 ** (math.floor(math.log10(high - low)) - 1)
        return Axis(self.label, (math.floor(low / step) * step, math.ceil(high / step) * step), hidden=self.hidden)

    def fraction(self, value: Position) -> Position:
        return (value - self.limits[0]) / (self.limits[1] - self.limits[0])

    @property
    def ticks(self) -> Mapping[float, str]:
        """For the widget, which does not import matplotlib. On paper, matplotlib chooses the numbers."""
        if self.hidden:
            return {}
        if self.named_ticks is not None:
            return self.named_ticks
        low, high = self.limits
        magnitude = math.floor(math.log10((high - low) / 6))
        step = next(size * 10.0**magnitude for size in (1, 2, 5, 10) if (high - low) / (size * 10.0**magnitude) <= 6)
        values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
        decimals, largest = -math.floor(math.log10(step) + 1e-9), max(abs(low), abs(high))
        if largest < 1e6 and decimals <= 5:
            return {float(value): f"{value:z.{max(decimals, 0)}f}" for value in values}
        digits = math.floor(math.log10(largest)) + decimals + 1
        return {float(value): f"{value:z.{digits}g}" for value in values[:: 1 + digits // 3]}


@dataclass(frozen=True, eq=False)
class Line:
    """A path with NaN for gaps. With `values`, one for each segment, it takes the panel's colour scale.

    On paper, `label` is a short text on or beside the line.
    """

    x: Floats
    y: Floats
    style: Style
    width: float = 2
    values: Floats | None = None
    label: str = ""


@dataclass(frozen=True, eq=False)
class Dots:
    x: Floats
    y: Floats
    style: Style
    size: float = 6
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Area:
    """Filled polygons, with NaN between them."""

    x: Floats
    y: Floats
    style: Style
    opacity: float = 0.15

    @classmethod
    def band(cls, table: pd.DataFrame, x: str, style: Style) -> "Area":
        return cls.between(table[x].to_numpy(), table["ci_low"].to_numpy(), table["ci_high"].to_numpy(), style)

    @classmethod
    def between(cls, x: Floats, low: Floats, high: Floats, style: Style) -> "Area":
        return cls(np.r_[x, x[::-1]], np.r_[low, high[::-1]], style)


@dataclass(frozen=True)
class Label:
    """Text at a point in data coordinates, centred on `y` and kept inside the panel.

    Where two would collide the earlier one stays. The later is left out if it is a number, as on a crowded
    scale, and otherwise moves up or down.
    """

    x: float
    y: float
    text: str
    align: Literal["left", "center", "right"] = "center"


Mark = Line | Dots | Area | Label


@dataclass(frozen=True)
class Cursor:
    """A marker at the cutoff; without `y`, a vertical line."""

    x: float
    y: float | None = None
    style: Style = GUIDE


@dataclass(frozen=True)
class Key:
    """A legend's entry: a line, a marker, both, a swatch, or without a style a plain note."""

    text: str
    style: Style | None = None
    kind: str = "line"


@dataclass(frozen=True, eq=False)
class Panel:
    """A square plot or, with `rows`, one that is as tall as that many named rows need.

    `row_values` is a column of text at the right, with an entry for each of `y.named_ticks`, in their order.
    A `wide` panel takes a whole row of a figure's grid.
    """

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    keys: Sequence[Key] = ()
    cursors: Sequence[Cursor] = ()
    color: Axis | None = None
    rows: int = 0
    row_values: Sequence[str] = ()
    row_values_title: str = ""
    wide: bool = False

    @property
    def color_overflow(self) -> tuple[bool, bool]:
        """Whether any drawn value lies below, and above, the colour range."""
        low, high = self.color.limits if self.color else (-math.inf, math.inf)
        drawn = [mark.values for mark in self.marks if isinstance(mark, Line) and mark.values is not None]
        return any(values.min() < low for values in drawn), any(values.max() > high for values in drawn)


def segments(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> tuple[Floats, Floats]:
    """Separate straight segments as one path."""
    gap = np.full(len(x0), np.nan)
    return np.column_stack([x0, x1, gap]).ravel()[:-1], np.column_stack([y0, y1, gap]).ravel()[:-1]


def guide(x: Sequence[float], y: Sequence[float]) -> Line:
    return Line(np.array(x, dtype=float), np.array(y, dtype=float), GUIDE, width=1)
