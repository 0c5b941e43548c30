"""OpenML datasets, from a cache that is prepared here. Nothing goes to the network."""

import gzip
import hashlib
import io
import json
from datetime import datetime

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
URL = "https://www.openml.org/data/v1/download/7"
URLOPEN = "metafeatures.files.openml.urlopen"
ROWS = {
    "ARFF": "1,1.5,1,NA\n2,?,2,'West, far'\n3,0,2,NA\n",
    "Sparse_ARFF": "{0 1,1 1.5,2 1}\n{0 2,1 ?,3 'West, far'}\n{0 3}\n",
}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    def offline(*args, **kwargs):
        raise OSError("no network")

    monkeypatch.setattr(URLOPEN, offline)
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    return tmp_path / "openml" / "openml.org"


def prepare(cache, arff, target="region"):
    description = {
        "name": "docks",
        "version": "1",
        "description": "",
        "status": "active",
        "file_id": "7",
        "url": URL,
        "md5_checksum": hashlib.md5(arff.encode()).hexdigest(),
        "default_target_attribute": target,
        "row_id_attribute": "id",
    }
    responses = {
        "api/v1/json/data/7": json.dumps({"data_set_description": description}),
        "data/v1/download/7": arff,
    }
    for address, text in responses.items():
        path = cache / f"{address}.gz"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()))
    return responses


@pytest.mark.parametrize("layout", ROWS)
def test_dataset(cache, cells, layout):
    prepare(cache, HEADER + ROWS[layout])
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
    prepare(cache, HEADER + ROWS["ARFF"], target="dock,region")
    table = read_table("openml:7")
    assert "target" not in table.how
    assert "'dock,region'" in table.notes[-1]


def test_declared_types_lose_nothing(cache, cells):
    header = "@relation r\n@attribute n integer\n@attribute day date yyyy-MM-dd\n@data\n"
    prepare(cache, header + "{0 2.5, 1 2024-02-01}\n{}\n")
    assert cells(read_table("openml:7")) == {
        "n": [2.5, 0],
        "day": [datetime(2024, 2, 1), datetime(1970, 1, 1)],
    }


def test_a_download_is_checked_and_then_cached(cache, monkeypatch):
    responses = prepare(cache.parent / "elsewhere", HEADER + ROWS["ARFF"])
    served = {f"https://www.openml.org/{address}": text for address, text in responses.items()}
    whole = served[URL]
    monkeypatch.setattr(URLOPEN, lambda url, timeout: io.BytesIO(served.pop(url).encode()))
    served[URL] = whole[:-10]
    with pytest.raises(InputError, match="checksum"):
        read_table("openml:7")
    served[URL] = whole
    assert [len(read_table("openml:7").frame) for _ in range(2)] == [3, 3]


@pytest.mark.parametrize(
    ("source", "message"), [("openml:iris", "whole number"), ("openml:8", "openml:8.*no network")]
)
def test_refusal(source, message):
    with pytest.raises(InputError, match=message):
        read_table(source)
