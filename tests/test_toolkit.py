"""`metafeatures.shared` as contributors see it, and what it does to the process around it."""

import ast
import re
import runpy
import threading
from pathlib import Path

import numba
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import metafeatures as mf
from metafeatures import shared

ROOT = Path(__file__).parents[1]


def test_contributions_import_no_deep_path():
    folders = ROOT / "src/measures", ROOT / "src/summaries"
    modules = {
        node.module
        for folder in folders
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and "shared" in (node.module or "")
    }
    assert modules == {"metafeatures.shared"}


def test_every_name_is_documented():
    table = (ROOT / "docs/toolkit.md").read_text("utf-8").partition("|---|---|")[2]
    assert set(re.findall(r"`(\w+)`", table)) == set(shared.__all__)
    assert [name for name in shared.__all__ if not getattr(shared, name).__doc__] == []


def test_overlapping_extractions_give_blas_its_threads_back():
    def blas_threads():
        return {info["num_threads"] for info in threadpool_info() if info["user_api"] == "blas"}

    entered, first_left, seen = threading.Event(), threading.Event(), []

    @mf.measure
    def later(data) -> float:
        entered.set()
        first_left.wait(60)
        seen.append(blas_threads())
        return 0.0

    thread = threading.Thread(target=lambda: mf.extract([[1], [2]], measures=[later]))

    @mf.measure
    def first(data) -> float:
        thread.start()
        entered.wait(60)
        return 0.0

    limits = threadpool_limits(2, "blas")
    with threadpool_limits(None):  # Leaving a context lets other threads change the setting.
        pass
    try:
        if blas_threads() != {2}:
            pytest.skip("this BLAS has no threads to set")
        mf.extract([[1], [2]], measures=[first])
        first_left.set()
        thread.join()
        assert seen == [{1}]
        assert blas_threads() == {2}
    finally:
        limits.restore_original_limits()


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
def test_kernels_run_where_no_cache_can_be_written(tmp_path, monkeypatch):
    # A file in a folder's place stops even the superuser.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    for name in ("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(blocked))
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(blocked))
    path = tmp_path / "loops.py"
    path.write_text("def double(x):\n    return 2 * x\n")
    assert shared.kernel(runpy.run_path(str(path))["double"])(21) == 42
