"""Wrote the folder 0.2.0 beside it. It needs that release's package on the path.

The tests check that what it stored still opens whole, so the files are never written again.
"""

import contextlib
import pickle
import tempfile
from pathlib import Path

import numpy as np

import nodekin
from nodekin import cluster

FOLDER = Path(__file__).resolve().parent / "0.2.0"
SHOP = {"user": [1, 1, 2, 2, 3, 3], "item": [1, 2, 1, 7, 2, 7]}
FILES = {
    "shop.csv": "user,item\n1,1\n1,2\n2,1\n2,7\n3,2\n3,7\n3,left:9\n",
    "log.csv": "sender,receiver,amount,time\na,b,2,1\nb,c,3,2\nc,d,1,3\na,c,4,4\nd,a,5,5\n",
    "pets.net": '*Vertices 4 2\n1 "Rex"\n2 "Ann"\n3 "Rex"\n4 "Tom"\n*Edges\n1 3\n2 3\n2 4\n',
}


def make_graphs() -> dict[str, nodekin.Graph]:
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, text in FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        return {
            "file": nodekin.read("shop.csv"),
            "log": nodekin.read("log.csv", min_weight=2),
            "labels": nodekin.read("pets.net"),
            "integers": nodekin.Graph(SHOP),
            "tuples": nodekin.Graph([((0, 1), (0, 1)), ((0, 1), "x"), (2, "x")], two_mode=True),
            "matrix": nodekin.Graph(
                np.array([[1, 1, 0, 0], [0, 1, 1, 1], [0, 0, 1, 1]]), two_mode=True
            ),
        }


def main() -> None:
    assert nodekin.__version__ == "0.2.0"
    FOLDER.mkdir()
    graphs = make_graphs()
    shop, log = graphs["integers"], graphs["log"]
    results = {
        "top": shop.predict("l3"),
        "both sides": shop.similar("cn", k=1),
        "of a file": graphs["file"].similar("cn", k=1),
        "by side": shop.predict("l3").by_side(),
        "joined": nodekin.concat([shop.similar("cn", k=1), nodekin.Graph(SHOP).predict("l3")]),
        "matrix": shop.matrix("pa"),
        "one mode": log.similar("cn", k=1),
        "evaluation": log.evaluate_links("cn,pa", runs=2, holdout=0.3),
    }
    for result in results.values():
        repr(result)  # As in a notebook. It fills caches, which are then pickled too.
    (FOLDER / "graphs.pickle").write_bytes(pickle.dumps(graphs))
    (FOLDER / "results.pickle").write_bytes(pickle.dumps(results))
    cluster.similar(graphs["file"], "cn", k=1, folder=FOLDER / "parts", parts=2)


if __name__ == "__main__":
    main()
