"""Lets whoever started a long computation follow it, and abandon it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class Cancelled(Exception):
    pass


@dataclass
class Job:
    """`report` hears of the share of the work that is done."""

    report: Callable[[float], None] = lambda share: None
    is_cancelled: bool = False


_job: ContextVar[Job | None] = ContextVar("job", default=None)


@contextmanager
def running(job: Job) -> Iterator[None]:
    """Within the block, work raises `Cancelled` once the job is cancelled."""
    token = _job.set(job)
    try:
        yield
    finally:
        _job.reset(token)


def current_job() -> Job | None:
    return _job.get()


def checkpoint() -> None:
    job = _job.get()
    if job is not None and job.is_cancelled:
        raise Cancelled
