"""Statistics for many markers at once. `values` has a row per marker and a column per subject."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from .arrays import Floats, Ints, Mask
from .cancellation import checkpoint

# This many values, with the arrays made from them, fit the processor's cache.
_BLOCK = 2**15
# Markers in one block share their permutations, which matters more than the cache.
_PERMUTATION_BLOCK = 2**22
_EXCEEDANCES = 20


@dataclass(frozen=True, eq=False)
class MarkerStatistics:
    """An entry per marker. Higher values point to a case, except in `itmd_lower`."""

    n_cases: Ints
    n_controls: Ints
    auc: Floats
    auc_variance: Floats
    p_value: Floats
    itmd: Floats
    itmd_lower: Floats
    std: Floats


def screen_markers(values: Floats, is_case: Mask) -> MarkerStatistics:
    """Each marker's statistics on its own complete rows; NaN where those lack a class.

    The variance is that of DeLong et al. (1988), the p-value is Mann and Whitney's with tie and
    continuity corrections, and the standard deviation has the divisor n - 1.
    """
    n_cases, n_controls = _class_sizes(values, is_case)
    auc, variance, p_value, itmd, itmd_lower, std = np.full((6, len(values)), np.nan)
    for markers, ascending, cases in _sorted_blocks(values, is_case, n_cases, n_controls, _BLOCK):
        centred = _centred(ascending)
        of_cases, of_controls = _split_classes(centred, cases, _is_new(ascending))
        auc[markers], variance[markers], p_value[markers] = _rank_statistics(of_cases, of_controls)
        itmd[markers], itmd_lower[markers] = _itmds(of_cases, of_controls)
        std[markers] = np.sqrt(_variances(centred))
    return MarkerStatistics(n_cases, n_controls, auc, variance, p_value, itmd, itmd_lower, std)


def itmd_p_values(values: Floats, is_case: Mask, seed: int | None) -> Floats:
    """Permutation tests of the ITMD in both directions, with the smaller p-value doubled.

    A test stops at 20 exceedances (Besag and Clifford 1991), or else after 100 permutations for
    each marker in the screen and at least 2,000, so that its p-value can survive a correction.
    """
    most = max(100 * len(values), 2000)
    p_values = np.full(len(values), np.nan)
    blocks = _sorted_blocks(values, is_case, *_class_sizes(values, is_case), _PERMUTATION_BLOCK)
    for markers, ascending, cases in blocks:
        # The direction "lower" is the direction "higher" of the negated marker.
        ascending, cases = np.vstack([ascending, -ascending[:, ::-1]]), np.vstack([cases, cases[:, ::-1]])
        one_sided = _sequential_p_values(ascending, cases, most, np.random.default_rng(seed))
        p_values[markers] = np.minimum(2 * one_sided.reshape(2, -1).min(axis=0), 1)
    return p_values


def benjamini_hochberg(p: Floats) -> Floats:
    """The q-values of Benjamini and Hochberg (1995). A NaN stays, and does not count as a test."""
    tests = np.count_nonzero(~np.isnan(p))
    largest_first = np.argsort(p)[:tests][::-1]
    q = np.full(len(p), np.nan)
    q[largest_first] = np.minimum.accumulate(p[largest_first] * tests / np.arange(tests, 0, -1))
    return q


class Screen:
    """Markers without gaps, sorted once so that their AUCs under any weights are cheap."""

    def __init__(self, values: Floats, is_case: Mask) -> None:
        self._is_case = is_case
        self._blocks = [self._sort(values[rows]) for rows in _slices(len(values), len(is_case))]

    def _sort(self, values: Floats) -> tuple[np.ndarray, np.ndarray]:
        """The controls in ascending order, and how many lie below, and at or below, each case."""
        order = values.argsort(axis=1)
        is_control = ~self._is_case[order]
        bounds = np.empty((2, *values.shape), dtype=np.int32)
        counts = _below_and_up_to(is_control, _is_new(np.take_along_axis(values, order, axis=1)))
        np.put_along_axis(bounds, order[None], np.array(counts), axis=2)
        controls = _pick(order, is_control).astype(np.int32)
        # As positions in the flattened running totals, which have a row per marker and start at zero.
        bounds += (controls.shape[1] + 1) * np.arange(len(values), dtype=np.int32)[:, None]
        return controls, bounds.compress(self._is_case, axis=2)

    def aucs(self, weights: Floats | None = None) -> Floats:
        """Each marker's weighted Mann-Whitney statistic; NaN if a class has no weight."""
        weights = np.ones(len(self._is_case)) if weights is None else np.asarray(weights, dtype=float)
        case_weights = weights[self._is_case]
        pairs = case_weights.sum() * weights[~self._is_case].sum()
        doubled_wins = [np.empty(0)]
        for controls, (below, up_to) in self._blocks:
            checkpoint()
            totals = np.zeros((len(controls), controls.shape[1] + 1))
            np.cumsum(weights.take(controls), axis=1, out=totals[:, 1:])
            doubled_wins.append(np.vecdot(totals.take(below) + totals.take(up_to), case_weights))
        return np.concatenate(doubled_wins) / (2 * pairs if pairs else np.nan)


def _slices(rows: int, columns: int, size: int = _BLOCK) -> Iterator[slice]:
    """Runs of rows that hold about `size` values."""
    step = max(size // max(columns, 1), 1)
    for start in range(0, rows, step):
        checkpoint()
        yield slice(start, start + step)


def _class_sizes(values: Floats, is_case: Mask) -> tuple[Ints, Ints]:
    n_cases = np.full(len(values), np.count_nonzero(is_case), dtype=np.int64)
    n_controls = len(is_case) - n_cases
    for rows in _slices(len(values), len(is_case)):
        missing = np.isnan(values[rows])
        if missing.any():
            n_cases[rows] -= np.count_nonzero(missing & is_case, axis=1)
            n_controls[rows] -= np.count_nonzero(missing & ~is_case, axis=1)
    return n_cases, n_controls


def _sorted_blocks(
    values: Floats, is_case: Mask, n_cases: Ints, n_controls: Ints, size: int
) -> Iterator[tuple[Ints, Floats, Mask]]:
    """Markers with the same class sizes, their values ascending without the gaps, and which are cases'."""
    usable = np.flatnonzero((n_cases > 0) & (n_controls > 0))
    sizes = n_cases[usable] * len(is_case) + n_controls[usable]
    by_size = sizes.argsort(kind="stable")
    for alike in np.split(usable[by_size], np.flatnonzero(np.diff(sizes[by_size])) + 1):
        for rows in _slices(len(alike), len(is_case), size):
            markers = alike[rows]
            block = np.asarray(values[markers], dtype=float, order="C")
            cases = np.tile(is_case, (len(markers), 1))
            if np.isnan(block[0]).any():
                present = ~np.isnan(block)
                block, cases = _pick(block, present), _pick(cases, present)
            order = block.argsort(axis=1)
            order += block.shape[1] * np.arange(len(block))[:, None]
            yield markers, block.take(order), cases.take(order)


def _pick(array: np.ndarray, chosen: Mask) -> np.ndarray:
    """The chosen entries, of which every row has equally many."""
    return array.compress(chosen.ravel()).reshape(len(array), -1)


def _centred(ascending: Floats) -> Floats:
    """Less the median, so that a distant origin costs no digits and a constant is exactly zero."""
    return ascending - ascending[:, [ascending.shape[1] // 2]]


def _is_new(ascending: Floats) -> Mask:
    """Whether each value, after the first, differs from the one before it."""
    return ascending[:, 1:] != ascending[:, :-1]


def _below(members: Mask, is_new: Mask) -> np.ndarray:
    """At each position, the number of `members` with a lower value."""
    counts = np.zeros(members.shape, dtype=np.int32)
    np.cumsum(members[:, :-1], axis=1, out=counts[:, 1:])
    if not is_new.all():
        # Tied values take the count of the first among them.
        counts[:, 1:] *= is_new
        np.maximum.accumulate(counts, axis=1, out=counts)
    return counts


def _below_and_up_to(members: Mask, is_new: Mask) -> tuple[np.ndarray, np.ndarray]:
    """At each position, the number of `members` with a lower value, and with no higher value."""
    below = _below(members, is_new)
    if is_new.all():
        return below, below + members
    above = _below(members[:, ::-1], is_new[:, ::-1])[:, ::-1]
    return below, int(np.count_nonzero(members[0])) - above


class _Class(NamedTuple):
    """One class's values, ascending, with how many of its own and of the other class lie below each, and up to it.

    Counts that are the same for every marker have a single row.
    """

    values: Floats
    own_below: Ints
    own_up_to: Ints
    others_below: Ints
    others_up_to: Ints


def _positions(members: Mask) -> Ints:
    """In the flattened array, with a row for each marker."""
    return np.flatnonzero(members).reshape(len(members), -1)


def _split_classes(values: Floats, cases: Mask, is_new: Mask) -> Iterator[_Class]:
    """The cases, then the controls."""
    classes = cases, ~cases
    counts = [] if is_new.all() else [_below_and_up_to(members, is_new) for members in classes]
    for side, members in enumerate(classes):
        positions = _positions(members)
        if counts:
            yield _Class(values.take(positions), *(each.take(positions) for each in counts[side] + counts[1 - side]))
            continue
        # Without ties, whoever comes before a subject lies below it.
        own = np.arange(positions.shape[1])[None]
        others = positions - own
        others -= values.shape[1] * np.arange(len(values))[:, None]
        yield _Class(values.take(positions), own, own + 1, others, others)


def _variances(values: Floats) -> Floats:
    """Of each row, with the divisor n - 1."""
    deviations = values - values.mean(axis=1, keepdims=True)
    return np.vecdot(deviations, deviations) / (values.shape[1] - 1)


def _rank_statistics(cases: _Class, controls: _Class) -> tuple[Floats, Floats, Floats]:
    """The AUC, its variance and the Mann-Whitney p-value."""
    # How many of the other class each subject exceeds, with a tie as half.
    case_wins, control_wins = (0.5 * (each.others_below + each.others_up_to) for each in (cases, controls))
    n_cases, n_controls = case_wins.shape[1], control_wins.shape[1]
    n, pairs, wins = n_cases + n_controls, n_cases * n_controls, case_wins.sum(axis=1)

    variance = np.full(len(wins), np.nan)
    if min(n_cases, n_controls) > 1:
        variance = (n_cases * _variances(case_wins) + n_controls * _variances(control_wins)) / pairs**2

    cubed_ties = np.zeros(len(wins))
    for each in (cases, controls):
        tied = (each.others_up_to - each.others_below + (each.own_up_to - each.own_below)).astype(float)
        cubed_ties += np.vecdot(tied, tied)
    null_variance = pairs / 12 * (n + 1 - (cubed_ties - n) / (n * (n - 1)))
    # A constant marker has no variance, and no excess either.
    z = np.maximum(np.abs(wins - pairs / 2) - 0.5, 0) / np.sqrt(np.maximum(null_variance, 1e-300))
    return wins / pairs, variance, 2 * ndtr(-z)


def _itmds(cases: _Class, controls: _Class) -> tuple[Floats, Floats]:
    """In the direction "higher", and in the direction "lower"."""
    n_controls = controls.values.shape[1]

    def mean_above(values: Floats, controls_below: Ints) -> Floats:
        return np.vecdot(_tail_weights(controls_below, n_controls), values)

    def mean_below(values: Floats, controls_up_to: Ints) -> Floats:
        return mean_above(values[:, ::-1], n_controls - controls_up_to[:, ::-1])

    higher = mean_above(cases.values, cases.others_below) - mean_above(controls.values, controls.own_below)
    return higher, mean_below(controls.values, controls.own_up_to) - mean_below(cases.values, cases.others_up_to)


def _tail_weights(controls_below: Ints, n_controls: int) -> Floats:
    """The weights that give, from one class's ascending values, its mean above a control, averaged over controls."""
    # The number of tails that hold each member. The maximum is in all, standing in for the empty ones.
    tails = controls_below.astype(float)
    tails[:, -1] = n_controls
    starting_here = np.diff(tails.ravel(), prepend=0).reshape(tails.shape)
    starting_here[:, 0] = tails[:, 0]
    starting_here *= 1 / (n_controls * np.arange(tails.shape[1], 0, -1))
    return np.cumsum(starting_here, axis=1, out=starting_here)


def _itmd_weights(cases: Mask, controls_below: Ints) -> Floats:
    """The weights whose product with the ascending values is the ITMD.

    The ITMD is the mean, over the controls, of the cases' mean above that control less the
    controls' mean above it. An empty tail's mean is its class's maximum.
    """
    n_controls = int(np.count_nonzero(~cases[0]))
    weights = np.empty(cases.size)
    for members, sign in ((cases, 1), (~cases, -1)):
        positions = _positions(members)
        weights[positions] = sign * _tail_weights(controls_below.take(positions), n_controls)
    return weights.reshape(cases.shape)


def _sequential_p_values(ascending: Floats, cases: Mask, most: int, generator: np.random.Generator) -> Floats:
    """One-sided p-values. Markers with the same ties, or none, share the weights of each permutation."""
    n = cases.shape[1]
    is_new, centred = _is_new(ascending), _centred(ascending)
    to_reach = -1e-9 * (ascending[:, -1] - ascending[:, 0])  # Equal but for rounding counts as reached.
    for rows in _slices(len(cases), n):
        weights = _itmd_weights(cases[rows], _below(~cases[rows], is_new[rows]))
        to_reach[rows] += np.vecdot(weights, centred[rows])
    by_ties = defaultdict(list)
    for marker, ties in enumerate(is_new):
        by_ties[ties.tobytes()].append(marker)
    running = [np.array(markers) for markers in by_ties.values()]

    p_values, exceedances = np.empty(len(cases)), np.zeros(len(cases), dtype=np.int64)
    drawn = 0
    while running and drawn < most:
        # Most tests stop early, so the batches start small.
        batch = min(max(drawn, 2 * _EXCEEDANCES), max(_BLOCK // n, 1), most - drawn)
        shuffled = generator.permuted(np.tile(np.arange(n), (batch, 1)), axis=1) < np.count_nonzero(cases[0])
        unfinished = []
        for markers in running:
            checkpoint()
            itmds = centred[markers] @ _itmd_weights(shuffled, _below(~shuffled, is_new[markers[:1]])).T
            so_far = exceedances[markers, None] + np.cumsum(itmds >= to_reach[markers, None], axis=1)
            exceedances[markers] = so_far[:, -1]
            stopped = so_far[:, -1] >= _EXCEEDANCES
            needed = drawn + 1 + (so_far[stopped] < _EXCEEDANCES).sum(axis=1)
            p_values[markers[stopped]] = _EXCEEDANCES / needed
            if not stopped.all():
                unfinished.append(markers[~stopped])
        running, drawn = unfinished, drawn + batch
    return np.where(exceedances < _EXCEEDANCES, (exceedances + 1) / (most + 1), p_values)
