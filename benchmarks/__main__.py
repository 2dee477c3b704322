"""`make bench`, or `make bench ARGS="engine page"` for some of it."""

import importlib
import sys

for section in sys.argv[1:] or ("basins", "engine", "page", "features", "answers"):
    print(f"\n== {section}", flush=True)
    importlib.import_module(f"benchmarks.{section}").main()
