"""Measures rocwidget beside its peers, and prints the tables of docs/performance.md.

Usage: python -m benchmarks [library] [studies] [browser] [workloads] [scale]
"""

import sys
from importlib import import_module

from .measure import machine

SECTIONS = ("library", "studies", "browser", "workloads", "scale")

print(machine())
for section in sys.argv[1:] or SECTIONS:
    module = import_module(f".{section}", __package__)
    print(f"\n| {' | '.join(module.HEADER)} |\n|{'---|' * len(module.HEADER)}")
    for row in module.rows():
        print(f"| {' | '.join(row)} |", flush=True)
