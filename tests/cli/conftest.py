from types import SimpleNamespace

import pytest

from metafeatures.cli import main


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command in an empty folder, and return its status and output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
