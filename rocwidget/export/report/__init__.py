"""A paper's methods and results, in three formats."""

from collections.abc import Sequence
from os import PathLike

from ...analysis.analysis import Analysis
from ...checks import require_choice
from .. import files, html, slides, word
from .sections import SECTIONS, build

__all__ = ["REPORT_FORMATS", "SECTIONS", "report_bytes", "write_report"]

_WRITERS = {"html": html.render, "docx": word.render, "pptx": slides.render}
REPORT_FORMATS = tuple(_WRITERS)


def report_bytes(
    analysis: Analysis,
    ending: str,
    *,
    title: str | None = None,
    sections: Sequence[str] | None = None,
    internal: str = "cv",
) -> bytes:
    """`sections` are names from `SECTIONS`, by default all. `internal` is "cv" or "bootstrap"."""
    require_choice("A report's format", ending, REPORT_FORMATS)
    return _WRITERS[ending](build(analysis, title, sections, internal))


def write_report(
    analysis: Analysis,
    path: str | PathLike[str],
    *,
    title: str | None = None,
    sections: Sequence[str] | None = None,
    internal: str = "cv",
) -> None:
    def render(ending: str) -> bytes:
        return report_bytes(analysis, ending, title=title, sections=sections, internal=internal)

    files.write(path, REPORT_FORMATS, render)
