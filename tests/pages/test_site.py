import os
import posixpath
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from metafeatures.catalogue import (
    curated_measures,
    curated_summaries,
    measure_entries,
    summary_entries,
)
from metafeatures.cli import main
from metafeatures.errors import InputError
from metafeatures.selection.blocks import to_block
from metafeatures.validation.pages import history, markup
from metafeatures.validation.pages.checkout import Checkout
from metafeatures.validation.pages.modules import catalogue_modules
from metafeatures.validation.pages.site import write_site
from metafeatures.validation.trials.examination import Examination, source_digest
from metafeatures.validation.trials.ledger import Ledger, Opening
from metafeatures.validation.trials.tracks import gate_tracks, open_judge, stored_values

HOSTILE = "<script>alert(1)</script> ![a](https://example.org/a.png) *b*"
FILES = {
    "README.md": "# Top\n[guide](docs/guide.md#a-part-two) [terms](LICENSE) [more](examples)\n"
    "[gone](docs/gone.md) [key](secret.txt) [up](../outside.txt) [web](https://example.org/)\n"
    "![badge](https://example.org/badge.svg) ![own](docs/own.svg) <b>raw</b>\n",
    "docs/guide.md": "# The `guide`\n## A part, two\n[home](../README.md) [ci](/.ci/run)\n"
    "```python\n1 < 2\n```\n",
    "docs/own.svg": "<svg/>",
    "examples/README.md": "# Examples\n[one](one%20two.py)\n",
    "examples/one two.py": "print('<hello>')\n",
    ".ci/run": "pytest\n",
    "LICENSE": "Terms\n",
    ".gitignore": "secret.txt\n",
    "secret.txt": "not for the site\n",
    "src/measures/old/cor.py": "# cor\n",
}


def git(folder, *arguments, author="Ada"):
    identity = ["-c", f"user.name={author}", "-c", "user.email=a@example.org"]
    clean = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, env=clean)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    root = tmp_path_factory.mktemp("project") / "clone"
    for name, text in (FILES | {"../outside.txt": "not for the site"}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    git(root, "init", "-q")
    git(root, "add", ".")
    git(root, "commit", "-qm", "Add")
    git(root, "mv", "src/measures/old", "src/measures/statistical")
    git(root, "commit", "-qm", "Move", author="Bo")
    return root


@pytest.fixture(scope="module")
def ledger(reference, tmp_path_factory):
    """nr_attr is accepted with the values of nr_inst, then pruned. cor is rejected twice."""
    opening = Opening(reference.version, summaries=["mean", "sd"], shelved=["max"])
    ledger = Ledger.create(tmp_path_factory.mktemp("ledger") / "ledger.jsonl", opening)
    judge, tracks = open_judge(reference, ledger), gate_tracks(reference)

    def record(name, values_of, digest=None, **credit):
        digest = digest or source_digest(measure_entries()[name].path.read_bytes())
        values = stored_values(tracks, values_of, ["mean"])
        examination = Examination("measure", name, digest, reference.version, (), values, 0.1)
        return judge.record(examination, **credit).verdict

    assert record("nr_attr", "nr_inst") == "accepted"
    ledger.remove("prune", "measure nr_attr", p_value=0.625)
    assert record("cor", "cor") == "rejected"
    assert record("nr_inst", "nr_inst", author=HOSTILE, pull_request=7) == "accepted"
    assert record("cor", "cor", "0" * 64, author="Namesake") == "rejected"
    assert record("never_merged", "nr_attr", "1" * 64, author="Cy") == "rejected"
    return ledger


@pytest.fixture(scope="module")
def site(clone, ledger, reference, read_page):
    folder = clone.parent / "site"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("METAFEATURES_REFERENCE", str(reference.folder))
        patch.chdir(clone / "docs")
        assert main(["site", str(folder), "--ledger", str(ledger.path)]) == 0
    return {path.relative_to(folder).as_posix(): read_page(path) for path in folder.rglob("*.html")}


def test_the_index_leads_to_every_module(site):
    expected = [f"measures/{name}.html" for name in measure_entries()]
    expected += [f"summaries/{name}.html" for name in summary_entries()]
    assert set(site["index.html"].all("href")) >= set(expected)


def test_every_link_works_and_nothing_is_fetched(site):
    for address, page in site.items():
        assert all(source.startswith("data:") for source in page.all("src"))
        assert [tag for tag, _ in page.tags].count("script") == (address == "index.html")
        for link in (urlsplit(href) for href in page.all("href")):
            if not link.scheme:
                path = posixpath.join(posixpath.dirname(address), unquote(link.path))
                assert link.fragment in ["", *site[posixpath.normpath(path)].all("id")]


def test_a_page_gives_the_definition_cost_and_evidence(site, ledger):
    text, trial = site["measures/nr_inst.html"].text, ledger.accepted["measure nr_inst"]
    for expected in (
        "nr_inst curated Number of rows.",
        ">>> nr_inst(",
        "def nr_inst(",
        "Declared cost linear",
        "Measured cost 2.5 ms",
        f"Module by {HOSTILE}",
        f"3 accepted {trial.p_value:.2g} {trial.alpha:.2g}",
    ):
        assert expected in text
    assert "after 1 pruned 0.62" in site["measures/nr_attr.html"].text
    assert "5 never_merged rejected" in site["trials.html"].text


def test_statuses(site):
    statuses = {
        "measures/nr_attr": "pruned",
        "measures/cor": "rejected",
        "measures/max": "curated",
        "summaries/max": "untried",
        "summaries/mean": "curated",
    }
    assert {name: site[f"{name}.html"].all("class")[0].split()[1] for name in statuses} == statuses


def test_curated_means_what_extract_computes():
    curated = [m.entry.name for m in catalogue_modules(Ledger(), {}, {}) if m.status == "curated"]
    assert curated == [*curated_measures(), *curated_summaries()]


def test_an_author_is_neither_a_mover_nor_a_namesake_nor_invented(site, clone, tmp_path):
    assert "Module by Ada" in site["measures/cor.html"].text
    assert "Module by not recorded" in site["measures/nr_attr.html"].text
    git(tmp_path, "clone", "-q", "--depth=1", clone.as_uri(), "shallow")
    assert Checkout(tmp_path / "shallow").authors == {}


def test_the_manual_holds_only_the_projects_files(site):
    assert sorted(address for address in site if address.startswith("manual/")) == [
        "manual/LICENSE.html",
        "manual/README.html",
        "manual/ci/run.html",
        "manual/docs/guide.html",
        "manual/examples/README.html",
        "manual/examples/one two.py.html",
    ]
    assert "home ci 1 < 2 Made by" in site["manual/docs/guide.html"].text
    readme = site["manual/README.html"]
    assert "guide terms more gone key up web badge <b>raw</b>" in readme.text
    assert readme.all("src") == ["data:image/svg+xml;base64,PHN2Zy8+"]
    assert "print('<hello>')" in site["manual/examples/one two.py.html"].text


def test_a_docstring_stays_text():
    escaped = HOSTILE.replace("<", "&lt;").replace(">", "&gt;")
    assert markup.docstring(f"{HOSTILE} `x`") == f"<p>{escaped} <code>x</code></p>\n"


def test_the_held_out_value_is_scikit_learns(ledger, reference):
    values = history.held_out_values(ledger, reference)
    assert list(values.index) == [0, 1, 3, 5]
    targets = open_judge(reference, ledger).tracks["regression"]
    X = np.column_stack([np.ones(90), to_block(np.arange(90.0)[:, None])])
    errors = 0
    for fold in range(5):
        held = np.arange(90) // 2 % 5 == fold
        model = Ridge(10, fit_intercept=False).fit(X[~held], targets.values[~held])
        errors += np.square(targets.values[held] - model.predict(X[held])).sum()
    before, after_the_prune, accepted, last = values["regression"]
    assert before == after_the_prune <= 0
    assert accepted == last == pytest.approx(1 - errors / targets.values.size)


def test_a_pruned_founder_is_valued_from_the_reference(reference, tmp_path):
    ledger = Ledger.create(tmp_path / "ledger.jsonl", Opening(reference.version))
    judge = open_judge(reference, ledger)
    for name in ("nr_inst", "nr_attr"):
        values = stored_values(gate_tracks(reference), name, [])
        judge.record(Examination("measure", name, "0" * 64, reference.version, (), values, 0.1))
    before = history.held_out_values(ledger, reference)
    ledger.values_path(ledger.remove("prune", "measure nr_inst")).unlink()
    after = history.held_out_values(ledger, reference)
    assert after.loc[1].tolist() == pytest.approx(before.loc[1].tolist())
    assert after.loc[1].min() > 0.3 > after.loc[2].max()


def test_the_wealth_plot_follows_the_ledger(ledger):
    plot = history.wealth_plot(ledger)
    assert [dot.x for dot in plot.dots] == [20, 60]
    heights = [(100 - dot.y) / 100 * plot.y.high for dot in plot.dots]
    assert heights == pytest.approx([0.1, ledger.accepted["measure nr_inst"].wealth], abs=1e-4)


def test_a_rebuild_removes_stale_pages_and_nothing_else(tmp_path):
    write_site({"index.html": b"1", "measures/old.html": b""}, tmp_path)
    Path("CNAME").touch()
    write_site({"index.html": b"2"}, tmp_path)
    assert {p.name for p in tmp_path.rglob("[!.]*") if p.is_file()} == {"index.html", "CNAME"}
    Path("mine").mkdir()
    Path("mine/index.html").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        write_site({"index.html": b""}, Path("mine"))
    with pytest.raises(InputError, match="Cannot write CNAME"):
        write_site({}, Path("CNAME"))


def test_the_missing_extra_is_named(clone, monkeypatch, capsys):
    monkeypatch.chdir(clone)
    monkeypatch.setitem(sys.modules, "git", None)
    assert main(["site", "out"]) == 2
    assert 'pip install ".[site]"' in capsys.readouterr().err
