"""A blank 16:9 presentation, to which titled slides are added."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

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

    def add_notes(self, slide: Any, notes: Sequence[str], points: float, top: float, height: float = 0) -> None:
        """By default they have the rest of the slide."""
        if notes:
            height = height or max(BODY.top + BODY.height - top, 0.3)
            box = slide.shapes.add_textbox(*emu(BODY.left, top, BODY.width, height))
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
