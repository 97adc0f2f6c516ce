"""One report, in three formats."""

from os import PathLike

from ..analysis.analysis import Analysis
from . import files, html, slides, word

_WRITERS = {"html": html.render, "docx": word.render, "pptx": slides.render}
REPORT_FORMATS = tuple(_WRITERS)


def report_bytes(analysis: Analysis, ending: str) -> bytes:
    from . import content

    return _WRITERS[ending](content.build(analysis))


def write_report(analysis: Analysis, path: str | PathLike[str]) -> None:
    files.write(path, REPORT_FORMATS, lambda ending: report_bytes(analysis, ending))
