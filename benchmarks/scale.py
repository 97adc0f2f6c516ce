"""Time and memory as the rows grow, each size in a fresh process."""

import resource
import sys
import time
from collections.abc import Iterator

from .measure import milliseconds, python, table

HEADER = ("Rows", "Open the widget on ten predictors, ms", "Per million rows", "Peak memory added, in tables")


def rows() -> Iterator[list[str]]:
    for n in (1_000_000, 3_000_000, 10_000_000):
        elapsed, memory = map(float, python("-m", "benchmarks.scale", str(n)).split())
        yield [f"{n:,}", milliseconds(elapsed), milliseconds(elapsed / n * 1e6), f"{memory:.1f}"]


if __name__ == "__main__":
    import rocwidget as rw

    def peak() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

    rw.ROCWidget(table(100), "y ~ .")
    before, data = peak(), table(int(sys.argv[1]))
    start = time.perf_counter()
    widget = rw.ROCWidget(data, "y ~ .")
    elapsed = time.perf_counter() - start
    widget.predictors = widget.predictors[::-1]
    print(elapsed, (peak() - before) / data.memory_usage().sum() - 1)
