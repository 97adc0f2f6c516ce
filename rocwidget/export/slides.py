"""A report as PowerPoint slides."""

import io
import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from ..display import Summary
from .content import Picture, Prose, Report
from .files import require

# In inches: the slide, and the body under its title.
_SLIDE = 13.333, 7.5
_LEFT, _TOP, _WIDTH, _HEIGHT = 0.7, 1.35, 11.93, 5.7
_CHARACTER, _LINE, _PADDING = 0.098, 0.235, 0.12
_TITLE_SLIDE, _TITLE_ONLY = 0, 5


def render(report: Report) -> bytes:
    pptx = require("pptx", "python-pptx", "A PowerPoint report")
    deck = pptx.Presentation()
    deck.core_properties.title = report.title[:255]
    deck.core_properties.author = deck.core_properties.last_modified_by = deck.core_properties.comments = ""
    deck.slide_width, deck.slide_height = _emu(*_SLIDE)
    cover = deck.slides.add_slide(deck.slide_layouts[_TITLE_SLIDE])
    _fill(cover.shapes.title, [report.title], 36, (_LEFT, 1.6, _WIDTH, 1.8))
    _fill(cover.placeholders[1], [textwrap.shorten(report.subtitle, 600)], 20, (_LEFT, 3.5, _WIDTH, 3))

    def new_slide(title: str) -> Any:
        slide = deck.slides.add_slide(deck.slide_layouts[_TITLE_ONLY])
        _fill(slide.shapes.title, [title], 26 if len(title) < 65 else 18, (_LEFT, 0.35, _WIDTH, 0.9))
        return slide

    for block in report.blocks:
        if isinstance(block, Picture):
            scale = min(_WIDTH / block.width, _HEIGHT / block.height)
            box = (_SLIDE[0] - scale * block.width) / 2, _TOP, scale * block.width, scale * block.height
            new_slide(block.title).shapes.add_picture(io.BytesIO(block.png), *_emu(*box))
        elif isinstance(block, Prose):
            pieces = [piece for paragraph in block.paragraphs for piece in textwrap.wrap(paragraph, 1800)]
            heights = [1.15 * _height(piece, _WIDTH / 1.15) for piece in pieces]
            for page in _pages(heights, _HEIGHT):
                _add_text(new_slide(block.title), pieces[page], 16, _TOP)
        else:
            widths = block.column_widths(_WIDTH, _CHARACTER)
            heights = [max(map(_height, row, widths)) for row in (block.header, *block.rows)]
            room = _HEIGHT - heights[0] - min(sum(_height(note, _WIDTH) for note in block.notes), 2.5)
            for page in _pages(heights[1:], room):
                slide = new_slide(block.title)
                _add_table(slide, block, page, widths, [heights[0], *heights[1:][page]])
    buffer = io.BytesIO()
    deck.save(buffer)
    return buffer.getvalue()


def _emu(*inches: float) -> list[int]:
    return [round(length * 914_400) for length in inches]


def _height(words: str, width: float) -> float:
    """An estimate for 14-point text; PowerPoint lays nothing out until it opens the file."""
    return _LINE * max(len(textwrap.wrap(words, math.ceil((width - 0.2) / _CHARACTER))), 1) + _PADDING


def _pages(heights: Sequence[float], room: float) -> Iterator[slice]:
    start, used = 0, 0.0
    for position, height in enumerate(heights):
        if used + height > room and position > start:
            yield slice(start, position)
            start, used = position, 0.0
        used += height
    yield slice(start, None)


def _write(frame: Any, paragraphs: Sequence[str], points: float, right: bool = False) -> None:
    from pptx.enum.text import PP_ALIGN
    from pptx.util import Pt

    frame.word_wrap = True
    for position, words in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if position else frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.RIGHT if right else PP_ALIGN.LEFT
        paragraph.space_before = Pt(points / 2 if position else 0)
        run = paragraph.add_run()
        run.text, run.font.size, run.font.name = words, Pt(points), "Arial"


def _fill(shape: Any, paragraphs: Sequence[str], points: float, box: tuple[float, float, float, float]) -> None:
    shape.left, shape.top, shape.width, shape.height = _emu(*box)
    _write(shape.text_frame, paragraphs, points)


def _add_text(slide: Any, paragraphs: Sequence[str], points: float, top: float) -> None:
    _write(slide.shapes.add_textbox(*_emu(_LEFT, top, _WIDTH, _TOP + _HEIGHT - top)).text_frame, paragraphs, points)


def _add_table(slide: Any, summary: Summary, page: slice, widths: Sequence[float], heights: Sequence[float]) -> None:
    lines = [summary.header, *summary.rows[page]]
    table = slide.shapes.add_table(len(lines), len(widths), *_emu(_LEFT + 0.1, _TOP, sum(widths), sum(heights))).table
    for column, width in zip(table.columns, _emu(*widths), strict=True):
        column.width = width
    for row, line, height in zip(table.rows, lines, _emu(*heights), strict=True):
        row.height = height
        for position, (cell, words) in enumerate(zip(row.cells, line, strict=True)):
            _write(cell.text_frame, [words or " "], 14, right=position > 0)
    if summary.notes:
        _add_text(slide, summary.notes, 12, _TOP + sum(heights) + 0.12)
