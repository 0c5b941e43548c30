import inspect
import json
import os
import pkgutil
import posixpath
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

import metafeatures as mf
from metafeatures.catalogue import curated_measures, curated_summaries, measure_entries
from metafeatures.cli import load_command, main
from metafeatures.cli.table import COMMANDS
from metafeatures.selection.blocks import to_block
from metafeatures.validation.pages import history, interface
from metafeatures.validation.pages import site as building
from metafeatures.validation.pages.checkout import Checkout
from metafeatures.validation.pages.modules import catalogue_modules
from metafeatures.validation.pages.rendering import apart, prose
from metafeatures.validation.trials.examination import Examination, source_digest
from metafeatures.validation.trials.ledger import Ledger, Opening
from metafeatures.validation.trials.tracks import gate_tracks, open_judge, stored_values

REPOSITORY = "https://example.org/ada/measures"
BUILT = ("nr_inst", "nr_attr", "cor", "max", "mean", "n3")
"""The modules whose pages the tests build. All pages come from one template."""
HOSTILE = "<script>alert(1)</script> ![a](https://example.org/a.png) *b* :math:`c`"
FILES = {
    "README.md": "# Top\n[guide](docs/guide.md#a-part-two) [terms](LICENSE)\n"
    "[web](https://example.org/)\n"
    "![badge](https://example.org/badge.svg) ![own](docs/own.svg) <b>raw</b>\n",
    "docs/guide.md": "# The `guide`\n## A part, two\n[home](../README.md) [ci](../.ci/run)\n"
    "[more](../examples) about quinces\n```python\n1 < 2\n```\n",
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
def site_folder(clone, ledger, reference):
    def some_modules(*arguments):
        return [module for module in catalogue_modules(*arguments) if module.entry.name in BUILT]

    folder = clone.parent / "site"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("METAFEATURES_REFERENCE", str(reference.folder))
        patch.setattr(building, "catalogue_modules", some_modules)
        patch.chdir(clone / "docs")
        options = ["--ledger", str(ledger.path), "--repository", REPOSITORY]
        assert main(["site", str(folder), *options]) == 0
    return folder


@pytest.fixture(scope="module")
def site(site_folder, read_page):
    paths = set(site_folder.rglob("*.html")) - set(site_folder.glob("_*/*.html"))
    return {path.relative_to(site_folder).as_posix(): read_page(path) for path in paths}


def test_the_home_page_says_how_to_install_and_leads_to_every_page(site):
    assert f"git clone {REPOSITORY}" in site["index.html"].code[0]
    reached = ["index.html"]
    for address in reached:
        links = {target(address, href) for href in site[address].all("href")}
        reached += links.intersection(site).difference(reached)
    assert set(site) - set(reached) <= {"search.html"}


def target(address, link):
    path = unquote(urlsplit(link).path)
    return posixpath.normpath(posixpath.join(posixpath.dirname(address), path)) if path else address


def test_every_link_works_and_nothing_is_fetched(site, site_folder):
    for address, page in site.items():
        styles = [attributes["href"] for tag, attributes in page.tags if tag == "link"]
        assert not any(urlsplit(link).netloc for link in [*styles, *page.all("src")])
        for link in {*page.all("href"), *page.all("src")}:
            if not urlsplit(link).scheme:
                assert (site_folder / target(address, link)).is_file(), (address, link)
                if fragment := urlsplit(link).fragment:
                    assert fragment in site[target(address, link)].all("id"), (address, link)
    for sheet in site_folder.rglob("*.css"):
        assert not re.search(r"""(url\(|@import )["']?(https?:)?//""", sheet.read_text("utf-8"))


def test_a_page_gives_the_definition_cost_and_evidence(site, ledger):
    page, trial = site["measures/nr_inst.html"], ledger.accepted["measure nr_inst"]
    for expected in (
        "nr_inst: Number of rows",
        "Status: curated measure",
        "def nr_inst(",
        "Declared cost: linear",
        "Measured cost: 2.5 ms",
        f"Module by: {HOSTILE.replace('`', '')}",
        f"3 accepted {trial.p_value:.2g} {trial.alpha:.2g}",
    ):
        assert expected in page.text
    assert f"{REPOSITORY}/blob/HEAD/src/measures/general/nr_inst.py" in page.all("href")
    assert "after 1 pruned 0.62" in site["measures/nr_attr.html"].text


def test_a_page_shows_the_scripts_that_are_tested(site, ledger):
    (module,) = (m for m in catalogue_modules(ledger, {}, {}) if m.key == "measure n3")
    shown = [code.strip() for code in site["measures/n3.html"].code]
    assert shown == [module.usage, module.example, module.source.strip()]


def test_statuses_and_what_covers_a_measure_that_is_out(site):
    statuses = {
        "measures/nr_attr": "pruned measure Covered by: nr_inst (0.",
        "measures/cor": "rejected measure Covered by: nr_inst (0.",
        "measures/max": "curated measure Group",
        "summaries/max": "untried summary",
        "summaries/mean": "curated summary",
    }
    for name, status in statuses.items():
        assert f"Status: {status}" in site[f"{name}.html"].text


def test_the_closest_measure_is_the_one_with_the_same_ranks(ledger, reference):
    evidence = history.Evidence(ledger, reference)
    assert evidence.closest("nr_inst") == {"nr_inst": pytest.approx(1)}
    assert evidence.closest("cor")["nr_inst"] < 0.4


def test_the_trials_page_states_its_rules_and_tells_tracks_apart(site):
    page = site["trials.html"]
    for expected in ("5 never_merged rejected", "capped at 0.01", "is above 0.1"):
        assert expected in page.text
    three = history.value_plot(pd.DataFrame(np.eye(3)))
    assert len({style for _, style in three.lines}) == 3
    assert apart(0.0104, 0.01) == ["0.0104", "0.01"]
    assert apart(0.004999, 0.005001) == ["0.004999", "0.005001"]


def test_every_argument_is_on_its_page(site):
    for member in interface.public_members():
        if not member.path.endswith(("Error", "Undefined")):
            text = site[f"api/{member.path}.html"].text
            for name in inspect.signature(pkgutil.resolve_name(member.path)).parameters:
                assert re.search(rf"\b{name}\b", text), (member.path, name)
    assert {f"api/metafeatures.{name}.html" for name in mf.__all__} - set(site) == {
        "api/metafeatures.Vector.html"
    }
    assert "metafeatures.AutoMLClassifier.fit" in site[
        "api/metafeatures.AutoMLClassifier.html"
    ].all("id")
    assert "metafeatures.shared.held_out_error" in site["api/toolkit.html"].all("id")
    for command in (command for section in COMMANDS.values() for command in section):
        options = re.findall(r"^  (--[\w-]+)", load_command(command)[1].format_help(), re.M)
        assert all(option in site[f"commands/{command.name}.html"].text for option in options)


def test_the_search_covers_every_kind_of_page(site_folder):
    script = (site_folder / "searchindex.js").read_text("utf-8")
    index = json.loads(script.removeprefix("Search.setIndex(").removesuffix(")"))
    for stem, page in (
        ("quinc", "manual/docs/guide"),
        ("neighbor", "measures/n3"),
        ("summary_param", "api/metafeatures.extract"),
        ("repositori", "commands/site"),
    ):
        assert index["docnames"].index(page) in np.atleast_1d(index["terms"][stem])


def test_curated_means_what_extract_computes():
    curated = [m.entry.name for m in catalogue_modules(Ledger(), {}, {}) if m.status == "curated"]
    assert curated == [*curated_measures(), *curated_summaries()]


def test_an_author_is_neither_a_mover_nor_a_namesake_nor_invented(site, clone, tmp_path):
    assert "Module by: Ada" in site["measures/cor.html"].text
    assert "Module by: not recorded" in site["measures/nr_attr.html"].text
    git(tmp_path, "clone", "-q", "--depth=1", clone.as_uri(), "shallow")
    assert Checkout(tmp_path / "shallow").authors == {}


def test_the_manual_holds_only_the_projects_files(site, clone):
    assert sorted(address for address in site if address.startswith("manual/")) == [
        "manual/README.html",
        "manual/docs/guide.html",
        "manual/examples/README.html",
    ]
    assert "manual/docs/guide.html" in site["index.html"].all("href")
    assert "guide terms web badge <b>raw</b>" in site["manual/README.html"].text
    assert "../_images/own.svg" in site["manual/README.html"].all("src")
    assert "secret.txt" not in Checkout(clone).files


def test_a_docstring_stays_text():
    from docutils.core import publish_doctree

    text = f"{HOSTILE}\n\n.. raw:: html\n\n   <i>x_</i> |y| [1]_ `a*b` 'z'::"
    tree = publish_doctree(prose(text))
    assert {node.tagname for node in tree.findall()} == {
        "document",
        "paragraph",
        "literal",
        "#text",
    }
    assert tree.astext().split() == text.replace("`", "").split()


def test_the_held_out_value_is_scikit_learns(ledger, reference):
    values = history.Evidence(ledger, reference).held_out_values()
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
    before = history.Evidence(ledger, reference).held_out_values()
    ledger.values_path(ledger.remove("prune", "measure nr_inst")).unlink()
    after = history.Evidence(ledger, reference).held_out_values()
    assert after.loc[1].tolist() == pytest.approx(before.loc[1].tolist())
    assert after.loc[1].min() > 0.3 > after.loc[2].max()


def test_the_wealth_plot_follows_the_ledger(ledger):
    plot = history.wealth_plot(ledger)
    assert [dot.x for dot in plot.dots] == [20, 60]
    heights = [(100 - dot.y) / 100 * plot.y.high for dot in plot.dots]
    assert heights == pytest.approx([0.1, ledger.accepted["measure nr_inst"].wealth], abs=1e-4)


def test_a_rebuild_removes_stale_pages_and_nothing_else():
    for name in ("site/measures/old.html", "site/_images/old.png", "site/CNAME", "new/index.html"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    building.publish(Path("new"), Path("site"))
    assert {p.name for p in Path("site").rglob("[!.]*") if p.is_file()} == {"index.html", "CNAME"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine"], "holds other files"),
        (["mine/index.html"], "mine/index.html"),
        (["new", "--repository", "javascript:alert(1)"], "must be a web address"),
    ],
)
def test_bad_input_loses_nothing(arguments, message, capsys):
    Path("mine").mkdir()
    Path("mine/index.html").write_text("mine")
    assert main(["site", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert Path("mine/index.html").read_text() == "mine"


def test_the_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "furo", None)
    assert main(["site", "out"]) == 2
    assert 'pip install ".[site]"' in capsys.readouterr().err
