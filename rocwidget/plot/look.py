"""The choices that a drawing of an analysis leaves open."""

from collections.abc import Hashable
from dataclasses import dataclass

from ..analysis.analysis import Analysis, Curve
from ..analysis.overlay import data_phrase
from ..stats.intervals import Interval
from .palette import Style, series_style
from .panel import PRINT

# Up to so many curves, with names of up to so many letters, are labelled by name. Others are numbered.
_MOST_NAMED, _LONGEST_TAG = 4, 14


@dataclass(frozen=True)
class Look:
    """What to draw, where a panel has a choice.

    Attributes:
        variable: The predictor of the effect plot, and what the distribution shows in place of the score.
        new_table: Which table of new data to draw; by default the first.
        thresholds: The range of the decision curve.
    """

    resolution: int = PRINT
    variable: Hashable | None = None
    kind: str = "density"
    log: bool | None = None
    new_table: str | None = None
    thresholds: Interval | None = None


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


def name_of(analysis: Analysis, curve: Curve) -> str:
    """A curve on new data is named after its table too."""
    for parent in analysis.curves:
        for table, applied in parent.on_new_data.items():
            if applied is curve:
                return f"{parent.name}, on {data_phrase(table)}"
    return curve.name


def are_numbered(analysis: Analysis) -> bool:
    curves = analysis.visible
    return len(curves) > 1 and (len(curves) > _MOST_NAMED or any(len(curve.name) > _LONGEST_TAG for curve in curves))


def tag_of(analysis: Analysis, curve: Curve) -> str:
    """What is written on a curve's line: its name, its number in the legend, or nothing if it is alone."""
    curves = analysis.visible
    if len(curves) == 1 or curve not in curves:
        return ""
    return str(curves.index(curve) + 1) if are_numbered(analysis) else curve.name
