"""With the real `ballet` package, which only the oldest supported environment holds."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from sklearn.base import clone
from sklearn.impute import SimpleImputer

from metafeatures import Feature, FeaturePipeline
from metafeatures.validation.ballet import AlphaInvestingAccepter, RedundancyPruner
from metafeatures.validation.trials.ledger import Ledger

ballet = pytest.importorskip("ballet")


def arguments(houses, features, candidate):
    X, y = houses.drop(columns="price"), houses[["price"]]
    return X, y, X, y, features, candidate


def test_ballet_features_give_ballets_values_in_our_pipeline(houses, new_houses):
    theirs = [
        ballet.Feature("front", [SimpleImputer(), lambda x: 2 * x], name="front"),
        ballet.Feature(["area", "front"], (["front"], SimpleImputer()), output=["a", "f"]),
    ]
    pipeline = clone(FeaturePipeline([*theirs, Feature("noise")])).fit(houses, houses.price)
    values = pickle.loads(pickle.dumps(pipeline)).transform(new_houses)
    expected = [each.fit(houses, houses.price).transform(new_houses) for each in theirs]
    assert list(values) == ["front", "a", "f", "noise"]
    assert np.array_equal(values, np.column_stack([*expected, new_houses.noise]))


def test_the_pruner_drops_the_older_of_two_twins(houses):
    area, noise = ballet.Feature("area", None), ballet.Feature("noise", None)
    dropped = RedundancyPruner(
        *arguments(houses, [area, noise], Feature("area", np.negative))
    ).prune()
    assert area in dropped
    assert len(dropped) <= 2


def test_a_notebook_never_writes_the_ledger(houses, tmp_path, monkeypatch):
    monkeypatch.setenv("METAFEATURES_RECORD", "1")
    path = tmp_path / "ledger.jsonl"
    candidate = ballet.Feature("area", None)
    assert AlphaInvestingAccepter(*arguments(houses, [], candidate), ledger=str(path)).judge()
    assert not path.exists()
    assert not AlphaInvestingAccepter(*arguments(houses, [candidate], candidate)).judge()


def test_ballet_validate_in_a_project_from_quickstart(houses, tmp_path):
    (tmp_path / "gitconfig").write_text(
        "[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = master\n"
    )
    root = tmp_path / "ballet-predict-x"
    env = os.environ | {
        "GIT_CONFIG_GLOBAL": str(tmp_path / "gitconfig"),
        "HOME": str(tmp_path),
        "PYTHONPATH": str(root / "src"),
        "METAFEATURES_RECORD": "1",
    }
    command = str(Path(sys.executable).with_name("ballet"))

    def run(*words, folder=root, check=True, **options):
        done = subprocess.run(words, cwd=folder, env=env, text=True, capture_output=True, **options)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    run(command, "quickstart", folder=tmp_path, input="\n" * 30)
    package = root / "src/predict_x"
    houses.to_csv(tmp_path / "houses.csv", index=False)
    (package / "load_data.py").write_text(
        "import pandas as pd\n"
        "def load_data(split='train', input_dir=None):\n"
        f"    table = pd.read_csv({str(tmp_path / 'houses.csv')!r})\n"
        "    return table.drop(columns='price'), table[['price']]\n"
    )
    settings = yaml.safe_load((root / "ballet.yml").read_text())
    settings["validation"] |= {
        "feature_accepter": {
            "name": "metafeatures.validation.ballet.AlphaInvestingAccepter",
            "params": {"ledger": str(tmp_path / "ledger.jsonl")},
        },
        "feature_pruner": "metafeatures.validation.ballet.RedundancyPruner",
    }
    (root / "ballet.yml").write_text(yaml.safe_dump(settings))
    run("git", "commit", "--all", "--message=Use alpha-investing")

    def propose(name, column):
        run("git", "checkout", "-b", name, "master")
        folder = package / "features/contrib/user_ada"
        folder.mkdir(exist_ok=True)
        (folder / "__init__.py").touch()
        text = f"from ballet import Feature\nfeature = Feature({column!r}, None)\n"
        (folder / f"feature_{name}.py").write_text(text)
        run("git", "add", "--all")
        run("git", "commit", f"--message=Add {name}")

    def merge(name):
        run("git", "checkout", "master")
        run("git", "merge", "--no-ff", "--no-edit", name)

    propose("area", "area")
    assert "area: accepted" in run(command, "validate", "--check-all").stderr
    merge("area")
    propose("noise", "noise")
    refused = run(command, "validate", "--check-all", check=False)
    assert refused.returncode
    assert "noise: rejected" in refused.stderr
    trials = [(entry.verdict, entry.author) for entry in Ledger(tmp_path / "ledger.jsonl").entries]
    assert trials == [("accepted", "ada"), ("rejected", "ada")]

    propose("twin", "area")
    merge("twin")
    assert "feature_area" in run(command, "validate", "--evaluate-feature-pruning").stderr
