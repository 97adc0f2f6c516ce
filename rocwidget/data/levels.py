"""Which cells are spellings of one level, and the order of the levels."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence

from . import bands, spelling
from .cells import Cells


def level_key(cell: Hashable, paired: Collection[str] = (), *, fold_all: bool = False) -> Hashable:
    """What all spellings of a level share. Case counts, except with `fold_all` and in the `paired` words."""
    number = spelling.as_number(cell)
    if number is not None and math.isfinite(number):
        # A long record number has more digits than a float can tell apart.
        return number if abs(number) < 2**53 else str(cell)
    if paired and spelling.answer(cell) in paired:
        return spelling.unaccented(cell)
    return spelling.folded(cell) if fold_all else spelling.wording(cell)


def group_spellings(
    cells: Cells, among: Collection[Hashable], *, fold_all: bool = False
) -> dict[Hashable, list[Hashable]]:
    """The levels `among` the cells, in order and in their commonest spelling, each with all its spellings."""
    paired = spelling.paired_words(among)
    spellings: dict[Hashable, list[Hashable]] = defaultdict(list)
    for cell in among:
        spellings[level_key(cell, paired, fold_all=fold_all)].append(cell)
    groups = {}
    for group in spellings.values():
        commonest = min(group, key=lambda cell: (-cells.totals.get(cell, 0), str(cell)))
        groups[commonest] = group
    if cells.is_ordered or (cells.is_category and not _are_bands_sorted_as_text(list(groups))):
        return groups
    return {level: groups[level] for level in bands.in_order(groups)}


def match_level(cell: Hashable, levels: Sequence[Hashable], *, fold_all: bool) -> int | None:
    """The position of the level that `cell` is a spelling of."""
    if cell in levels:
        return levels.index(cell)
    paired = spelling.paired_words(levels)
    key = level_key(cell, paired, fold_all=fold_all)
    for position, level in enumerate(levels):
        if key == level_key(level, paired, fold_all=fold_all) or _same_truth(cell, level):
            return position
    return None


def _same_truth(first: Hashable, second: Hashable) -> bool:
    """A boolean is the same level as its name in text."""
    is_boolean = isinstance(first, bool) or isinstance(second, bool)
    return is_boolean and spelling.folded(first) == spelling.folded(second)


def _are_bands_sorted_as_text(levels: list[Hashable]) -> bool:
    """Whether the order is only the alphabet's, as `.astype("category")` leaves it.

    One level moved to the front is somebody's choice of a reference, and is kept.
    """
    return levels == sorted(levels, key=str) and bands.are_bands(levels) and levels[1:] != bands.in_order(levels[1:])
