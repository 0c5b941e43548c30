"""The configurations among which a portfolio is chosen: a spread over each learner's space."""

from metafeatures.automl.space import PREPROCESSING, prefixed

SETTINGS = {
    "boosting": (
        "learning_rate num_leaves min_data_in_leaf feature_fraction bagging_fraction lambda_l2 "
        "extra_trees",
        [
            (0.06, 32, 20, 0.9, 1.0, 0.01, False, "native"),
            (0.08, 32, 5, 1.0, 1.0, 0.1, True, "mixed"),
            (0.08, 4, 5, 0.8, 0.8, 1.0, False, "mixed"),
            (0.05, 8, 10, 0.5, 0.8, 1.0, False, "target"),
            (0.06, 128, 3, 0.6, 0.8, 1.0, False, "ordinal"),
            (0.1, 6, 3, 0.8, 0.8, 1.0, True, "mixed"),
            (0.06, 64, 2, 0.7, 0.8, 3.0, True, "target"),
            (0.15, 2, 10, 0.5, 0.6, 1.0, False, "target"),
            (0.1, 16, 5, 0.7, 1.0, 0.1, False, "mixed"),
        ],
    ),
    "forest": (
        "extra_trees max_features min_samples_leaf",
        [
            (False, 0.3, 1, "ordinal"),
            (False, 0.3, 5, "target"),
            (False, 0.6, 2, "mixed"),
            (True, 0.3, 1, "mixed"),
            (True, 0.9, 1, "ordinal"),
            (True, 0.6, 3, "mixed"),
        ],
    ),
    "linear": (
        "C",
        [
            (0.02, "mixed", "squashed"),
            (0.2, "one_hot", "standard"),
            (1.0, "mixed", "squashed"),
            (0.3, "target", "quantile"),
            (100.0, "mixed", "standard"),
        ],
    ),
    "gaussian_process": (
        "smoothness relevance tuning_rows steps",
        [
            (1.5, 1.0, 700, 20, "mixed", "standard"),
            (0.5, 1.0, 400, 15, "mixed", "squashed"),
            (2.5, 0.3, 400, 15, "mixed", "squashed"),
            (1.5, 0.7, 400, 15, "target", "quantile"),
            (2.5, 2.0, 400, 30, "mixed", "squashed"),
        ],
    ),
    "network": (
        "width depth alpha learning_rate_init",
        [
            (128, 2, 0.001, 0.004, "mixed", "squashed"),
            (64, 1, 0.1, 0.01, "mixed", "squashed"),
            (64, 3, 0.03, 0.006, "mixed", "quantile"),
        ],
    ),
}


def candidates():
    for learner, (names, rows) in SETTINGS.items():
        names = names.split()
        for row in rows:
            settings = dict(zip(names, row, strict=False))
            steps = dict(zip(("encoding", "scaling"), row[len(names) :], strict=False))
            steps["imputation"] = "none" if learner == "boosting" else "median"
            yield (
                {"learner": learner} | prefixed(learner, settings) | prefixed(PREPROCESSING, steps)
            )
