"""The HTML part of a panel: its title, keys, colour bar, texts and cursors. bqplot draws the rest."""

from ...plot.palette import GRADIENT
from ...plot.panel import Label, Panel
from ...text import MINUS
from ..protocol import ColorBar, Cursor, Frame, Key, Margin, PlotText
from .common import look

_LONGEST_NAME = 26
# In pixels: a character of a tick label, and a named row.
_CHARACTER, _ROW = 6.4, 22


def short(name: str) -> str:
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def frame(panel: Panel, is_main: bool, colors: list[str]) -> Frame:
    """The two main panels carry their titles. A tab's panel is named by its tab, and needs the room for its keys."""
    longest = max((len(short(name)) for name in panel.y.ticks.values()), default=0)
    left = max(round(_CHARACTER * longest) + (26 if panel.y.label else 16), 46)
    widest_value = max(map(len, [panel.row_values_title, *panel.row_values])) if panel.row_values else 0
    keys = [Key(text=key.text, kind=key.kind, look=look(key.style)) for key in panel.keys if key.style]
    key_lines = sum(len(key["text"]) + 7 for key in keys) // 70 + 1
    margin = Margin(
        top=30 if is_main else 14 + 16 * key_lines, right=round(6 * widest_value) + 10, bottom=38, left=left
    )
    texts = [
        PlotText(
            x=round(panel.x.fraction(mark.x), 4), y=round(panel.y.fraction(mark.y), 4), text=mark.text, align=mark.align
        )
        for mark in panel.marks
        if isinstance(mark, Label)
    ]
    rows = zip(panel.y.ticks, panel.row_values, strict=False)
    texts += [PlotText(x=1.02, y=round(panel.y.fraction(at), 4), text=value, align="left") for at, value in rows]
    return Frame(
        description=f"{panel.title}: {panel.y.label or 'rows'} against {panel.x.label}",
        margin=margin,
        height=(max(_ROW * panel.rows, 110) if panel.rows else 250) + margin["top"] + margin["bottom"],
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
