import pytest

from metafeatures.files import ReadOptions, read_table


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and read it with these options."""

    def save_and_read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return save_and_read


@pytest.fixture
def cells():
    """A table's columns as lists, with None for a gap."""

    def as_lists(table):
        frame = table.frame.astype(object)
        return frame.where(frame.notna(), None).to_dict("list")

    return as_lists
