"""What the tests and the examples in the docs share."""

import os
from contextlib import suppress
from subprocess import TimeoutExpired

import pytest

from metafeatures.running import Worker


@pytest.fixture(autouse=True)
def _docs_run_in_an_empty_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))


@pytest.fixture(autouse=True, scope="session")
def _workers_report_their_coverage():
    """Under coverage.py, an idle worker gets the time to write its lines before it is killed."""
    kill = Worker.close

    def close(worker):
        if worker._process and not worker.busy:
            with suppress(OSError, TimeoutExpired):
                worker._process.stdin.close()
                worker._process.wait(10)
        kill(worker)

    with pytest.MonkeyPatch.context() as patch:
        if "COVERAGE_PROCESS_CONFIG" in os.environ:
            patch.setattr(Worker, "close", close)
        yield
