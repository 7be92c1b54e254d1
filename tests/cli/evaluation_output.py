"""Reading what `nodekin evaluate` prints and writes, and a small graph to evaluate."""

import csv

KITE = "a b\nb c\nc a\nc d\n"


def means(finished, metric="auc"):
    return {row["measure"]: float(row["mean"]) for row in finished.rows if row["metric"] == metric}


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
