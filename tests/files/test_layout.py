"""Separators, titles, headers, footers and ragged rows."""

import pytest

from metafeatures.errors import InputError

ROWS = "1.5,20,a\n2.5,10,b\n0.5,40,a\n"
PLAIN = "x,n,kind\n" + ROWS
TABLE = {"x": [1.5, 2.5, 0.5], "n": [20, 10, 40], "kind": ["a", "b", "a"]}


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (PLAIN, None),
        (PLAIN.rstrip(), None),
        (PLAIN + "\n,,\n  \n", None),
        (PLAIN.replace("\n", "\r\r\n"), "blank lines"),
        (PLAIN.replace(",", " , "), None),
        (PLAIN.replace(",", "|"), None),
        (PLAIN.replace("\n", "\n\ufeff"), None),
        (" x  n kind\n1.5 20\ta \n2.5   10 b\n0.5 40 a\n", None),
        ("sep=;\n" + PLAIN.replace(",", ";"), None),
        ("x,n,kind,\n" + ROWS, None),
        ("Results\n\n" + PLAIN, "line 1 ('Results')"),
        ("Results, spring, 2020, by site, final\n" + PLAIN, "line 1"),
        ("# made by a script\n" + PLAIN, "line 1"),
        ("Exported:,today,\n,,\n" + PLAIN, "line 1 ('Exported: today')"),
        ("size,,type\n" + PLAIN, "line 1 ('size type')"),
        (PLAIN.replace("b\n", "b\n\n,,\n"), "blank lines 4, 5"),
        (PLAIN + "Total,70,\n", "line 5 ('Total 70')"),
        (PLAIN + "SUM,70,\n\nSource: survey\n", "line 5"),
        (PLAIN + ",,\nSource: survey,,\n", "remarks on line 6"),
        (PLAIN.replace("\n", ",\n"), "column 4: it has no name and no values"),
        ("x,n,kind\n" + ROWS.replace("\n", ",\n"), "column 4"),
        (",x,n,kind\n0,1.5,20,a\n1,2.5,10,b\n2,0.5,40,a\n", "row names"),
        ('"","x","n","kind"\n"Fiat",1.5,20,"a"\n"Ford",2.5,10,"b"\n"VW",0.5,40,"a"', "row names"),
        ('"x" "n" "kind"\n"1" 1.5 20 "a"\n"2" 2.5 10 "b"\n"3" 0.5 40 "a"\n', "row names"),
        (PLAIN.replace(",", "::"), None),
        (PLAIN.replace(",", ";").replace("\n", ",,\n", 2), None),
        ("# " + PLAIN, None),
        ("# Made in May\n#\n# " + PLAIN.replace(",", " "), "comments"),
        (PLAIN.replace("b\n", "b\n# checked twice, by hand\n"), "remarks on line 4"),
        (PLAIN.replace("b\n", "b\nSecond batch,,\n"), "remarks on line 4"),
        (PLAIN.replace("b\n", "b\nx,n,kind\n"), "repeated headings on line 4"),
        ("Results\n" + PLAIN.replace("b\n", "b\nResults\nx,n,kind\n"), "lines 5, 6"),
        ("x,n,kind\ncm,kg,\n" + ROWS, "line 2 ('cm kg'), below the column names"),
        ("x,n,kind\n-,-,-\n" + ROWS, "line 2"),
        (PLAIN + "Average,23.3,\nMax,40,\n* Provisional figures,,\n", "line 5 ('Average 23.3')"),
    ],
)
def test_same_table(read, cells, text, note):
    table = read(text)
    assert cells(table) == TABLE
    assert note in " ".join(table.notes) if note else table.notes == []


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b,c\n1,2,3\n" + PLAIN, {"header": 3}),
        ("x,n,kind\ncm,kg,\n" + ROWS, {"skip_lines": (2,)}),
        (PLAIN.replace(",", ":"), {"separator": ":"}),
        ("x,n,kind\nFiat,1.5,20,a\nFord,2.5,10,b\nVW,0.5,40,a\n", {"index": True}),
    ],
)
def test_options_settle_the_layout(read, cells, text, options):
    assert cells(read(text, **options)) == TABLE


def test_how(read):
    assert read("Title\nx;y\n1,5;2\n3;4\n").how == {
        "format": "csv",
        "encoding": "utf-8",
        "separator": ";",
        "decimal": ",",
        "header": 2,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "1,5,20,a\n", "Line 5 has 4 fields, but line 1 has 3"),
        (PLAIN + "1,5,20,\n", "Line 5 has 4 fields"),
        (PLAIN + "1.5,20\n" + ROWS, "Line 5 has 2 fields"),
        (PLAIN + ROWS * 100 + "1.5", "Line 305 has 1 field,"),
        (PLAIN + ROWS * 30 + "1,a\n" * 3, "Line 95 has 2 fields"),
        (PLAIN + "1,2,\n1,2\n3,4\n", "Line 6 has 2 fields"),
        (PLAIN * 50 + "1,2,b\0c\n", "NUL"),
        ('\nx,n,kind\n1,2,"a\nb"\n\n3,4,c\n5,6\n', "Line 7 has 2 fields, but line 2 has 3"),
        ("x,kind\n1,5,a\n2,5,b\n7,5,a\n", "Line 2 has 3 fields.*--index"),
        ("x,y\n1,5,2,5\n2,5,7,5\n7,5,1,5\n", "Line 2 has 4 fields of data.*line 1.*--header"),
        (PLAIN + '1,2,"a\n' + ROWS, "Line 5 opens a quote"),
        (PLAIN + '1,2,"a', "Line 5 opens a quote"),
        (PLAIN + '1,2,"a\n' + ROWS + '1,2,"b\n', "Line 5 opens a quote that runs on to line 9"),
        pytest.param(PLAIN + '1,2,"a\n' + ROWS * 9000, "Line 5 has an unclosed quote", id="long"),
        ("dose,0.5,1.0,2.0\na,1.1,2.3,0.4\nb,1.2,0.3,2.2\n", "unclear whether line 1.*--header 0"),
        ("101,57,230\n1.1,2.3,0.4\n1.2,0.3,2.2\n", "unclear whether line 1"),
        ("x,n,kind\n", "no rows below"),
        ("\n \n", "no table"),
        ("", "no table"),
    ],
)
def test_refusal_names_the_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_header_option_must_name_a_line_with_text(read):
    with pytest.raises(InputError, match="Line 9, which --header names"):
        read(PLAIN, header=9)


@pytest.mark.parametrize(
    "text",
    [ROWS, "-,20,a\n2.5,10,b\n0.5,40,a\n", "y,n,a\nn,n,b\ny,y,a\n", "1.5,9,2\n2.5,3,1\n1.5,3,0\n"],
)
def test_data_on_the_first_line_is_not_lost(read, text):
    table = read(text)
    assert list(table.frame) == ["column_1", "column_2", "column_3"]
    assert (len(table.frame), table.how["header"]) == (3, 0)
    assert "--header" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2\n1.5,9,2\n2.5,3,1\n",
        "land,2019,2020\nChad,4,7\nPeru,5,2\n",
        "400.5,401,401.5,402,402.5\n1,5,2,4,3\n2,1,3,1,2\n",
        "1990,2000,2005,2010,2012\n1,5,2,4,3\n2,1,3,1,2\n",
        "colour,shape\nred,round\nred,flat\n",
        "town\nNew York\nSan Juan\n",
        "weight\n1.5\n2.5\n",
    ],
)
def test_header_is_found(read, text):
    frame = read(text).frame
    assert (list(frame), len(frame)) == (text.split("\n")[0].split(","), 2)


def test_export_details_above_a_table_of_words(read):
    frame = read("By:,Ann,\ncolour,shape,size\nred,round,big\nred,flat,big\n").frame
    assert (list(frame), len(frame)) == (["colour", "shape", "size"], 2)


def test_no_header_on_request(read):
    assert read("a,b\nc,d\n", header=0).frame.shape == (2, 2)


def test_repeated_and_empty_names(read):
    table = read("a,,a,a_1\n1,2,3,4\n5,6,7,8\n")
    assert list(table.frame) == ["a_1_", "column_2", "a_3", "a_1"]
    assert len(table.notes) == 3


def test_an_unnamed_first_column_of_data_stays(read):
    assert list(read(",y\n1.5,a\n2.5,b\n").frame) == ["column_1", "y"]
    assert list(read(",y\na,1\nb,2\na,3\n").frame) == ["column_1", "y"]
    assert list(read(",y\n0,a\n1,b\n", index=False).frame) == ["column_1", "y"]


def test_total_as_a_category_is_a_row(read):
    assert len(read("part,n\nTotal,3\nEast,1\nTotal,4\n").frame) == 3


PARTS = "".join(f"{'ew'[n > 3]},{10 + n * n},{n}.5\n" for n in range(8))


@pytest.mark.parametrize(
    "rows",
    [
        PARTS + ",220,32\n",
        "All regions,220,32\n" + PARTS,
        PARTS.replace("w,26", "e Total,54,8\nw,26") + "w Total,166,24\nGrand Total,220,32\n",
        PARTS + "Total,220,32\nSource: survey,,\n",
        PARTS + "Source:,survey,\n",
        PARTS + "Preliminary\n",
    ],
)
def test_sums_and_remarks_are_no_rows(read, cells, rows):
    assert cells(read("side,n,x\n" + rows)) == cells(read("side,n,x\n" + PARTS))


@pytest.mark.parametrize("row", ["Zimbabwe,,", "Max,3,1", "The Isle of the Dead,NA,NA", "n,221,33"])
def test_an_odd_last_row_is_still_a_row(read, row):
    assert len(read(f"side,n,x\n{PARTS}{row}\n").frame) == 9


def test_a_long_name_alone_among_the_rows_is_a_row(read):
    assert len(read(f"side,n,x\n{PARTS}Saint Vincent and the Grenadines,,\n{PARTS}").frame) == 17


def test_a_row_that_equals_a_header_of_numbers_is_a_row(read):
    assert len(read("0,1,2\n5,3,4\n\n0,1,2\n", header=1).frame) == 2


def test_quoted_cells_keep_separators_and_line_breaks(read, cells):
    text = 'n,address\n1,"5 Elm St,\nLeeds"\n2,"the ""Inn"""\n3,6" pipe\n'
    assert cells(read(text))["address"] == ["5 Elm St,\nLeeds", 'the "Inn"', '6" pipe']


ODD_LINES = ["", ",,", '"",""," "', "\u00a0,,", "1,2", "1,2,a,b", '1,2,"a,b"', '1,2,"a\nb"']
ODD_LINES += ['1,2,"a', '1,"2,a"', '1,2,"a""b"', "Total,5,", "A remark", "1,2," + "a" * 140_000]


@pytest.mark.parametrize("odd", ODD_LINES, ids=range(len(ODD_LINES)))
@pytest.mark.parametrize("position", [0, 30, 60, 89, 90, 99, 100])
def test_a_long_file_reads_the_same_when_each_line_is_split(
    read, cells, monkeypatch, odd, position
):
    lines = [f'{row}.5,{row % 7},"{"ab"[row % 2]}"' for row in range(100)]
    lines.insert(position, odd)

    def outcome():
        try:
            table = read("\n".join(["A title", "", "x,n,kind", *lines, ""]))
        except InputError as error:
            return str(error)
        return cells(table), table.notes

    found = outcome()
    monkeypatch.setattr("metafeatures.files.parsing.presume_rows", lambda *_: None)
    assert found == outcome()


def test_an_error_late_in_a_long_file_names_its_line(read):
    with pytest.raises(InputError, match="Line 152, column 'x'"):
        read("x,n,kind\n" + ROWS * 50 + "1.5.2,3,a\n" + ROWS * 50)
