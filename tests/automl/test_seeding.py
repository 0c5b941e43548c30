from sklearn.compose import make_column_transformer
from sklearn.preprocessing import TargetEncoder

import metafeatures as mf


def test_a_seed_reaches_the_folds_of_the_users_target_encoder():
    X, y = mf.load_example()
    encoder = make_column_transformer((TargetEncoder(), ["soil", "variety"]))
    model = mf.AutoMLClassifier(
        max_trials=1,
        learners=["linear"],
        metric="neg_log_loss",
        preprocessing=encoder,
        progress=False,
    )
    first, second = (model.fit(X, y).archive_["score"].tolist() for _ in range(2))
    assert first == second
