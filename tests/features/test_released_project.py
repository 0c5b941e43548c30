"""`project-0.1.0.zip` is what version 0.1.0 wrote for `init`, and then `record` of one feature."""

import io
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from metafeatures.cli import main
from metafeatures.validation import list_features
from metafeatures.validation.features.project import FeatureProject

SIZE = "from metafeatures import Feature\n\nfeature = Feature('area')\n"


def unpack(folder):
    with zipfile.ZipFile(Path(__file__).with_name("project-0.1.0.zip")) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(unpack(tmp_path))
    return tmp_path


def test_it_verifies_takes_a_trial_and_transforms(root, capsys):
    assert "format = 1" in (root / "metafeatures.toml").read_text()
    (root / "src/town/features/size.py").write_text(SIZE)
    assert main(["record", "src/town/features/size.py", "--author=bo"]) == 0
    assert main(["ledger", "--verify"]) == 0
    assert list_features().author.to_dict() == {"size": "bo", "street": "ada"}
    (root / "new.csv").write_text("street,area\n02,70\n")
    capsys.readouterr()
    assert main(["transform", "new.csv"]) == 0
    values = pd.read_csv(io.StringIO(capsys.readouterr().out)).iloc[0].to_dict()
    assert values == {"size": 70, "street_01": 0, "street_02": 1, "street_03": 0}


def test_its_missing_markers_still_replace_the_usual_ones(root):
    description = root / "src/town/data/table.json"
    description.write_text(description.read_text().replace('"text"', '"missing": ["-"], "text"'))
    (root / "src/town/data/rows.csv").write_text("street;price\nNA;1\n-;2\nElm;3\n")
    street = FeatureProject(root).package.table.frame.street
    assert (street[0], street.isna().tolist()) == ("NA", [False, True, False])
