"""Time and memory as the rows grow."""

import tracemalloc
from collections.abc import Iterator
from time import perf_counter

import rocwidget as rw

from .measure import milliseconds, seconds, table

HEADER = ("Rows", "A tick with ten predictors, ms", "Per million rows", "Peak memory to open", "Peak memory in a tick")


def row(n: int) -> list[str]:
    """Memory is what the widget allocates, as a multiple of the table's size."""
    data = table(n)
    size = data.memory_usage().sum()

    def tick() -> None:
        widget.predictors = widget.predictors[::-1]

    tracemalloc.start()
    widget = rw.ROCWidget(data, "y ~ .")
    opening = tracemalloc.get_traced_memory()[1]
    tick()
    ticking = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    time = seconds(tick, budget=5, clock=perf_counter)
    widget.close()
    return [
        f"{n:,}",
        milliseconds(time),
        milliseconds(time / n * 1e6),
        f"{opening / size:.1f}×",
        f"{ticking / size:.1f}×",
    ]


def rows() -> Iterator[list[str]]:
    rw.ROCWidget(table(100), "y ~ .").close()
    return map(row, (1_000_000, 3_000_000, 10_000_000))
