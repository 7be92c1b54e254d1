"""`roles` beside scikit-learn's k-means on the same signatures."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score as nmi

from bench import labelled
from bench.harness import SHARED, available, graph, nodekin, print_table, scratch, verdict
from bench.role_quality import TUNED_ON

SEEDS = range(10)
Case = tuple[str, list[object], Path]


def real() -> Iterator[Case]:
    folder = SHARED / "data/roles"
    for name in TUNED_ON:
        yield name, [folder / f"{name}.edges"], folder / f"{name}.labels"


def others() -> Iterator[Case]:
    for one in labelled.unseen():
        *words, _, labels = labelled.save(one, Path(scratch().name))
        yield one[0], words, Path(str(labels))


def compare(title: str, cases: Iterator[Case]) -> None:
    names, scores = [], []
    for name, words, path in cases:
        label_of = dict(line.split(maxsplit=1) for line in path.read_text().splitlines())
        features = nodekin("embed", *words, runs=1).table().set_index("node").dropna()
        labels = [label_of[str(node)] for node in features.index]
        k = len(set(labels))
        found = [
            nodekin("roles", *words, *count, runs=1).table().set_index("node")["role"]
            for count in ([], ["-k", k])
        ]
        theirs = [
            np.mean(
                [
                    nmi(labels, KMeans(k, n_init=starts, random_state=seed).fit_predict(features))
                    for seed in SEEDS
                ]
            )
            for starts in (1, 10)
        ]
        names.append(f"{name} ({k} labels, {found[0].max()} chosen)")
        scores.append([*(nmi(labels, roles[features.index]) for roles in found), *theirs])
    rows = zip([*names, "mean"], [*scores, np.mean(scores, axis=0)], strict=True)
    header = ["Graph", "roles", "roles -k", "KMeans", "KMeans, 10 starts"]
    print_table(title, header, [[name, *(f"{one:.3f}" for one in row)] for name, row in rows])


def run() -> None:
    if (SHARED / "data/roles").exists():
        compare("NMI with the labels (target for roles -k: the mean of KMeans)", real())
    compare("NMI on graphs that profile was not tuned on", others())
    rows = []
    for name in available("power-100k", "power-1m"):
        done = nodekin("roles", graph(name), runs=1)
        rows.append(
            [name, done.seconds, done.peak_bytes // 10**6, verdict("60 s", met=done.seconds < 60)]
        )
    print_table("The whole command, on one thread", ["Graph", "Seconds", "Peak MB", "Target"], rows)
