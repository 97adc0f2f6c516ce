"""rapidstats, in a process of its own because it can crash. Prints each run's seconds and answer."""

import sys
import time

import rapidstats

from .measure import table

job, data = sys.argv[1], table(int(sys.argv[2]))
y, score = data.y.to_numpy(), data.x0.to_numpy()
for _ in range(8):
    start = time.process_time()
    if job == "auc":
        answer = [rapidstats.metrics.roc_auc(y, score)]
    else:
        answer = list(rapidstats.Bootstrap(iterations=2000).roc_auc(y, score)[::2])
    print(time.process_time() - start, *answer, flush=True)
