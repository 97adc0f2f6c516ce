"""One report, in three formats."""

from os import PathLike
from typing import Any

from ..model.model import Model
from ..plot.analysis import Analysis
from ..stats.point import Point
from . import content, files, html, slides, word
from .history import History

_WRITERS = {"html": html.render, "docx": word.render, "pptx": slides.render}
REPORT_FORMATS = tuple(_WRITERS)


def report_bytes(analysis: Analysis, point: Point, history: History, ending: str) -> bytes:
    return _WRITERS[ending](content.build(analysis, point, history))


def report_model(model: Model, path: str | PathLike[str], point: Point, validation: Any) -> None:
    analysis = Analysis.of(model, point, validation)
    files.write(path, REPORT_FORMATS, lambda ending: report_bytes(analysis, point, History(), ending))
