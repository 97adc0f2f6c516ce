"""Lets another thread abandon a long computation."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

_signal: ContextVar[Event | None] = ContextVar("cancellation", default=None)


class Cancelled(Exception):
    pass


@contextmanager
def cancellable(signal: Event) -> Iterator[None]:
    """Within the block, work runs in the background and raises `Cancelled` once `signal` is set."""
    token = _signal.set(signal)
    try:
        yield
    finally:
        _signal.reset(token)


def in_background() -> bool:
    return _signal.get() is not None


def checkpoint() -> None:
    signal = _signal.get()
    if signal is not None and signal.is_set():
        raise Cancelled
