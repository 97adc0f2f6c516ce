"""What a column's name says about it."""

import re
from collections.abc import Hashable

import pandas as pd

from ..text import listing
from .spelling import unaccented

_COUNTED = (
    "patient|pat|pt|subject|subj|participant|person|record|rec|row|case|study|sample|specimen|serial|sequence|seq"
    "|obs|observation|respondent|hospital|chart|admission|encounter|visit|accession|registration|medical record"
)
_NUMBER = "id|no|nr|num|number|code|code number|index|#"
_IDENTIFIER = re.compile(
    rf"(.* )?(id|identifier|mrn)( \d+)?|id .*|({_COUNTED}) ?({_NUMBER})?|{_NUMBER}"
    r"|unnamed \d+|level \d|index level \d|row ?names?|idx|[pesu]id|u?subjid|seqn|s no|sl no|sr no"
)
# Headers that R and polars give to a column of row names.
_NO_NAME = {"", "...1"}
_UNNAMED = re.compile(r"Unnamed: [1-9]\d*")

_OUTCOMES = {"outcome", "target", "death", "died", "dead", "deceased", "mortality"}
_LIKELY_OUTCOMES = {"y", "label", "class", "classification", "diagnosis", "disease", "event", "case", "biopsy"}
_POSSIBLE_OUTCOMES = {"status", "category", "result", "response", "survived", "endpoint", "gold standard"}
_SEX = re.compile(r"\b(sex|sexe|sexo|male|female|geschlecht)\b|gender|gendr")


def check_header(frame: pd.DataFrame) -> None:
    """Refuse a table whose names show that its file was read with the wrong options."""
    names = frame.columns.tolist()
    if len(names) == 1 and (separator := re.search(r"[;\t|]", str(names[0]))):
        raise ValueError(f"The table has one column, {str(names[0])[:60]!r}. Read the file with sep={separator[0]!r}.")
    unnamed = [position for position, name in enumerate(names) if _UNNAMED.fullmatch(str(name))]
    filled = [names[position] for position in unnamed if frame.iloc[:, position].notna().any()]
    if filled and 2 * len(filled) >= len(names) - len(unnamed) + len(filled):
        raise ValueError(
            f"The table's columns have no names ({listing(map(repr, filled), most=3)}), as if a title stood above "
            "them. Read the file with header= set to the row that holds the names."
        )


def is_identifier_name(name: Hashable) -> bool:
    return str(name).strip() in _NO_NAME or bool(_IDENTIFIER.fullmatch(_in_words(name)))


def is_sex_name(name: Hashable) -> bool:
    return bool(_SEX.search(_in_words(name)))


def outcome_likeness(name: Hashable) -> int:
    """How surely the name is an outcome's, from 0 (not at all) to 4."""
    words = _in_words(name)
    if words in _OUTCOMES:
        return 4
    if words in _LIKELY_OUTCOMES:
        return 3
    # Only the surest words count inside a longer name: "smoking status" and "NYHA class" are predictors.
    if _OUTCOMES.intersection(words.split()) and not words.startswith(("cause", "time", "days", "family")):
        return 2
    return 1 if words in _POSSIBLE_OUTCOMES else 0


_WORD_BREAK = re.compile(r"[^\w#]+|_+|(?<=[a-z])(?=[A-Z])")


def _in_words(name: Hashable) -> str:
    """A name as lower-case words: PatientID and patient_id are both "patient id"."""
    return unaccented(_WORD_BREAK.sub(" ", str(name)))
