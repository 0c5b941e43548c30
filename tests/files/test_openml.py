"""OpenML datasets, from a cache that is prepared here. Nothing goes to the network."""

import gzip
import hashlib
import json

import pytest

from metafeatures.errors import InputError
from metafeatures.files import read_table

HEADER = """@relation r
@attribute id numeric
@attribute x numeric
@attribute dock {2,1}
@attribute region {NA,'West, far'}
@data
"""
KINDS = {"id": "numeric", "x": "numeric", "dock": "nominal", "region": "nominal"}
ROWS = {
    "ARFF": "1,1.5,1,NA\n2,?,2,'West, far'\n3,0,2,NA\n",
    "Sparse_ARFF": "{0 1,1 1.5,2 1}\n{0 2,1 ?,3 'West, far'}\n{0 3}\n",
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    def offline(*args, **kwargs):
        raise OSError("no network")

    monkeypatch.setattr("metafeatures.files.openml.urlopen", offline)
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    return tmp_path / "openml" / "openml.org"


def prepare(cache, layout, target="region"):
    arff = HEADER + ROWS[layout]
    description = {
        "name": "docks",
        "version": "1",
        "description": "",
        "status": "active",
        "format": layout,
        "file_id": "7",
        "url": "https://www.openml.org/data/v1/download/7",
        "md5_checksum": hashlib.md5(arff.encode()).hexdigest(),
        "default_target_attribute": target,
        "row_id_attribute": "id",
    }
    features = [
        {"index": str(index), "name": name, "data_type": kind, "number_of_missing_values": "0"}
        | {"is_ignore": "false", "is_row_identifier": json.dumps(name == "id")}
        for index, (name, kind) in enumerate(KINDS.items())
    ]
    responses = {
        "api/v1/json/data/7": json.dumps({"data_set_description": description}),
        "api/v1/json/data/features/7": json.dumps({"data_features": {"feature": features}}),
        "api/v1/json/data/qualities/7": json.dumps({"data_qualities": {"quality": []}}),
        "data/v1/download/7": arff,
    }
    for address, text in responses.items():
        path = cache / f"{address}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()))


@pytest.mark.parametrize("layout", ROWS)
def test_dataset(cache, cells, layout):
    prepare(cache, layout)
    table = read_table("openml:7")
    assert cells(table) == {
        "x": [1.5, None, 0],
        "dock": ["1", "2", "2"],
        "region": ["NA", "West, far", "NA"],
    }
    assert table.frame["dock"].dtype.name == "category"
    assert table.how == {"format": "openml", "name": "docks", "version": "1", "target": "region"}
    assert table.notes == ["Left out 'id', which OpenML marks as row names."]


def test_several_default_targets_are_no_target(cache):
    prepare(cache, "ARFF", target="dock,region")
    table = read_table("openml:7")
    assert "target" not in table.how
    assert "'dock,region'" in table.notes[-1]


@pytest.mark.filterwarnings("ignore:Invalid cache")
@pytest.mark.parametrize(
    ("source", "message"), [("openml:iris", "whole number"), ("openml:8", "openml:8.*no network")]
)
def test_refusal(source, message):
    with pytest.raises(InputError, match=message):
        read_table(source)
