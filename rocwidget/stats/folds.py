"""Draws that keep each group's rows together: folds, and bootstrap samples."""

from dataclasses import dataclass

import numpy as np

from .arrays import Ints, Mask


@dataclass(frozen=True, eq=False)
class Strata:
    """The groups by the classes that they hold. Without `groups`, each row is its own."""

    groups: Ints | None
    only_controls: Ints
    both: Ints
    only_cases: Ints
    neither: Ints

    @classmethod
    def of(cls, is_case: Mask, is_control: Mask, groups: Ints | None) -> "Strata":
        if groups is not None:
            is_case, is_control = np.bincount(groups, is_case) > 0, np.bincount(groups, is_control) > 0
        kinds = is_control & ~is_case, is_control & is_case, is_case & ~is_control, ~is_case & ~is_control
        return cls(groups, *map(np.flatnonzero, kinds))

    @property
    def most_folds(self) -> int:
        """So that each has a case and a control."""
        return len(self.both) + min(len(self.only_controls), len(self.only_cases))

    def deal(self, folds: int, generator: np.random.Generator) -> np.ndarray:
        """Each row's fold. Groups are dealt in turn, a shuffled stratum at a time."""
        strata = self.only_controls, self.both, self.only_cases, self.neither
        order = np.concatenate([generator.permutation(stratum) for stratum in strata])
        fold_of = np.empty(len(order), dtype=np.int8)
        fold_of[order] = np.arange(len(order)) % folds
        return fold_of if self.groups is None else fold_of[self.groups]


def draw_with_replacement(n: int, groups: Ints | None, generator: np.random.Generator) -> Ints:
    """The rows of one bootstrap sample."""
    if groups is None:
        return generator.integers(n, size=n)
    n_groups = int(groups.max()) + 1
    times = np.bincount(generator.integers(n_groups, size=n_groups), minlength=n_groups)
    return np.repeat(np.arange(n), times[groups])
