"""Each user's ten recommendations, with their titles, from a folder of daily Parquet files.

Usage: python nightly.py DAYS TITLES OUTPUT

The files in DAYS have columns such as user and movie, and TITLES has movie and title.
"""

import sys

import nodekin

days, titles, output = sys.argv[1:]
graph = nodekin.read(days, attributes=titles)
print(graph.summary)
graph.predict(k=10, show="title").save(output)
