"""Each user's ten recommendations, with their titles, from a folder of daily Parquet files.

Usage: python nightly.py DAYS TITLES MODEL OUTPUT

The files in DAYS have columns such as user and movie, and TITLES has movie and title. The first
night fits MODEL, and later nights reuse it.
"""

import sys
from pathlib import Path

import nodekin

days, titles, model, output = sys.argv[1:]
graph = nodekin.read(days, attributes=titles)
print(graph.summary)
if Path(model).exists():
    links = graph.predict(k=10, show="title", model=model)
else:
    links = graph.predict(k=10, show="title", save_model=model)
links.save(output)
