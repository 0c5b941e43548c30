"""Small untidy files, with the meta-features that each should give."""

import json
from pathlib import Path

import pytest

import metafeatures as mf
from metafeatures.errors import InputError
from metafeatures.files import read_table

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))


def cases_with(key):
    return [pytest.param(case, id=case["file"]) for case in CASES if key in case]


@pytest.mark.parametrize("case", cases_with("expect"))
def test_values(case):
    frame = read_table(FOLDER / case["file"]).frame
    values = mf.extract(frame, case["target"], measures=list(case["expect"]))
    assert values.to_dict() == pytest.approx(case["expect"], rel=1e-9), case["why"]


@pytest.mark.parametrize("case", cases_with("error_names"))
def test_refusal(case, monkeypatch):
    monkeypatch.chdir(FOLDER)
    with pytest.raises(InputError) as caught:
        mf.extract(read_table(case["file"]).frame, case["target"], measures="nr_inst")
    assert all(name in str(caught.value) for name in case["error_names"]), case["why"]
