"""Make the tutorials' pictures again: python docs/images/make.py

It needs the `plot` extra, and `chromium` on the PATH. The report's picture follows the reference.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import metafeatures as mf
from metafeatures.cli import main

HERE = Path(__file__).resolve().parent


def report() -> None:
    with tempfile.TemporaryDirectory() as folder:
        table, page = Path(folder, "trees.csv"), Path(folder, "report.html")
        X, y = mf.load_example()
        X.join(y).to_csv(table, index=False)
        if status := main(["report", str(table), "--target", "grade", "-o", str(page)]):
            raise SystemExit(status)
        flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
        flags += ["--disable-component-update", f"--user-data-dir={folder}/profile"]
        flags += ["--hide-scrollbars", "--window-size=860,820", f"--screenshot={HERE}/report.png"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # Chromium will not start as root without.
            flags.append("--no-sandbox")
        subprocess.run(["chromium", *flags, page.as_uri()], check=True, capture_output=True)


def coarsening() -> None:
    """The tutorial's own file, on three targets."""
    names = {}
    page = (HERE.parent / "first-measure.md").read_text("utf-8")
    exec(page.split("```python\n")[1].split("```")[0], names)
    x, noise = np.linspace(-1, 1, 200), np.random.default_rng(0).normal(0, 0.08, 200)
    targets = {"a slope": x, "a soft step": np.tanh(3.5 * x), "a hard step": np.sign(x)}
    figure = Figure((8, 2.6), layout="constrained")
    for axes, (title, y) in zip(figure.subplots(1, 3, sharey=True), targets.items(), strict=True):
        value = names["coarsening_loss"](mf.Dataset(x[:, None], y + noise))
        axes.scatter(x, y + noise, 6, "#1d5fb8")
        axes.set(title=f"{title}: {value:+.2f}", xlabel="column", xticks=[], yticks=[])
    figure.axes[0].set_ylabel("target")
    figure.savefig(HERE / "coarsening.png", dpi=110)


if __name__ == "__main__":
    coarsening()
    report()
