"""The one place that reads users' tables: columns, outcomes, formulas, and the sample that they give."""

from .column import Column, read_column, recode
from .convert import as_series
from .marker import Marker, read_marker, read_marker_like
from .outcome import Outcome, read_outcome
from .preparation import Preparation
from .problems import ColumnError, Problem
from .table import Table

__all__ = [
    "Column",
    "ColumnError",
    "Marker",
    "Outcome",
    "Preparation",
    "Problem",
    "Table",
    "as_series",
    "read_column",
    "read_marker",
    "read_marker_like",
    "read_outcome",
    "recode",
]
