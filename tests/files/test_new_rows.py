"""A file of new rows is read by the training file, and no row depends on the others."""

import numpy as np
import pandas as pd
import pytest

from metafeatures.dataset.schema import MISSING_LEVEL, Schema
from metafeatures.errors import InputError
from metafeatures.files import ReadOptions, read_table

TRAIN = """paid;region;share;day;size;code;y
true;EU;50%;31/01/2024;1,5;007;a
false;NA;7,5%;01/02/2024;void;A12;b
true;AS;1%;02/02/2024;2,5;007;a
false;EU;2%;03/02/2024;void;B7;b
true;NA;3%;04/02/2024;3,5;A12;a
"""
DAY = 86_400
CELLS = {
    "paid": {"true": "True", "1": "True", "FALSE": "False", "unknown": MISSING_LEVEL, "so": "so"},
    "region": {"NA": "NA", "EU": "EU", "?": MISSING_LEVEL, "Mars": "Mars"},
    "share": {"50%": 50, "0,5%": 0.5, "0": 0, "": np.nan},
    "day": {"02/01/1970": DAY, "13/01/1970": 12 * DAY, "1970-01-03": 2 * DAY, "-": np.nan},
    "size": {"1.234": 1234, "1,234": 1.234, "7": 7, "void": np.nan},
    "code": {"007": "007", "12": "12", "A12": "A12", "1,5": "1,5"},
}


@pytest.fixture
def read_new(tmp_path, read):
    def read_by_training(new, train=TRAIN, names=("train.csv", "new.csv"), **options):
        trained = read(train, names[0])
        path = tmp_path / names[1]
        path.write_bytes(new.encode() if isinstance(new, str) else new)
        frame = read_table(path, ReadOptions(**options), like=trained).frame
        return Schema(trained.frame.drop(columns="y", errors="ignore")).read(frame)

    return read_by_training


@pytest.mark.parametrize("seed", range(40))
def test_a_row_reads_the_same_among_any_others(read_new, seed):
    rng = np.random.default_rng(seed)
    names = rng.permutation(list(CELLS)).tolist()
    rows = [[rng.choice(list(CELLS[name])) for name in names] for _ in range(rng.choice([1, 2, 9]))]
    found = read_new("\n".join(map(";".join, [names, *rows])))
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        np.testing.assert_equal(found[name].tolist(), [CELLS[name][cell] for cell in cells])


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("true;EU;0,5;31/01/2024;1;007", "Line 2, column 'share': '0,5' does not fit.*'%'"),
        ("true;EU;5%;45322;1;007", "Line 2, column 'day': '45322' does not fit a column of dates"),
        ("true;EU;5%;01/31/2024;1;007", "'01/31/2024' does not fit"),
        ("true;EU;5%;31/01/2024;2.5;007", "'2.5' does not fit.*decimal mark ','"),
    ],
)
def test_another_spelling_is_refused(read_new, row, message):
    with pytest.raises(InputError, match=message):
        read_new(";".join(CELLS) + f"\n{row}\n")


def test_another_dialect_has_its_own_decimal_mark(read_new):
    assert read_new("x,y\n1.234,a\n", "x;y\n1,5;a\n2;b\n")["x"].tolist() == [1.234]


def test_a_dropped_column_may_be_absent_or_hold_anything(read_new):
    for new in ("x,y\n1,to come\n", "x\n1\n"):
        assert read_new(new, "x,y\n1.5,2.5\n2.5,1\n", drop=("y",))["x"].tolist() == [1]


def test_without_a_header_in_training_the_first_new_line_is_a_row(read_new):
    assert len(read_new("u,v\nw,x\n", "a,b\na,c\nd,b\n")) == 2


def test_formats_may_differ(read_new):
    arff = "@relation r\n@attribute x {NA,1,2}\n@attribute z real\n@data\nNA,1\n1,2\n"
    found = read_new("z,x\n1,NA\n2,1\n3,?\n", arff)
    assert found["x"].tolist() == ["NA", "1", MISSING_LEVEL]
    with pytest.raises(InputError, match=r"'1\.0' does not fit"):
        read_new(arff, "x,z\na,5%\na,6%\n")


def test_libsvm_rows_keep_their_indices(read_new):
    found = read_new("1 2:5\n", "1 0:1 3:2\n-1 1:4 2:1\n")
    assert found.iloc[0].to_dict() == {f"column_{n}": v for n, v in enumerate([0, 1, 0, 5, 0])}


def test_a_frame_may_stand_for_the_training_file(tmp_path, cells):
    (tmp_path / "new.csv").write_text("code,id,x\n007,01,2\n")
    table = read_table(tmp_path / "new.csv", like=pd.DataFrame({"x": [1.5], "code": ["A1"]}))
    assert cells(table) == {"code": ["007"], "id": ["01"], "x": [2]}
