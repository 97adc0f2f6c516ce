"""An analysis's tables, as DataFrames and as spreadsheet files."""

import io
import math

import pandas as pd

from .. import text
from ..plot.analysis import Analysis
from ..stats.point import Point
from .files import require

TABLES = ("thresholds", "rates", "coefficients", "comparisons")
TABLE_FORMATS = ("csv", "xlsx")
_SHEET_ROWS = 1_048_575


def table(analysis: Analysis, point: Point, name: str) -> pd.DataFrame:
    text.require_choice("The table", name, TABLES)
    model = analysis.model
    if name == "thresholds":
        return model.roc.table(prevalence=point.stated_prevalence).assign(tmd=analysis.varoc(model).tmd)
    if name == "rates":
        rates = point.table().assign(cutoff=float(point.cutoff_text), prevalence=point.prevalence)
        return rates.assign(positive_class=str(point.classes))
    if name == "coefficients":
        return model.coefficients
    if not analysis.comparisons:
        raise ValueError("There is nothing to compare: pin a model, then change the predictors.")
    rows = [result.table().assign(cv_difference=result.cv_difference) for result in analysis.comparisons]
    return pd.concat(rows, ignore_index=True)


def table_bytes(frame: pd.DataFrame, name: str, ending: str) -> bytes:
    frame = frame.reset_index() if frame.index.name else frame
    return _csv(frame) if ending == "csv" else _xlsx(frame, name)


def _csv(frame: pd.DataFrame) -> bytes:
    def inert(cell: str) -> str:
        # A spreadsheet runs a cell that starts with one of these; after an apostrophe it is text.
        return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell

    texts = {name: column.map(inert) for name, column in frame.items() if column.dtype.kind not in "iuf"}
    # The byte-order mark tells Excel that the names are UTF-8.
    return frame.assign(**texts).to_csv(index=False).encode("utf-8-sig")


def _xlsx(frame: pd.DataFrame, name: str) -> bytes:
    xlsxwriter = require("xlsxwriter", "xlsxwriter", "An .xlsx table")
    if len(frame) > _SHEET_ROWS:
        raise ValueError(f"The table has {len(frame):,} rows, and a sheet holds {_SHEET_ROWS:,}. Save it as CSV.")
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True}) as workbook:
        sheet, bold = workbook.add_worksheet(name), workbook.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for position, (label, column) in enumerate(frame.items()):
            sheet.set_column(
                position, position, 14 if column.dtype.kind in "iuf" else min(column.str.len().max() + 4, 60)
            )
            sheet.write_string(0, position, label, bold)
        for row, cells in enumerate(frame.itertuples(index=False, name=None), start=1):
            for position, cell in enumerate(cells):
                # Only write_string never takes text for a formula or a link.
                if isinstance(cell, str) or math.isinf(cell):
                    sheet.write_string(row, position, str(cell))
                elif not math.isnan(cell):
                    sheet.write_number(row, position, cell)
    return buffer.getvalue()
