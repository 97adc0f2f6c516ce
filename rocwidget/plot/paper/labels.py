"""Text inside a panel: labels at given places, and the names of lines."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from ...stats.arrays import Floats
from ..panel import Label, Line, Panel
from .ink import Ink
from .lettering import is_number, set_literal, small_print, with_true_minus
from .marks import points_along

_LONGEST_ON_A_LINE = 3
# Text needs more contrast than a line.
_TEXT_SHADE = 0.8
# In points.
_PADDING, _ENOUGH_CLEARANCE = 1.5, 12
# The sides of a line to try, and then how far from it. A distant name is tied to its line by a leader.
_SIDES = ((1, -1), (-1, 1), (1, 1), (-1, -1))
_DISTANCES = (1, 10, 22, 36, 54, 80)


def add_labels(panel: Panel, ax: Axes) -> list[Bbox]:
    """Draw the `Label` marks, and return the boxes that they fill."""
    room, point = ax.get_window_extent(), ax.figure.dpi / 72
    taken: list[Bbox] = []
    for label in panel.marks:
        if not isinstance(label, Label):
            continue
        note = _note(ax, (label.x, label.y), with_true_minus(label.text), 0.9 * room.width, None)
        note.set(horizontalalignment=label.align)
        box = note.get_window_extent()
        inward = max(room.x0 - box.x0, 0) + min(room.x1 - box.x1, 0)
        upward = max(room.y0 - box.y0, 0) + min(room.y1 - box.y1, 0)
        is_optional = is_number(label.text)
        lifts = [0] if is_optional else sorted(range(-60, 61, 2), key=abs)
        for lift in lifts:
            moved = box.translated(inward, upward + lift * point)
            if _is_inside(moved, room) and not moved.padded(_PADDING * point, 0).count_overlaps(taken):
                note.set_position((inward / point, upward / point + lift))
                taken.append(moved)
                break
        else:
            if is_optional:
                note.remove()
    return taken


def name_lines(panel: Panel, ax: Axes, ink: Ink, taken: list[Bbox]) -> None:
    """Put each line's label clear of the `taken` boxes, where the other lines are farthest."""
    lines = [mark for mark in panel.marks if isinstance(mark, Line)]
    if not any(line.label for line in lines):
        return
    point = ax.figure.dpi / 72
    traces = [ax.transData.transform(points_along(line, panel, np.linspace(0, 1, 300))) for line in lines]
    cursors = [ax.transData.transform((at.x, at.y)) for at in panel.cursors if at.y is not None]
    taken = [*taken, *(Bbox([at, at]).padded(3 * point) for at in cursors)]
    for line, trace in zip(lines, traces, strict=True):
        if line.label and len(trace):
            others = np.vstack([np.empty((0, 2)), *(other for other in traces if other is not trace)])
            color = ink.color(line.style) if line.values is None else "0.35"
            taken.append(_name_line(ax, line.label, color, trace, others, taken))


def _name_line(ax: Axes, name: str, color: str, trace: Floats, others: Floats, taken: list[Bbox]) -> Bbox:
    room, point = ax.get_window_extent(), ax.figure.dpi / 72
    note = _note(ax, (0, 0), name, 0.42 * room.width, 2)
    half = np.array(note.get_window_extent().size) / 2 + _PADDING * point
    anchors = _best_first(trace[12:-12:3], others, _ENOUGH_CLEARANCE * point)

    # Each try is a shift from the line, and the lines that the text may not cover.
    nothing, every_line = np.empty((0, 2)), np.vstack([others, trace])
    rings = [[np.multiply(side, half + distance * point) for side in _SIDES] for distance in _DISTANCES]
    on_the_line = [([np.zeros(2)], nothing)]
    beside = [(ring, every_line) for ring in rings]
    tries = on_the_line + beside if len(name) <= _LONGEST_ON_A_LINE else beside + on_the_line
    tries += [(ring, nothing) for ring in rings]
    anchor, shift = _first_free(anchors, half, tries, room, taken)

    note.xy = tuple(ax.transData.inverted().transform(anchor))
    note.set_position(tuple(shift / point))
    outline = "none" if shift.any() else color
    paper = {"facecolor": ax.get_facecolor(), "edgecolor": outline, "linewidth": 0.5, "antialiased": True}
    note.set_bbox({"boxstyle": "round,pad=0.17,rounding_size=0.45", **paper})
    if shift.any():
        # Beside several lines, only its colour says whose the name is.
        red, green, blue = np.multiply(to_rgb(color), _TEXT_SHADE)
        note.set_color((red, green, blue))
        leader = ax.transData.inverted().transform([anchor, anchor + shift - np.sign(shift) * half * 0.7])
        ax.plot(*leader.T, color=color, linewidth=0.5, linestyle="-", marker="", solid_capstyle="butt", zorder=4)
    return Bbox([anchor + shift - half, anchor + shift + half])


def _best_first(anchors: Floats, others: Floats, enough: float) -> Floats:
    """Places far from the other lines come first, and among those the middle of the line."""
    clearance = np.linalg.norm(anchors[:, None] - others[None], axis=2).min(axis=1, initial=enough)
    from_middle = np.abs(np.linspace(-1, 1, len(anchors)))
    return anchors[np.lexsort([from_middle, -clearance])]


def _first_free(
    anchors: Floats, half: Floats, tries: list[tuple[list[Floats], Floats]], room: Bbox, taken: list[Bbox]
) -> tuple[Floats, Floats]:
    for shifts, avoided in tries:
        for anchor in anchors:
            for shift in shifts:
                box = Bbox([anchor + shift - half, anchor + shift + half])
                if _is_inside(box, room) and not box.count_overlaps(taken) and not box.count_contains(avoided):
                    return anchor, shift
    return anchors[0], np.zeros(2)


def _is_inside(box: Bbox, room: Bbox) -> bool:
    loose = room.padded(0.01)
    return loose.contains(box.x0, box.y0) and loose.contains(box.x1, box.y1)


def _note(ax: Axes, at: tuple[float, float], words: str, width: float, most_lines: int | None) -> Annotation:
    note = ax.annotate("", at, (0, 0), textcoords="offset points", annotation_clip=False, **small_print(ax))
    note.set(horizontalalignment="center", verticalalignment="center", zorder=6, in_layout=False)
    set_literal(note, words, width, most_lines)
    return note
