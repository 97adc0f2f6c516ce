"""A report as a Word document."""

import io
from typing import Any

from ..display import Summary
from .content import Picture, Report
from .files import require

_TEXT_WIDTH, _TEXT_HEIGHT = 6.7, 8.4


def render(report: Report) -> bytes:
    docx = require("docx", "python-docx", "A Word report")
    from docx.shared import Inches, Pt

    document = docx.Document()
    document.core_properties.title = report.title[:255]
    document.core_properties.author = document.core_properties.comments = ""
    section = document.sections[0]
    section.left_margin = section.right_margin = (section.page_width - Inches(_TEXT_WIDTH)) // 2
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Arial", Pt(10)
    # Without its bands the style is a journal's table: rules above and below, and under the header.
    look = document.styles["Light Shading"].element
    for band in look.xpath("w:tblStylePr[starts-with(@w:type, 'band')]"):
        look.remove(band)
    document.add_heading(report.title, 1)
    document.add_paragraph(report.subtitle)
    for block in report.blocks:
        if isinstance(block, Picture):
            width = block.width * min(_TEXT_WIDTH / block.width, _TEXT_HEIGHT / block.height, 1)
            document.add_picture(io.BytesIO(block.png), width=Inches(width))
            document.paragraphs[-1].paragraph_format.keep_with_next = True
            document.add_paragraph(block.title, style="Caption")
            continue
        document.add_heading(block.title, 2)
        if isinstance(block, Summary):
            _add_table(document, block)
        else:
            for paragraph in block.paragraphs:
                document.add_paragraph(paragraph)
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def _add_table(document: Any, summary: Summary) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Inches, Pt

    table = document.add_table(0, len(summary.header), style="Light Shading")
    table.autofit = False
    widths = summary.column_widths(_TEXT_WIDTH, character=0.064)
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Inches(width)
    for number, line in enumerate([summary.header, *summary.rows]):
        for position, (cell, words) in enumerate(zip(table.add_row().cells, line, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if position else WD_ALIGN_PARAGRAPH.LEFT
            paragraph.paragraph_format.keep_with_next = len(summary.rows) < 20
            run = paragraph.add_run(words)
            run.font.size, run.bold = Pt(9), number == 0
    notes = document.add_paragraph()
    notes.paragraph_format.space_before = Pt(4)
    notes.add_run(" ".join(summary.notes)).font.size = Pt(8.5)
