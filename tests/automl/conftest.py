import pytest

import metafeatures as mf


@pytest.fixture(scope="session")
def orchard():
    return mf.load_example()


@pytest.fixture
def quick():
    """Makes an estimator that runs few trials on a single holdout."""

    def make(kind=mf.AutoMLClassifier, **settings):
        return kind(**{"max_trials": 2, "cv": 0.3, "progress": False} | settings)

    return make
