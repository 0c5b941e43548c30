"""A real Dask scheduler that has no workers, or goes away."""

import json
import subprocess
import sys
import threading
import time

import pytest

from metafeatures.errors import InputError
from metafeatures.running import cluster, run_tasks

pytest.importorskip("distributed")


def test_a_scheduler_without_workers_and_then_a_lost_one(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    file = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--port", "0", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", "scheduler", "--no-dashboard", *local]
    with subprocess.Popen([*command, "--scheduler-file", file], cwd=tmp_path) as scheduler:
        try:
            while not (file.exists() and file.read_text().endswith("}")):
                assert scheduler.poll() is None
                time.sleep(0.05)
            address = json.loads(file.read_text())["address"]

            monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 0.2)
            with pytest.raises(InputError, match=f"no workers .* dask worker {address}"):
                list(run_tasks(abs, [1], client=address))
            assert caplog.messages.count("The Dask cluster has no workers. Waiting for one.") == 1

            def items():
                threading.Timer(0.2, scheduler.kill).start()
                yield 1

            monkeypatch.setattr(cluster, "SECONDS_WITHOUT_WORKERS", 60)
            with pytest.raises(InputError, match="connection to the Dask scheduler was lost"):
                list(run_tasks(abs, items(), client=address))
        finally:
            scheduler.kill()
