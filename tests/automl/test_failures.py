"""A learner that crashes, hangs or eats memory costs one trial."""

import os
import signal
import threading
import time

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import NotFittedError

import metafeatures as mf


def misbehaving(fault, rows=None):
    class Misbehaving(DummyClassifier):  # Local, so that it reaches the worker by value.
        def fit(self, X, y):
            if rows is None or len(y) == rows:
                fault()
            return super().fit(X, y)

    return Misbehaving()


def test_a_crash_a_hang_and_hunger_each_cost_one_trial(orchard, quick):
    learners = {
        "crashing": misbehaving(lambda: os.kill(os.getpid(), signal.SIGKILL)),
        "hanging": misbehaving(lambda: time.sleep(1000)),
        "hungry": misbehaving(lambda: (np.ones(80_000_000), time.sleep(1000))),
        "linear": "linear",
    }
    model = quick(learners=learners, max_trials=4, learner_timeout=3, memory_limit=600_000_000)
    with pytest.warns(UserWarning, match="Every trial of") as warned:
        model.fit(*orchard)
    assert list(model.archive_["status"]) == ["ok", "crash", "timeout", "memory", "ok"]
    assert "hungry failed: used more than 600 MB of memory" in str(warned[-1].message)
    assert model.score(*orchard) > 0.6


def test_the_runtime_ends_a_search_whose_learner_hangs(orchard, quick, monkeypatch):
    monkeypatch.setattr("metafeatures.automl.budget.FIRST_MODEL_SECONDS", 0)
    model = quick(learners={"hanging": misbehaving(lambda: time.sleep(1000))}, runtime=0.5)
    with pytest.raises(mf.InputError, match="hanging: was still running when the search ended"):
        model.set_params(learner_timeout=1000).fit(*orchard)


def test_if_nothing_can_be_fitted_the_error_says_why_and_no_model_is_left(orchard, quick):
    model = quick(learners=["linear"]).fit(*orchard)
    with pytest.raises(mf.InputError, match=r"No learner could be fitted.\n  linear: .*convert"):
        model.set_params(preprocessing="none").fit(*orchard)
    with pytest.raises(NotFittedError):
        model.predict(orchard[0])


def test_a_learner_that_always_fails_is_given_up(orchard, quick):
    learners = {"broken": misbehaving(lambda: 1 / 0), "linear": "linear"}
    with pytest.warns(UserWarning, match="broken failed: ZeroDivisionError"):
        archive = quick(learners=learners, max_trials=24, portfolio=None).fit(*orchard).archive_
    assert 3 <= (archive["learner"] == "broken").sum() <= 8


def test_a_failed_refit_leaves_the_model_from_validation(orchard, quick):
    learner = misbehaving(lambda: 1 / 0, rows=300).set_params(strategy="constant", constant="prime")
    model = quick(learners=[learner], metric=lambda m, X, y: np.mean(m.predict(X) == "prime"))
    with pytest.warns(UserWarning, match="to all rows failed"):
        assert set(model.fit(*orchard).predict(orchard[0])) == {"prime"}


def test_ctrl_c_keeps_the_best_model_so_far(orchard, quick):
    parent = os.getpid()
    interrupting = misbehaving(lambda: (os.kill(parent, signal.SIGINT), time.sleep(1000)))
    portfolio = [{"learner": "linear"}, {"learner": "slow"}]
    model = quick(learners={"linear": "linear", "slow": interrupting}, portfolio=portfolio)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.warns(UserWarning, match="Interrupted"):
            assert model.fit(*orchard).score(*orchard) > 0.6
    finally:
        signal.signal(signal.SIGINT, handler)


def test_ctrl_c_before_any_model_is_passed_on(orchard, quick):
    def interrupt(configuration):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick(config_transform=interrupt).fit(*orchard)


def test_a_learner_that_cannot_be_pickled_is_an_input_error(orchard, quick):
    with pytest.raises(mf.InputError, match="Cannot send the learners"):
        quick(learners=[DummyClassifier(constant=threading.Lock())]).fit(*orchard)


def test_a_dask_cluster_gives_the_same_model(orchard, quick):
    distributed = pytest.importorskip("distributed")
    settings = {"learners": ["linear"], "max_trials": 7}
    local = {"processes": False, "n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    local |= {
        "host": "127.0.0.1",
        "protocol": "tcp://",
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with distributed.LocalCluster(**local) as cluster:
        there = quick(client=cluster.scheduler_address, **settings).fit(*orchard)
    here = quick(**settings).fit(*orchard)
    assert np.array_equal(there.predict_proba(orchard[0]), here.predict_proba(orchard[0]))
