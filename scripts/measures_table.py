"""Prints docs/measures/README.md, from what `nodekin measures` says. `make docs` saves it."""

import json
import re
import subprocess
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent.parent / "build/nodekin"
COLUMNS = ["name", "title", "formula", "parameters", "weights", "direction", "cost", "source"]
INTRODUCTION = """\
# The measures

[Which measure?](../which-measure.md) says what to use. The definitions and odd cases are in
[`auto`](auto.md), [proximity measures](proximity.md) and [role measures](roles.md).
`make docs` writes this page from `nodekin measures`.

k is a degree, s a strength, w a weight, m the number of edges, and z a common neighbour of x and y.
A is the adjacency matrix, P its rows scaled to sum to 1, and L⁺ the pseudoinverse of the Laplacian.
log is the natural logarithm. A parameter's default comes first. *Weights* and *direction* say
whether the measure reads them. The *cost* of one node's list is that of its surroundings (`local`),
of a pass over the graph (`pass`), or of an n × n matrix that all nodes share (`dense`)."""
FAMILIES = {
    "proximity": "Proximity: how closely two nodes are linked",
    "role": "Role: how alike two nodes look",
}


def cell(column: str, text: str) -> str:
    if column in ("name", "parameters"):
        return " ".join(f"`{word}`" for word in text.split()).replace("|", r"\|")
    return re.sub(r"[|*]", r"\\\g<0>", text)


def main() -> None:
    measures = json.loads(subprocess.check_output([PROGRAM, "measures", "--format", "json"]))
    print(INTRODUCTION)
    for family, heading in FAMILIES.items():
        print(f"\n## {heading}\n")
        print(f"| {' | '.join(map(str.capitalize, COLUMNS))} |\n{'|---' * len(COLUMNS)}|")
        for measure in measures:
            if measure["family"] == family:
                print(f"| {' | '.join(cell(column, measure[column]) for column in COLUMNS)} |")


if __name__ == "__main__":
    main()
