"""Finds the subjects that two sets of scores share."""

import numpy as np

from ..stats.arrays import Ints
from ..stats.scores import Scores

_UNPAIRED = "If these are different subjects, pass paired=False."


def shared_subjects(first: Scores, second: Scores, paired: bool | None) -> tuple[Ints, Ints] | None:
    """Each shared subject's place among `first`'s and among `second`'s; None for different samples."""
    if paired is False:
        return None
    a, b = first.rows, second.rows
    if a.source_index.equals(b.source_index):
        both = a.used & b.used
        in_first, in_second = np.flatnonzero(both[a.used]), np.flatnonzero(both[b.used])
    elif a.index is None or b.index is None:
        if len(a.used) == len(b.used):
            raise ValueError(f"Only one of the two has row labels, so their rows cannot be matched. {_UNPAIRED}")
        in_first = in_second = np.zeros(0, dtype=np.int64)
    elif a.labels.is_unique and b.labels.is_unique:
        found = b.labels.get_indexer(a.labels)
        in_first, in_second = np.flatnonzero(found >= 0), found[found >= 0]
    elif a.labels.isin(b.labels).any():
        raise ValueError(
            f"The two have different indexes with repeated labels, so their rows cannot be matched. {_UNPAIRED}"
        )
    else:
        in_first = in_second = np.zeros(0, dtype=np.int64)

    differing = np.count_nonzero(first.is_case[in_first] != second.is_case[in_second])
    if len(in_first) and not differing:
        return in_first, in_second
    if differing:
        raise ValueError(
            f"The outcomes ({first.classes} and {second.classes}) differ in {differing:,} of the {len(in_first):,} "
            f"rows that share a label. If these are the same subjects, keep their index in both tables. {_UNPAIRED}"
        )
    if paired:
        raise ValueError(f"The two share no rows. {_UNPAIRED}")
    return None
