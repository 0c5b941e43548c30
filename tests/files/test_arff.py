from datetime import datetime

import pytest

from metafeatures.errors import InputError

HEADER = "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n"


@pytest.fixture
def arff(read):
    return lambda content, **options: read(content, "table.arff", **options)


@pytest.mark.parametrize(
    "rows",
    [
        "1.5,b\n0,a\n",
        " 1.5 , 'b' , % remark, with it's own quote\n\n% comment\n'0'\t\"a\"",
        "{0 1.5, 1 b}\n{}\n",
        "{0 1.5 1 b}\r\n0,a\r\n",
    ],
)
def test_spellings_of_rows(arff, cells, rows):
    table = arff(HEADER + rows)
    assert (cells(table), table.notes) == ({"x": [1.5, 0], "y": ["b", "a"]}, [])


def test_weights_are_noted(arff, cells):
    table = arff(HEADER + "1.5,b,{2}\n{0 3}, {0.5}\n")
    assert cells(table) == {"x": [1.5, 3], "y": ["b", "a"]}
    assert "weights" in table.notes[0]


def test_declared_labels_are_categories_and_only_a_bare_mark_is_a_gap(arff, cells):
    table = arff("@RELATION r\n@Attribute y{2,1,NA,'?',unused}\n@DATA\n1\nNA\n'?'\n?\n")
    assert list(table.frame["y"].cat.categories) == ["2", "1", "NA", "?", "unused"]
    assert cells(table)["y"] == ["1", "NA", "?", None]


def test_strings_stay_text(arff, cells):
    table = arff("@relation r\n@attribute s string\n@data\n007\n'a\\tb\\101'\n?\n{}\nNA")
    assert cells(table)["s"] == ["007", "a\tbA", None, "", "NA"]


@pytest.mark.parametrize(
    ("pattern", "cell"),
    [
        ("", "2024-02-01T13:05:00"),
        ("'dd/MM/yy hh:mm a'", "'01/02/24 01:05 PM'"),
        ("\"d MMM yyyy 'at' HH:mm:ss.SSSZ\"", "'1 Feb 2024 at 14:05:00.000+0100'"),
    ],
)
def test_dates(arff, cells, pattern, cell):
    table = arff(f"@relation r\n@attribute t date {pattern}\n@data\n{cell}\n?\n")
    assert cells(table)["t"] == [datetime(2024, 2, 1, 13, 5), None]


def test_keel_under_any_name(read, cells):
    header = "@relation r\n@attribute x real[0.0, 2.0]\n@attribute y{a, b}\n@inputs x\n@outputs y\n"
    table = read(f"% remark\n{header}@data\n1.5, b\n<null>, a\n", "t.csv")
    assert (cells(table), table.how["target"]) == ({"x": [1.5, None], "y": ["b", "a"]}, "y")


def test_options(arff, cells):
    rows = "-999,a\nbroken\n2,b\n"
    table = arff(HEADER + rows, missing=("-999", "b"), text=("x",), skip_lines=(6,))
    assert cells(table) == {"x": [None, "2.0"], "y": ["a", None]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,a\n2\n", "Line 6 has 1 values, but 2 attributes"),
        (HEADER + "1,5,a\n", "Line 5 has 3 values"),
        (HEADER + "1,c\n", "Line 5, column 'y': 'c' is not a declared label"),
        (HEADER + "{0 ?, 1 c}\n", "Line 5, column 'y'"),
        (HEADER + "one,a\n", "Line 5, column 'x': 'one' is not a number"),
        (HEADER + "1,'a\n", "Line 5 opens a quote"),
        (HEADER + "{2 1}\n", "Line 5 is not a sparse row"),
        (HEADER + "{0 1, 0 2}\n", "Line 5 is not a sparse row"),
        (HEADER + "{0 1, 1\n", "Line 5 is not a sparse row"),
        (HEADER, "no rows"),
        (HEADER.replace("@data", "@data 1,a"), "Line 4 starts with '@data'"),
        (HEADER.replace("@data", ""), "no @data"),
        (HEADER.replace("real", "float"), "Line 2: the type of 'x'"),
        (HEADER.replace("real", "relational"), "relational attribute"),
        (HEADER.replace("real", "date ww"), "Line 2: cannot read 'ww'"),
        ("x,y\n1,a\n", "Line 1 starts with 'x'"),
    ],
)
def test_refusal_names_the_line(arff, text, message):
    with pytest.raises(InputError, match=message):
        arff(text)
