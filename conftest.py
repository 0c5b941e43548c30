"""What the tests and the examples in the docs share."""

import pytest


@pytest.fixture(autouse=True)
def _docs_run_in_an_empty_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
