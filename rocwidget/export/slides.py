"""A report as PowerPoint slides. PowerPoint lays nothing out until it opens a file, so heights are estimates."""

import io
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..display import Summary
from . import document
from .document import CELL_MARGINS, INDENT, Heading, Picture, Prose, References, Report
from .files import require, stamp


class Box(NamedTuple):
    """In inches."""

    left: float
    top: float
    width: float
    height: float


SLIDE_WIDTH, _SLIDE_HEIGHT = 40 / 3, 7.5
BODY = Box(0.7, 1.35, 11.93, 5.7)
_TITLE = Box(0.7, 0.35, 11.93, 0.9)
_COVER_TITLE, _COVER_SUBTITLE = Box(0.7, 1.4, 11.93, 2.1), Box(0.7, 3.6, 11.93, 3)
# The positions of the layouts in python-pptx's template.
_COVER, _TITLE_AND_TEXT, _SECTION, _TITLE_ONLY = 0, 1, 2, 5
# In inches for each point of Arial's size: an average character's width, and a line's height.
_CHARACTER, _LINE = 0.0073, 0.0167
_ROW_PADDING, _GAP = 0.1, 0.12
_TEXT_POINTS, _NOTE_POINTS = 18, 12
# Notes or a caption that are taller than this get a slide of their own.
_TALLEST_NOTES = 1.5


def render(report: Report) -> bytes:
    report = document.cleaned(report)
    deck = Deck(report.title, report.subtitle)
    blocks = document.numbered(report)
    section = ""
    for position, (number, block) in enumerate(blocks):
        if isinstance(block, Heading):
            section = block.title
            if position + 1 == len(blocks) or not _is_untitled(blocks[position + 1][1]):
                deck.add_section(section)
        elif isinstance(block, Prose):
            _add_prose(deck, block.title or section or report.title, block.paragraphs, _TEXT_POINTS)
        elif isinstance(block, Picture):
            _add_picture(deck, f"Figure {number}. {block.title}", block)
        elif isinstance(block, Summary):
            _add_table(deck, f"Table {number}. {block.title}", block)
        else:
            _add_prose(deck, section, [f"{at}. {entry}" for at, entry in enumerate(block.entries, start=1)], 14)
    return deck.to_bytes()


def emu(*inches: float) -> list[int]:
    """Lengths in PowerPoint's own unit."""
    return [round(length * 914_400) for length in inches]


class Deck:
    """A plain 16:9 presentation, whose master and layouts also suit the slides that a user adds."""

    def __init__(self, title: str, subtitle: str) -> None:
        self._file = require("pptx", "python-pptx", "A PowerPoint report").Presentation()
        stamp(self._file, title)
        self._widen()
        self._restyle()
        cover = self._new_slide(_COVER)
        _write(cover.shapes.title.text_frame, [title], 36 if len(title) < 120 else 24)
        if subtitle:
            _write(cover.placeholders[1].text_frame, [textwrap.shorten(subtitle, 600)], 20)
        else:
            _remove(cover.placeholders[1])

    def add_section(self, title: str) -> None:
        slide = self._new_slide(_SECTION)
        slide.shapes.title.text = title
        _remove(slide.placeholders[1])

    def add_slide(self, title: str, layout: int = _TITLE_ONLY) -> Any:
        slide = self._new_slide(layout)
        _write(slide.shapes.title.text_frame, [title], 26 if len(title) < 60 else 20 if len(title) < 150 else 14)
        return slide

    def add_text_slide(self, title: str, paragraphs: Sequence[str], points: float) -> None:
        frame = self.add_slide(title, _TITLE_AND_TEXT).placeholders[1].text_frame
        _write(frame, paragraphs, points)
        for paragraph in frame.paragraphs:
            # Prose has no bullets, nor their indent.
            properties = paragraph._p.get_or_add_pPr()
            properties.attrib.update({"marL": "0", "indent": "0"})
            properties.append(properties.makeelement(properties.tag.replace("pPr", "buNone")))

    def add_notes(self, slide: Any, notes: Sequence[str], points: float, top: float) -> None:
        if notes:
            box = slide.shapes.add_textbox(*emu(BODY.left, top, BODY.width, max(BODY.top + BODY.height - top, 0.3)))
            _write(box.text_frame, notes, points)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        self._file.save(buffer)
        return buffer.getvalue()

    def _new_slide(self, layout: int) -> Any:
        return self._file.slides.add_slide(self._file.slide_layouts[layout])

    def _widen(self) -> None:
        """The template is 4:3, and its placeholders do not follow a change of the slide's size."""
        file = self._file
        old_width = file.slide_width
        file.slide_width, file.slide_height = emu(SLIDE_WIDTH, _SLIDE_HEIGHT)
        file.element.sldSz.attrib.pop("type", None)
        for template in (file.slide_master, *file.slide_layouts):
            for shape in template.shapes:
                # A shape without a position of its own follows the master's.
                if shape.element.xpath("p:spPr/a:xfrm"):
                    shape.left = shape.left * file.slide_width // old_width
                    shape.width = shape.width * file.slide_width // old_width

    def _restyle(self) -> None:
        from pptx.opc.constants import RELATIONSHIP_TYPE

        master, layouts = self._file.slide_master, self._file.slide_layouts
        cover = layouts[_COVER].placeholders
        boxes = [(master.placeholders[0], _TITLE), (master.placeholders[1], BODY)]
        boxes += [(cover[0], _COVER_TITLE), (cover[1], _COVER_SUBTITLE)]
        for shape, box in boxes:
            shape.left, shape.top, shape.width, shape.height = emu(*box)
        for title in master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr"):
            title.set("algn", "l")
        for font in master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr/a:defRPr"):
            font.attrib.update({"sz": "2600", "b": "1"})
        for subtitle in cover[1].element.xpath(".//a:lvl1pPr"):
            subtitle.set("algn", "l")
        theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
        theme.blob = theme.blob.replace(b'<a:latin typeface="Calibri"', b'<a:latin typeface="Arial"')


def _remove(shape: Any) -> None:
    shape.element.getparent().remove(shape.element)


def _write(frame: Any, paragraphs: Sequence[str], points: float) -> None:
    from pptx.util import Pt

    frame.word_wrap = True
    for position, words in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if position else frame.paragraphs[0]
        paragraph.space_before = Pt(points / 2 if position else 0)
        run = paragraph.add_run()
        run.text, run.font.size = words, Pt(points)


def _is_untitled(block: document.Block) -> bool:
    """Such a block carries its section's title, which then needs no slide of its own."""
    return isinstance(block, References) or (isinstance(block, Prose) and not block.title)


def _height(words: str, width: float, points: float) -> float:
    columns = max(round(width / (points * _CHARACTER) - CELL_MARGINS), 1)
    lines = sum(len(textwrap.wrap(line, columns)) or 1 for line in words.split("\n"))
    return lines * points * _LINE


def _notes_height(notes: Sequence[str]) -> float:
    return sum(_height(note, BODY.width, _NOTE_POINTS) + _GAP for note in notes)


def _pages(heights: Sequence[float], room: float) -> Iterator[slice]:
    start, used = 0, 0.0
    for position, height in enumerate(heights):
        if used + height > room and position > start:
            yield slice(start, position)
            start, used = position, 0.0
        used += height
    yield slice(start, None)


def _continued(title: str, page: slice) -> str:
    return f"{title} (continued)" if page.start else title


def _add_prose(deck: Deck, title: str, paragraphs: Sequence[str], points: float) -> None:
    pieces = [piece for paragraph in paragraphs for piece in textwrap.wrap(paragraph, 1300)]
    heights = [_height(piece, BODY.width, points) + _GAP for piece in pieces]
    for page in _pages(heights, BODY.height):
        deck.add_text_slide(_continued(title, page), pieces[page], points)


def _add_picture(deck: Deck, title: str, picture: Picture) -> None:
    notes = [picture.caption] if picture.caption else []
    notes_fit = _notes_height(notes) <= _TALLEST_NOTES
    room = BODY.height - (_notes_height(notes) if notes_fit else 0)
    scale = min(BODY.width / picture.width, room / picture.height)
    width, height = scale * picture.width, scale * picture.height
    slide = deck.add_slide(title)
    shape = slide.shapes.add_picture(io.BytesIO(picture.png), *emu((SLIDE_WIDTH - width) / 2, BODY.top, width, height))
    shape._element.nvPicPr.cNvPr.set("descr", picture.title)
    if notes_fit:
        deck.add_notes(slide, notes, _NOTE_POINTS, BODY.top + height + _GAP / 2)
    else:
        _add_prose(deck, f"{title} (caption)", notes, 14)


def _add_table(deck: Deck, title: str, table: Summary) -> None:
    # The type shrinks only so far; after that, cells wrap and rows go on to the next slide.
    across = document.comfortable_width(table) * _CHARACTER
    notes_fit = _notes_height(table.notes) <= _TALLEST_NOTES
    room = BODY.height - (_notes_height(table.notes) if notes_fit else 0)
    for points in (16, 14, 12):
        widths = document.column_widths(table, BODY.width, points * _CHARACTER)
        # Bold headings take the room of larger type.
        header = _row_height(table.header, [width / 1.05 for width in widths], points)
        heights = [_row_height(row, widths, points) for row in table.rows]
        if across * points <= BODY.width and (points < 16 or header + sum(heights) <= room):
            break
    for page in _pages(heights, room - header):
        slide = deck.add_slide(_continued(title, page))
        _draw_table(slide, [table.header, *table.rows[page]], widths, [header, *heights[page]], points)
        if notes_fit:
            deck.add_notes(slide, table.notes, _NOTE_POINTS, BODY.top + header + sum(heights[page]) + _GAP)
    if not notes_fit:
        _add_prose(deck, f"{title} (notes)", table.notes, 14)


def _row_height(row: Sequence[str], widths: Sequence[float], points: float) -> float:
    return max(_height(cell, width, points) for cell, width in zip(row, widths, strict=True)) + _ROW_PADDING


def _draw_table(
    slide: Any, lines: Sequence[Sequence[str]], widths: Sequence[float], heights: Sequence[float], points: float
) -> None:
    from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
    from pptx.util import Inches, Pt

    table = slide.shapes.add_table(len(lines), len(widths), *emu(BODY.left, BODY.top, sum(widths), sum(heights))).table
    # This is "No Style, No Grid", to which a journal's rules are added.
    table._tbl.tblPr[0].text = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
    table.horz_banding = False
    for column, width in zip(table.columns, emu(*widths), strict=True):
        column.width = width
    for number, (row, line, height) in enumerate(zip(table.rows, lines, emu(*heights), strict=True)):
        row.height = height
        for position, (cell, words) in enumerate(zip(row.cells, line, strict=True)):
            is_level = position == 0 and words.startswith(INDENT)
            cell.margin_left, cell.margin_right = Inches(0.28 if is_level else 0.08), Inches(0.08)
            cell.vertical_anchor = MSO_ANCHOR.TOP if number else MSO_ANCHOR.BOTTOM
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.RIGHT if position else PP_ALIGN.LEFT
            run = paragraph.add_run()
            # An empty cell would take the default size, and heighten its row.
            run.text, run.font.size, run.font.bold = words.strip() or " ", Pt(points), number == 0
            if number == 0:
                _add_rule(cell, "lnT", 1.5)
            if number in (0, len(lines) - 1):
                _add_rule(cell, "lnB", 1.5 if number else 0.75)


def _add_rule(cell: Any, side: str, points: float) -> None:
    from pptx.oxml import parse_xml
    from pptx.oxml.ns import nsdecls
    from pptx.util import Pt

    fill = '<a:solidFill><a:schemeClr val="tx1"/></a:solidFill>'
    cell._tc.get_or_add_tcPr().append(parse_xml(f'<a:{side} {nsdecls("a")} w="{Pt(points)}">{fill}</a:{side}>'))
