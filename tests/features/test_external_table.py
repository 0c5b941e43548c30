"""A table that stays out of the repository and the package."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from metafeatures import InputError
from metafeatures.cli import main
from metafeatures.validation.features.project import FeatureProject

from ..github.stand_in import git


@pytest.fixture
def table(houses, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("METAFEATURES_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("METAFEATURES_TABLE", raising=False)
    houses.to_csv("houses.csv", index=False)
    return tmp_path / "houses.csv"


@pytest.fixture
def url(table, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=table.parent)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/houses.csv"
        server.shutdown()


def init(source, *options):
    assert main(["init", str(source), "town", "--target=price", *options]) == 0
    return git("town", "ls-files", "src/town/data").split()


def n_rows():
    return len(FeatureProject.find("town").package.load_data()[0])


def test_init_says_that_it_commits_a_table(table, capsys):
    assert "src/town/data/rows.csv" in init(table)
    assert "The whole table is committed" in capsys.readouterr().err


def test_a_table_too_large_for_github_stays_out(table, monkeypatch, capsys):
    monkeypatch.setattr("metafeatures.validation.features.template.GITHUB_FILE_LIMIT", 1000)
    assert init(table) == ["src/town/data/table.json"]
    assert "not committed" in capsys.readouterr().err


def test_a_table_is_found_by_path_and_known_by_its_digest(table, monkeypatch):
    assert init(table.name, "--external") == ["src/town/data/table.json"]
    digest, reference = hashlib.sha256(table.read_bytes()), FeatureProject.find("town").reference
    assert n_rows() == 300
    moved = table.rename("moved.csv")
    with pytest.raises(InputError, match=f"METAFEATURES_TABLE .* {digest.hexdigest()}"):
        n_rows()
    monkeypatch.setenv("METAFEATURES_TABLE", str(moved))
    assert (n_rows(), FeatureProject.find("town").reference) == (300, reference)
    moved.write_text(moved.read_text().replace("Elm", "Yew"))
    with pytest.raises(InputError, match="not the table that the project was started on"):
        n_rows()


def test_a_table_at_a_url_is_downloaded_once_and_verified(table, url, monkeypatch):
    assert init(f"{url}?raw=1") == ["src/town/data/table.json"]
    monkeypatch.setenv("METAFEATURES_CACHE", "second")
    assert n_rows() == 300
    table.write_text("area,price\n1,2\n")
    assert n_rows() == 300
    monkeypatch.setenv("METAFEATURES_CACHE", "third")
    with pytest.raises(InputError, match="not the table"):
        n_rows()
    table.unlink()
    with pytest.raises(InputError, match=r"Cannot download.*404"):
        n_rows()
