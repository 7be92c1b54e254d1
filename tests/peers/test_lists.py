"""The list metrics against ../shared/tools/judge_lists.py, which reads `predict`'s output."""

import runpy

import numpy as np
import pytest


@pytest.mark.parametrize("name", ["usair", "mangrove", "drug-target"])
def test_the_list_metrics_equal_the_outside_judges(nodekin, shared, tmp_path, name):
    judge = runpy.run_path(str(shared / "tools/judge_lists.py"))
    [case] = (one for one in judge["read_cases"]().itertuples() if one.case == name)
    for frame, path in zip(judge["split"](case, 1), ("train.tsv", "test.tsv"), strict=True):
        frame.to_csv(tmp_path / path, sep="\t", index=False)
    measures = ["auto", "l3", "ease", "rp3", "pa"]
    words = ["train.tsv", *case.options.split(), "--test", "test.tsv", "-m", ",".join(measures)]
    rows = nodekin("evaluate", "links", *words).rows
    ours = {(row["measure"], row["metric"]): float(row["mean"]) for row in rows}
    for measure in measures:
        theirs = judge["run_case"](nodekin.path, case, 1, ["-m", measure])
        found = ours[measure, "precision@100"], ours[measure, "ndcg@20"]
        np.testing.assert_allclose(found, (theirs["head"], theirs["node"]), 1e-12, err_msg=measure)
