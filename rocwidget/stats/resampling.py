"""The one mechanism behind every bootstrap, permutation and cross-validation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from numbers import Integral
from threading import Lock
from typing import Any

import numpy as np

from .arrays import Floats
from .cancellation import checkpoint, in_background

Task = Callable[[np.random.Generator, int], Floats]

# Array elements touched per block: small enough for the cache, large enough to hide a call's cost.
_BLOCK_ELEMENTS = 2**17
# With less work than this in all, starting threads costs more than it gains.
_THREADED_ELEMENTS = 2**22


def resample(task: Task, resamples: int, *, seed: int | None, size: int, label: str, threads: bool = True) -> Floats:
    """Stack `task(generator, count)` over blocks of resamples, each of which touches `size` elements.

    The blocks and their seeds depend on the arguments alone, so the numbers are the same with any
    number of workers. `threads` is false for tasks that would only contend for the interpreter.
    """
    from joblib import Parallel, delayed
    from joblib.parallel import get_active_backend
    from tqdm import tqdm

    if not isinstance(resamples, Integral) or resamples < 1:
        raise ValueError(f"resamples must be a whole number of at least 1, not {resamples!r}.")
    per_block = min(max(_BLOCK_ELEMENTS // size, 1), 256)
    counts = [min(per_block, resamples - start) for start in range(0, resamples, per_block)]
    seeds = np.random.SeedSequence(seed).spawn(len(counts))

    _, workers = get_active_backend()
    if workers is None and threads and resamples * size >= _THREADED_ELEMENTS and not in_background():
        workers = -1
    # joblib hands out jobs one at a time, so group the blocks into few jobs.
    per_job = -(-len(counts) // 32) if size < _BLOCK_ELEMENTS * 8 else 1
    jobs = (
        delayed(_run_blocks)(task, seeds[start : start + per_job], counts[start : start + per_job])
        for start in range(0, len(counts), per_job)
    )
    results = []
    with tqdm(total=resamples, desc=label, delay=1, leave=False, disable=in_background()) as progress:
        for result in Parallel(n_jobs=workers, prefer="threads", return_as="generator")(jobs):
            results.append(result)
            progress.update(len(result))
    return np.concatenate(results)


def one_by_one(draw: Callable[[np.random.Generator], Any], generator: np.random.Generator, count: int) -> Floats:
    """Makes a task, through `functools.partial`, of a function that does a single resample."""
    return np.array([draw(generator) for _ in range(count)], dtype=float)


def _run_blocks(task: Task, seeds: list[np.random.SeedSequence], counts: list[int]) -> Floats:
    results = []
    with _single_threaded_blas():
        for seed, count in zip(seeds, counts, strict=True):
            checkpoint()
            results.append(task(np.random.default_rng(seed), count))
    return np.concatenate(results)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


_limits: list[Any] = []
_limits_lock = Lock()


@contextmanager
def _single_threaded_blas() -> Iterator[None]:
    """The limit is the whole process's, so the first thread in sets it and the last one out lifts it."""
    with _limits_lock:
        _limits.append(None if _limits else _thread_pools().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _limits_lock:
            if limit := _limits.pop():
                limit.restore_original_limits()
