"""The choices that a drawing of an analysis leaves open."""

from collections.abc import Hashable
from dataclasses import dataclass

from ..analysis.analysis import Analysis, Curve
from .palette import Style, series_style
from .panel import PRINT


@dataclass(frozen=True)
class Look:
    """`variable` is a predictor to draw in place of the score. `new_table` picks one table of new data to draw."""

    resolution: int = PRINT
    variable: Hashable | None = None
    kind: str = "density"
    log: bool | None = None
    new_table: str | None = None


def style_of(curve: Curve) -> Style:
    style = series_style(curve.color)
    return style.on_new_data if curve.scores.origin == "applied" else style


def in_drawing_order(analysis: Analysis) -> list[Curve]:
    """The current curve comes last, and so lies on top."""
    return sorted(analysis.visible, key=lambda curve: curve is analysis.current)


def new_table_name(analysis: Analysis, look: Look) -> str | None:
    names = [new.name for new in analysis.new_data]
    return look.new_table if look.new_table in names else next(iter(names), None)


def on_new_data(analysis: Analysis, look: Look) -> list[Curve]:
    name = new_table_name(analysis, look)
    return [
        curve.on_new_data[name]
        for curve in in_drawing_order(analysis)
        if name and name in curve.on_new_data and not curve.is_empty
    ]
