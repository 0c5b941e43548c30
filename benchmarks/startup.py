"""Whole processes from a fresh, read-only install of this checkout, beside a pymfe script.

    python benchmarks/startup.py

The package goes into a scratch folder, and its dependencies are those of this environment. Like any
install by pip, both get their bytecode compiled.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tables import bundled
from tabulate import tabulate
from timing import cpu_seconds

CHECKOUT = Path(__file__).parents[1]
REPEATS = 5
PYMFE_SCRIPT = """
import sys, pandas as pd
from pymfe.mfe import MFE
X = pd.read_csv("iris.csv")
y = X.pop("target")
print(MFE(sys.argv[1]).fit(X.to_numpy(), y.to_numpy()).extract())
"""


def install(folder: Path) -> None:
    source = folder.with_name("source")
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, source], check=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
    subprocess.run([*pip, source], check=True)
    # Permissions do not stop root, but a file in the place of a folder stops anyone.
    for cache in list(folder.rglob("__pycache__")):
        shutil.rmtree(cache)
        cache.touch()


def run(folder: Path, *words: str) -> tuple[float, float, str]:
    """CPU seconds, wall seconds and the first line of standard error."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    env |= {"PYTHONPATH": "site", "PYTHONPYCACHEPREFIX": "bytecode"}
    env["XDG_CACHE_HOME"] = str(folder / "cache")
    cpu, wall = cpu_seconds(), time.perf_counter()
    done = subprocess.run(
        [sys.executable, *words], cwd=folder, env=env, capture_output=True, text=True, check=True
    )
    return cpu_seconds() - cpu, time.perf_counter() - wall, done.stderr.partition("\n")[0]


def main() -> None:
    extract = "-m", "metafeatures", "extract", "iris.csv", "--target", "target"
    later = {
        "`metafeatures --help`": ("-m", "metafeatures", "--help"),
        "`metafeatures extract`": extract,
        "`metafeatures extract --measures standard`": (*extract, "--measures", "standard"),
        "pymfe script, its default groups": ("-c", PYMFE_SCRIPT, "default"),
        "`metafeatures extract --measures all`": (*extract, "--measures", "all"),
        "pymfe script, all groups": ("-c", PYMFE_SCRIPT, "all"),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        install(folder / "site")
        X, y = bundled("iris")
        X.assign(target=y).to_csv(folder / "iris.csv", index=False)
        run(folder, "-c", "import numba, scipy.linalg\n" + PYMFE_SCRIPT, "default")  # Bytecode.
        rows = []
        for measures in ("curated", "standard", "all"):
            shutil.rmtree(folder / "cache", ignore_errors=True)
            *times, notice = run(folder, *extract, "--measures", measures)
            assert "Compiling" in notice
            assert any((folder / "cache").rglob("*.nbc"))
            rows.append([f"The first run, `{measures}`", *times])
        for label, words in later.items():
            rows.append([label, *min(run(folder, *words) for _ in range(REPEATS))[:2]])
    print(tabulate(rows, ["Process", "CPU, s", "Wall, s"], "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
