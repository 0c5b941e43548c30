import os
import shutil
import time
from types import SimpleNamespace

import numpy as np
import pytest

from metafeatures.catalogue import measure_entries
from metafeatures.validation.trials.standing import publish
from metafeatures.validation.trials.tracks import gate_tracks

from ..gate.conftest import _cached_bytecode, founded, reference, write_measure  # noqa: F401
from .stand_in import StandIn, git
from .world import World, measure_path, write_files

GIT_SETTINGS = """
[user]
name = Test
email = test@example.org
[init]
defaultBranch = main
[url "file://{hub.folder}/"]
insteadOf = {hub.url}/
"""


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch, reference):  # noqa: F811
    """The stand-in, with git, pip and the API client confined to it and to local files."""
    hub = StandIn(tmp_path)
    (tmp_path / "gitconfig").write_text(GIT_SETTINGS.format(hub=hub))
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GH_", "GIT_")):
            monkeypatch.delenv(name)
    for name, value in {
        "GIT_CONFIG_GLOBAL": tmp_path / "gitconfig",
        "GIT_CONFIG_NOSYSTEM": 1,
        "GIT_ALLOW_PROTOCOL": "file",
        "GITHUB_API_URL": hub.url,
        "GITHUB_TOKEN": "bot-token",
        "no_proxy": "127.0.0.1",
        "PIP_NO_INDEX": 1,
        "PIP_NO_BUILD_ISOLATION": 0,  # To pip, this value means "do not isolate".
        "METAFEATURES_REFERENCE": reference.folder,
    }.items():
        monkeypatch.setenv(name, str(value))
    # The client's polite pauses between requests. Waits for a rate limit are elsewhere.
    clock = SimpleNamespace(sleep=lambda seconds: None, time=time.time)
    monkeypatch.setattr("github.Requester.time", clock, raising=False)
    yield hub
    hub.close()


@pytest.fixture
def make_world(hub, tmp_path, reference, founded):  # noqa: F811
    def make(start):
        shutil.copytree(founded.parent, start / "validation", dirs_exist_ok=True)
        publish(start / "validation/ledger.jsonl")
        git(start, "init")
        git(start, "add", "--all")
        git(start, "commit", "--message=Start")
        return World(hub, start, reference)

    return make


@pytest.fixture
def world(make_world, tmp_path):
    """A repository with the ledger, its two accepted measures and a rejected one."""
    names = "nr_inst", "freq_class", "nr_attr"
    files = {measure_path(name): measure_entries()[name].path.read_text() for name in names}
    write_files(tmp_path / "start", {**files, "validation/trials/judge.py": "# The validator.\n"})
    return make_world(tmp_path / "start")


@pytest.fixture(scope="session")
def columns(reference):  # noqa: F811
    """Values on the gate's tasks. One learner gains from `zeros`, which nothing accepted sees."""
    tasks = gate_tracks(reference)["classification"].tasks.index
    tables = [reference.table("classification", task)[0] for task in tasks]
    return SimpleNamespace(
        zeros=np.array([(X == 0).to_numpy().mean() for X in tables]),
        rows=np.array([len(X) for X in tables], dtype=float),
        noise=np.random.default_rng(1).normal(size=(4, len(tables))),
    )
