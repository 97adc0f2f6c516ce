"""The one place that reads users' tables and columns."""

from .column import Column, read_column, recode
from .outcome import Outcome, read_outcome
from .table import Table, as_series

__all__ = ["Column", "Outcome", "Table", "as_series", "read_column", "read_outcome", "recode"]
