"""MetaBags against scikit-learn's StackingRegressor on the same experts and folds, in CPU time.

Usage: OMP_NUM_THREADS=1 python benchmarks/metabags_speed.py [--large]

Each model is measured in a process of its own, after a small fit that loads the compiled code.
"""

import pickle
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
from metabags import predictions_by_method
from metabags_tables import TEST, load
from sklearn.datasets import make_friedman1
from sklearn.ensemble import StackingRegressor
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import KFold, train_test_split

from metafeatures import MetaBagsRegressor
from metafeatures.learners import with_preprocessing
from metafeatures.metabags import default_experts


def real(name, max_rows):
    return train_test_split(*load(TEST[name], max_rows), test_size=0.2, random_state=0)


def friedman(n_rows):
    return train_test_split(
        *make_friedman1(n_rows + 10_000, noise=1, random_state=0), train_size=n_rows, shuffle=False
    )


def make_model(method, n_rows):
    if method == "MetaBags":
        return MetaBagsRegressor()
    folds = KFold(5, shuffle=True, random_state=0)
    return with_preprocessing(StackingRegressor(list(default_experts(n_rows).items()), cv=folds))


def timed(call, *arguments):
    start = time.process_time()
    result = call(*arguments)
    return result, time.process_time() - start


def measure(method, table):
    X, new, y, truth = table()
    MetaBagsRegressor([default_experts(50)["svr"]], n_trees=2).fit(X[:50], y[:50])
    model, fitting = timed(make_model(method, len(y)).fit, X, y)
    predictions = model.predict(new)
    many, one = (min(timed(model.predict, rows)[1] for _ in range(3)) for rows in (new, new[:1]))
    return predictions, {
        "Shape": "{:,} x {}".format(*X.shape),
        "Fit, s": f"{fitting:.1f}",
        "Predict, µs a row": f"{many / len(new) * 1e6:.0f}",
        "One row, ms": f"{one * 1e3:.0f}",
        "Peak, MB": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}",
        "Model, MB": f"{len(pickle.dumps(model)) / 2**20:.0f}",
        "RMSE": f"{root_mean_squared_error(truth, predictions):.4g}",
    }


SMALL = {
    "concrete, 300 rows": partial(real, "concrete", 300),
    "insurance": partial(real, "insurance", 2000),
    "puma32h": partial(real, "puma32h", 2000),
    "ccpp": partial(real, "ccpp", 10_000),
}
LARGE = {"Friedman 1": partial(friedman, 100_000)}

if __name__ == "__main__":
    rows = []
    for name, table in (LARGE if "--large" in sys.argv else SMALL).items():
        for method in "MetaBags", "StackingRegressor":
            with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
                predictions, figures = pool.submit(measure, method, table).result()
            rows.append({"Table": name, "Model": method, **figures})
            if name == "insurance":
                X, new, y, _ = table()
                np.testing.assert_allclose(predictions_by_method(X, y, new)[method], predictions)
    print(pd.DataFrame(rows).to_markdown(index=False, disable_numparse=True))
