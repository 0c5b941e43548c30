"""Time our k-d tree and linear SVM beside scikit-learn's, which give the same answers.

    python benchmarks/own_learners.py [--tables NAME...]

The k-d tree settles ties between neighbours for `MFE`. The SVM serves `l1`, `l2` and `l3`.
"""

import argparse
import warnings
from functools import partial
from itertools import combinations
from unittest import mock

import numpy as np
from sklearn.neighbors import KDTree
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC
from tables import TABLES
from tabulate import tabulate
from threadpoolctl import threadpool_limits
from timing import best_time

from metafeatures import Dataset, extract
from metafeatures.arrays import Integers, Matrix
from metafeatures.shared import svm_decisions
from metafeatures.shared.landmarks import kd_tree, neighbours


def their_search(
    points: Matrix, training: Integers, queries: Integers, _known: object, nearest: Integers
) -> None:
    tree = KDTree(points[training], leaf_size=kd_tree.LEAF_SIZE)
    nearest[queries] = training[tree.query(points[queries], return_distance=False)[:, 0]]


def their_svms(data: Dataset) -> None:
    for pair in combinations(range(len(data.classes)), 2):
        rows = np.isin(data.target, pair)
        X = scale(data.numeric[rows])
        model = LinearSVC(loss="hinge", C=2, tol=0.01, max_iter=100_000, random_state=0)
        model.fit(X, data.target[rows]).decision_function(X)


def our_svms(data: Dataset) -> None:
    data.memo.clear()
    svm_decisions(data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = ["iris", "penguins", "digits", "credit", "categorical"]
    parser.add_argument("--tables", nargs="+", default=default, choices=TABLES)
    warnings.simplefilter("ignore")
    rows = []
    for name in parser.parse_args().tables:
        data = Dataset(*TABLES[name](), keep_order=True, n_jobs=1)
        landmarks = partial(extract, data, measures="one_nn,elite_nn")
        ours = landmarks()
        with mock.patch.object(neighbours, "search", their_search):
            assert np.allclose(landmarks(), ours, atol=1e-3)  # A rare tie falls otherwise.
            their_tree = best_time(landmarks, 0.2)
        our_svms(data)
        their_svm, our_svm = (best_time(partial(f, data), 0.2) for f in (their_svms, our_svms))
        rows.append([name, their_tree / best_time(landmarks, 0.2), their_svm / our_svm])
    print(tabulate(rows, ["Times as fast", "Neighbours", "SVM"], "github", floatfmt=".1f"))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
