"""The HTML part of a panel: its title, keys, colour bar, texts and cursors. bqplot draws the rest."""

from ...plot.palette import GRADIENT
from ...plot.panel import Label, Panel
from ...text import MINUS
from ..protocol import ColorBar, Cursor, Frame, Key, Margin, PlotText
from .common import look

_LONGEST_NAME = 26
# In pixels: a character of a tick label, a named row, and a row with a labelled scale.
_CHARACTER, _ROW, _SCALE_ROW = 6.4, 22, 46


def short(name: str, most: int = _LONGEST_NAME) -> str:
    half = most // 2
    return name if len(name) <= most else f"{name[: half - 1]}…{name[-half:]}"


def frame(panel: Panel, is_main: bool, colors: list[str]) -> Frame:
    """The two main panels carry their titles. A tab's panel is named by its tab, and needs the room for its keys.

    A panel's `row_values` are left out, since the tab's table gives them.
    """
    longest = max((len(short(name)) for name in panel.y.ticks.values()), default=0)
    left = max(round(_CHARACTER * longest) + (26 if panel.y.label else 16), 46)
    keys = [Key(text=key.text, kind=key.kind, look=look(key.style)) for key in panel.keys if key.style]
    key_lines = sum(len(key["text"]) + 7 for key in keys) // (130 if panel.wide else 62) + 1
    margin = Margin(top=30 if is_main else 14 + 16 * key_lines, right=10, bottom=38, left=left)
    texts = [
        PlotText(
            x=round(panel.x.fraction(mark.x), 4), y=round(panel.y.fraction(mark.y), 4), text=mark.text, align=mark.align
        )
        for mark in panel.marks
        if isinstance(mark, Label)
    ]
    return Frame(
        description=f"{panel.title}: {panel.y.label or 'rows'} against {panel.x.label}",
        margin=margin,
        height=(max((_SCALE_ROW if texts else _ROW) * panel.rows, 110) if panel.rows else 250)
        + margin["top"]
        + margin["bottom"],
        keys=keys,
        texts=texts,
        color_bar=_color_bar(panel),
        colors=colors,
    )


def _color_bar(panel: Panel) -> ColorBar | None:
    if panel.color is None:
        return None
    (low, high), (is_below, is_above) = panel.color.limits, panel.color_overflow
    ends = [f"{'≤' if is_below else ''}{low:z.10g}", f"{'≥' if is_above else ''}{high:z.10g}"]
    return ColorBar(label=panel.color.label, ends=[end.replace("-", MINUS) for end in ends], stops=list(GRADIENT))


def cursors(panel: Panel) -> list[Cursor]:
    shown = []
    for cursor in panel.cursors:
        x = round(panel.x.fraction(cursor.x), 4)
        if not 0 <= x <= 1:
            continue
        shown.append(Cursor(x=x))
        if cursor.y is not None:
            shown[-1] |= {
                "y": round(panel.y.fraction(cursor.y), 4),
                "color": cursor.style.color,
                "shape": cursor.style.shape,
            }
        if cursor.style.hollow:
            shown[-1]["hollow"] = True
    return shown
