"""A feature project through its commands and from Python, without GitHub."""

import io
import json
import shutil
import sys
import tomllib
from contextlib import chdir
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml

from metafeatures import Feature, InputError
from metafeatures.cli import main
from metafeatures.validation import check_feature, list_features
from metafeatures.validation.checks.runner import Failed
from metafeatures.validation.checks.source import Source
from metafeatures.validation.features import template
from metafeatures.validation.features.project import FeatureProject
from metafeatures.validation.features.properties import importable
from metafeatures.validation.trials.ledger import Ledger

from ..github.stand_in import git

STREET = '''"""An indicator for each street."""
from sklearn.preprocessing import OneHotEncoder
from metafeatures import Feature
feature = Feature("street", OneHotEncoder(handle_unknown="ignore"))
'''
FEATURES = "src/town/features"


@pytest.fixture(scope="module")
def table(houses, tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "houses.csv"
    houses.to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def started(table):
    root = table.with_name("town")
    assert main(["init", str(table), str(root), "--target", "price"]) == 0
    with chdir(root):
        (root / FEATURES / "street.py").write_text(STREET)
        assert main(["record", f"{FEATURES}/street.py", "--author", "ada"]) == 0
    return root


@pytest.fixture
def root(started, tmp_path, monkeypatch, capsys):
    """A project that has accepted `street`, as the current folder."""
    monkeypatch.chdir(shutil.copytree(started, tmp_path / "town"))
    capsys.readouterr()
    return tmp_path / "town"


def test_new_check_list_and_ledger(root, capsys):
    assert main(["new", "size"]) == 0
    path = capsys.readouterr().out.strip()
    assert path == f"{FEATURES}/size.py"
    assert main(["check", path, "--format", "json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["p_value"] < 1e-10
    assert report["alpha"] == pytest.approx(0.01 / 1.01)

    assert main(["list", "--format", "json"]) == 0
    street, size = map(json.loads, capsys.readouterr().out.splitlines())
    assert (street["status"], street["author"], street["inputs"]) == ("accepted", "ada", ["street"])
    assert street["description"] == "An indicator for each street."
    assert (size["feature"], size["status"], size["p_value"]) == ("size", "untried", None)
    assert main(["list"]) == main(["ledger"]) == main(["ledger", "--verify"]) == 0
    assert capsys.readouterr().out.count("ada") == 2
    assert main(["new", "other", "--summary"]) == 2


def test_from_a_notebook(root):
    verdict = check_feature(Feature("street", lambda street: street == "Oak"), root / "src")
    assert (verdict.verdict, bool(verdict), verdict.p_value) == ("rejected", False, 1)
    assert "combination of accepted columns" in repr(verdict)
    assert "Rejected" in verdict._repr_markdown_()
    assert len(Ledger(FeatureProject(root).ledger_path).entries) == 1
    assert list_features().author.to_dict() == {"street": "ada"}
    with pytest.raises(InputError, match="no feature project"):
        list_features(root.parent)


def test_transform_reads_columns_as_the_training_table_has_them(root, capsys):
    (root / FEATURES / "area.py").write_text("import metafeatures as m\nf = m.Feature('area')")
    git(root, "add", "--all")
    git(root, "-c", "user.name=Ada", "-c", "user.email=ada@example.org", "commit", "-m", "Merge")
    (root / FEATURES / "draft.py").write_text("feature = (")
    statuses = {"area": "accepted", "street": "accepted", "draft": "invalid"}
    assert list_features(accepted=False).status.to_dict() == statuses
    (root / "new.csv").write_text("key,street,area\n=a,01,60\nb,03,\n")
    assert main(["transform", "new.csv", "--keep", "key"]) == 0
    values = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert values.key.tolist() == ["'=a", "b"]
    expected = [[60, 1, 0, 0], [np.nan, 0, 0, 1]]
    np.testing.assert_array_equal(values[["area", "street_01", "street_02", "street_03"]], expected)
    assert main(["transform", "new.csv", "-o", "out.csv"]) == 0
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), values.drop(columns="key"))

    (root / "new.csv").write_text("id,street,area\n1,,60\n")
    assert FeatureProject(root).package.transform("new.csv").sum(axis=1).tolist() == [60]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("area,stret\n1,Elm\n", [], "Unknown column 'street'"),
        ("area,street\n1,Elm\nlarge,Elm\n", [], "'large'"),
        ("area,street\n1,Elm\n", ["-o", "new.csv"], "one of the inputs"),
        ("area,street\n1,Elm\n", ["-o", "new.txt"], "must end in"),
    ],
)
def test_transform_refuses(root, capsys, text, options, message):
    (root / "new.csv").write_text(text)
    assert main(["transform", "new.csv", *options]) == 2
    assert message in capsys.readouterr().err


def test_a_pruned_feature_leaves_the_pipeline(root):
    package = FeatureProject(root).package
    assert [feature.name for feature in package.pipeline().features] == ["street"]
    Ledger(package.ledger_path).remove("prune", "feature street", p_value=0.9)
    assert package.pipeline().fit_transform(*package.load_data()).shape == (300, 0)
    assert list_features(accepted=False).status.tolist() == ["pruned"]


def test_a_changed_table_needs_a_new_ledger(root, houses, capsys):
    houses[:250].to_csv(root / "src/town/data/rows.csv", index=False)
    assert main(["check", f"{FEATURES}/street.py"]) == 2
    assert "has changed" in capsys.readouterr().err
    assert main(["found", "--force"]) == 0
    project = FeatureProject(root)
    ledger = project.open_judge(Ledger(project.ledger_path)).ledger
    (entry,) = ledger.accepted.values()
    assert entry.author == "ada"
    assert len(ledger.values(entry)["regression"]["street_Elm"]) == 250


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("metafeatures.toml", "format = 2", "format = 3"),
        ("metafeatures.toml", '"town"', '"../town"'),
        ("metafeatures.toml", "20000", "-1"),
        ("metafeatures.toml", "[]", '"torch"'),
        ("metafeatures.toml", "imports", "import"),
        ("src/town/data/table.json", '"format": 2', '"format": 3'),
    ],
)
def test_bad_settings_name_their_file(root, file, old, new):
    (root / file).write_text((root / file).read_text().replace(old, new))
    with pytest.raises(InputError, match=file):
        FeatureProject(root)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "prize"], "Did you mean 'price'"),
        (["--target", "price", "--package", "json"], "--package"),
        (["--target", "price", "--install-from", "metafeatures"], "not a URL"),
        (["--target", "price", "--max-rows", "3"], "needs 20 rows"),
        (["--target", "price", "--group", "stret"], "Did you mean 'street'"),
        (["--target", "price", "--group", "street"], "needs 10 groups"),
    ],
)
def test_a_refused_init_leaves_nothing(table, tmp_path, capsys, options, message):
    assert main(["init", str(table), str(tmp_path / "town"), *options]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_init_overwrites_nothing(table, root, capsys):
    assert main(["init", str(table), str(root), "--target", "price"]) == 2
    assert "not an empty folder" in capsys.readouterr().err


def test_a_project_depends_on_the_origin_of_this_install(table, tmp_path, monkeypatch):
    about = tmp_path / "site/metafeatures-1.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Name: metafeatures\n")
    monkeypatch.setattr("sys.path", [str(about.parent)])
    with pytest.raises(InputError, match="--install-from"):
        template.installed_from()
    origin = {"url": "https://example.org/m.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    (about / "direct_url.json").write_text(json.dumps(origin))
    url = template.installed_from()
    monkeypatch.undo()
    folder = tmp_path / "My Town"
    project = template.create_project(folder, table, "street", install_from=url, ballet=False)
    metadata = tomllib.loads((project.root / "pyproject.toml").read_text())["project"]
    assert metadata["dependencies"] == ["metafeatures @ git+https://example.org/m.git@abc"]
    assert (metadata["name"], project.problem.task) == ("my_town", "classification")


def test_a_feature_for_ballet_names_the_extra(root, monkeypatch):
    monkeypatch.setitem(sys.modules, "ballet", None)
    path = root / FEATURES / "street.py"
    path.write_text("from ballet import Feature\nfeature = Feature('area', None)\n")
    with pytest.raises(InputError, match=r"metafeatures\[ballet\]"):
        FeatureProject(root).package.pipeline()
    with pytest.raises(Failed, match=r"metafeatures\[ballet\]"):
        importable(SimpleNamespace(contribution=Source.read(path)))


def test_the_workflows_of_a_project_can_install_ballet(table, tmp_path):
    assert main(["init", str(table), str(tmp_path / "town"), "--target=price", "--ballet"]) == 0
    metadata = tomllib.loads((tmp_path / "town/pyproject.toml").read_text())["project"]
    assert metadata["dependencies"][0].startswith("metafeatures[ballet] @ ")
    assert metadata["requires-python"] == "==3.11.*"
    workflows = sorted(tmp_path.glob("town/.github/workflows/*"))
    assert [path.name for path in workflows] == ["audit.yml", "check.yml", "judge.yml"]
    for path in workflows:
        assert not path.is_symlink()
        for job in yaml.safe_load(path.read_text())["jobs"].values():
            versions = {step.get("with", {}).get("python-version") for step in job["steps"]}
            assert versions == {None, "3.11"}


def test_init_and_transform_drop_columns(table, root, capsys):
    assert main(["init", str(table), "small", "--target=price", "--drop=id", "--drop=noise"]) == 0
    assert list(FeatureProject(root / "small").package.load_data()[0]) == [
        "area",
        "street",
        "front",
    ]
    (root / "new.csv").write_text("street,area,price\nElm,large,withheld\n")
    assert main(["transform", "new.csv", "--drop=area"]) == 0
    assert capsys.readouterr().out.endswith("0.0,1.0,0.0\n")
