"""Arranges panels on a figure of a fixed width.

Constrained layout finds the margins and aligns the axes, but within a given page. This module finds the page's
height, at which each panel has the shape that it wants.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec, GridSpecFromSubplotSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine

from ..panel import Panel
from .frame import Frame

# In inches.
_PAD, _CLOSE_ENOUGH = 0.075, 0.004
_NARROWEST, _NARROWEST_WITH_NAMES = 2.28, 3.1
_MOST_PASSES = 6


@dataclass
class _Section:
    """Rows of panels with aligned columns. A wide panel is a section of its own, with its own margins."""

    rows: list[list[int]]
    spec: GridSpecFromSubplotSpec
    height: float = 0


def share_colors(panels: Sequence[Panel]) -> bool:
    return all(panel.color == panels[0].color for panel in panels)


def _column_count(panels: Sequence[Panel], width: float) -> int:
    narrow = [panel for panel in panels if not panel.wide]
    has_names = any(panel.rows for panel in narrow)
    columns = min(int(width / (_NARROWEST_WITH_NAMES if has_names else _NARROWEST)), len(narrow), 3)
    # Four panels make a square, and colour bars between three would leave too little for the curves.
    if columns == 3 and (len(narrow) == 4 or not share_colors(narrow)):
        return 2
    return max(columns, 1)


def _runs(panels: Sequence[Panel]) -> list[list[int]]:
    """The panels' positions, split before and after each wide one."""
    runs: list[list[int]] = []
    for position, panel in enumerate(panels):
        if position == 0 or panel.wide or panels[position - 1].wide:
            runs.append([])
        runs[-1].append(position)
    return runs


class Grid:
    """Makes an axes for each panel. `cell_widths` are the pixels that each has, with its text."""

    def __init__(self, figure: Figure, panels: Sequence[Panel]) -> None:
        self._figure = figure
        self._engine = ConstrainedLayoutEngine(h_pad=_PAD, w_pad=_PAD, hspace=0, wspace=0.03)
        self.axes: list[Axes] = []
        self.cell_widths: list[float] = []
        self.row_ends: set[int] = set()
        self._sections: list[_Section] = []

        runs = _runs(panels)
        # These margins are only a first guess, which leaves room for the text.
        self._page = GridSpec(len(runs), 1, figure, left=0.2, right=0.95, bottom=0.1, top=0.9, hspace=0.2)
        for number, run in enumerate(runs):
            columns = 1 if panels[run[0]].wide else _column_count(panels, figure.get_figwidth())
            rows = [run[start : start + columns] for start in range(0, len(run), columns)]
            spec = self._page[number].subgridspec(len(rows), columns)
            self._sections.append(_Section(rows, spec))
            self.axes += [figure.add_subplot(spec[cell]) for cell in range(len(run))]
            self.cell_widths += [figure.bbox.width / columns] * len(run)
            self.row_ends |= {row[-1] for row in rows}
        # Text is first wrapped for this size, so it had better be near the final one.
        cells = [self.cell_widths[row[0]] for section in self._sections for row in section.rows]
        figure.set_figheight(sum(cells) / figure.dpi)

    def fit_text(self, frames: Sequence[Frame]) -> None:
        """Wrapping changes the margins, and so the room for the text. Repeat until the text stays as it is."""
        before: list[list[str]] = []
        for _ in range(_MOST_PASSES):
            for frame, width in zip(frames, self.cell_widths, strict=True):
                frame.fit_text(width)
            after = [frame.words() for frame in frames]
            if after == before:
                return
            before = after
            self.settle(frames)

    def settle(self, frames: Sequence[Frame]) -> None:
        """Lay the page out, and lengthen or shorten it until each axes has the height that it wants."""
        for section in self._sections:
            section.height = sum(self._row_height(frames, row) + self._text_height(row) for row in section.rows)
        for _ in range(_MOST_PASSES):
            self._lay_out(frames)
            worst = 0.0
            for section in self._sections:
                lacking = [self._row_height(frames, row) - self._cell(row[0])[1] for row in section.rows]
                section.height += sum(lacking)
                worst = max(worst, *map(abs, lacking))
            if worst < _CLOSE_ENOUGH:
                return

    def freeze(self, frames: Sequence[Frame]) -> None:
        """Make the shapes exact, and keep them so if the figure is resized."""
        for position, frame in enumerate(frames):
            width = self._cell(position)[0]
            frame.ax.set_box_aspect(frame.wanted_height(width) / width)
            frame.ax.apply_aspect()

    def _lay_out(self, frames: Sequence[Frame]) -> None:
        for section in self._sections:
            heights = [self._row_height(frames, row) for row in section.rows]
            section.spec.set_height_ratios(heights)
            for row, row_height in zip(section.rows, heights, strict=True):
                for position in row:
                    # A panel that is shorter than its neighbour hangs from the top of the row.
                    width = self._cell(position)[0]
                    height = frames[position].wanted_height(width)
                    is_shorter = not math.isclose(height, row_height, rel_tol=1e-3)
                    self.axes[position].set_box_aspect(height / width if is_shorter else None)
                    self.axes[position].set_anchor("N")
        heights = [section.height for section in self._sections]
        legends = sum(legend.get_window_extent().height / self._figure.dpi for legend in self._figure.legends)
        self._page.set_height_ratios(heights)
        self._figure.set_figheight(sum(heights) + legends)
        self._engine.execute(self._figure)
        for ax in self.axes:
            ax.apply_aspect()

    def _cell(self, position: int) -> tuple[float, float]:
        """The width and height, in inches, that the layout gives an axes."""
        box = self.axes[position].get_position(original=True)
        return box.width * self._figure.get_figwidth(), box.height * self._figure.get_figheight()

    def _row_height(self, frames: Sequence[Frame], row: list[int]) -> float:
        return max(frames[position].wanted_height(self._cell(position)[0]) for position in row)

    def _text_height(self, row: list[int]) -> float:
        """The inches that a row needs above and below its axes."""
        boxes = [(self.axes[position].get_tightbbox(), self.axes[position].bbox) for position in row]
        above = max(outer.y1 - inner.y1 for outer, inner in boxes if outer)
        below = max(inner.y0 - outer.y0 for outer, inner in boxes if outer)
        return (above + below) / self._figure.dpi + 2 * _PAD
