"""Why a column cannot be used, and the cure, in words that quote none of its cells."""

from collections.abc import Hashable
from enum import StrEnum
from typing import NoReturn

MAX_LEVELS = 200


class Problem(StrEnum):
    """Each value is short enough to stand beside the column's checkbox."""

    CHECKBOX = "one value and blanks"
    CONSTANT = "constant"
    DATE = "date"
    EMPTY = "empty"
    IDENTIFIER = "identifier"
    INFINITE = "infinite values"
    LISTS = "lists"
    MIXED = "numbers mixed with text"
    NAME_USED_TWICE = "name used twice"
    NEW_LEVEL = "new level"
    NO_ORDER = "no order"
    TOO_MANY_LEVELS = f"over {MAX_LEVELS} levels"
    OTHER = "cannot be used"


CURES = {
    Problem.CHECKBOX: "If a blank means no, as in a checkbox, read the blanks as 0.",
    Problem.CONSTANT: "Every row has the same value, so it cannot tell cases from controls.",
    Problem.DATE: "Derive a number from it, such as an age or a count of days.",
    Problem.EMPTY: "Every cell is blank. Check that the file was read as you meant.",
    Problem.IDENTIFIER: f"A category needs repeated values, and at most {MAX_LEVELS} levels.",
    Problem.INFINITE: "Correct them, or make them missing with .replace([np.inf, -np.inf], np.nan).",
    Problem.LISTS: "Give each measurement a column of its own, as numbers or text.",
    Problem.MIXED: "Say what the cells that hold text stand for, or use the column as a category.",
    Problem.NAME_USED_TWICE: "Rename all but one of the columns with this name.",
    Problem.NEW_LEVEL: "Recode or drop those rows.",
    Problem.NO_ORDER: "Make it an ordered category, or fit it as a predictor with rw.fit.",
    Problem.TOO_MANY_LEVELS: "Merge the rare levels.",
}


class ColumnError(ValueError):
    """A column cannot be used. Logic reads `problem`. The message may quote cells; `reason` and `hint` never do."""

    def __init__(self, message: str, reason: Problem | str = "", hint: str = "") -> None:
        super().__init__(message)
        self.problem = reason if isinstance(reason, Problem) else Problem.OTHER
        self.reason = str(reason)
        self.hint = hint or CURES.get(self.problem, "")


def refuse(name: Hashable, reason: Problem | str, detail: str) -> NoReturn:
    """Say what is wrong with the column, and then the problem's usual cure."""
    cure = CURES.get(reason, "") if isinstance(reason, Problem) else ""
    raise ColumnError(f"Column {name!r} {detail} {cure}".strip(), reason)


def refuse_levels(name: Hashable, *, all_distinct: bool = False) -> NoReturn:
    if all_distinct:
        refuse(name, Problem.IDENTIFIER, "is an identifier: its values are all distinct.")
    refuse(name, Problem.TOO_MANY_LEVELS, f"has more than the limit of {MAX_LEVELS} levels.")
