"""Names, packing, encodings, limits, options, Parquet and Excel."""

import argparse
import gzip
import io
import subprocess
import sys
import zipfile
from datetime import date, datetime, timedelta

import pandas as pd
import pytest

from metafeatures import Dataset, limits
from metafeatures.errors import InputError
from metafeatures.files import ReadOptions, content, is_partitioned_table, is_table_file, read_table
from metafeatures.files.arguments import add_read_arguments, read_options

CSV = "x,y\n1,a\n2,b\n"
ARFF = "@relation r\n@attribute x real\n@attribute y {a,b}\n@data\n1,a\n2,b\n"
TABLE = {"x": [1, 2], "y": ["a", "b"]}
SHEET = [["x", "y"], [1, "a"], [2, "b"]]


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return packed.getvalue()


def workbook(merge=(), **sheets):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merge:
            sheet.merge_cells(cells)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("a.CSV", True),
        ("a.arff.gz", True),
        ("a.md", False),
        ("~$a.xlsx", False),
        ("._a.csv", False),
    ],
)
def test_names_that_a_scan_takes(name, taken):
    assert is_table_file(f"folder/{name}") is taken


def test_format_comes_from_the_name_or_the_option(read, cells):
    assert cells(read(gzip.compress(ARFF.encode()), "T.ARFF.GZ")) == TABLE
    assert cells(read(zipped({"t.arff": ARFF, "README": "", "._t.arff": ""}), "t.zip")) == TABLE
    assert cells(read(CSV, "t.data")) == TABLE
    assert cells(read(ARFF, "t.txt", format="arff")) == TABLE


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (b"not packed", "t.csv.gz", "t.csv.gz: Cannot read it"),
        (gzip.compress(CSV.encode())[:-9], "t.csv.gz", "Cannot read it"),
        (b"not packed at all", "t.csv.xz", "Cannot read it"),
        (b"not packed", "t.zip", "Cannot read it"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "t.zip", "one table.*a.csv.*b.csv"),
        (bytes(range(256)) * 9, "t.csv", "not text.*--encoding"),
    ],
    ids=range(6),
)
def test_damaged_files(read, data, name, message):
    with pytest.raises(InputError, match=message):
        read(data, name)


def test_absent_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: Cannot read it"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("word", ["Größe", "µm", "año", "€"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_common_encodings_are_recognised(read, word, encoding):
    assert list(read((f"{word},y\n" + "1,a\n" * 9).encode(encoding)).frame) == [word, "y"]


def test_other_encodings_are_named(read):
    data = "x,Качество\n1,a\n".encode("cp1251")
    assert "--encoding" in read(data).notes[0]
    assert list(read(data, encoding="cp1251").frame) == ["x", "Качество"]
    with pytest.raises(InputError, match="not utf-8 text"):
        read(data, encoding="utf-8")


def test_limit_on_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(content, "MAX_BYTES", 1000)
    text = CSV + "1,a\n" * 1000
    packed = {"t.csv": text, "t.gz": gzip.compress(text.encode()), "t.zip": zipped({"t": text})}
    for name, data in packed.items():
        with pytest.raises(InputError, match="limit of 1,000 bytes"):
            read(data, name)


@pytest.mark.parametrize(("text", "name"), [(CSV, "t.csv"), (ARFF, "t.arff")], ids=["csv", "arff"])
@pytest.mark.parametrize("unit", ["rows", "columns", "cells"])
def test_limits_on_shape(read, monkeypatch, text, name, unit):
    monkeypatch.setattr(limits, f"MAX_{unit.upper()}", 1)
    with pytest.raises(InputError, match=f"{unit}; the limit is 1"):
        read(text, name)


def test_plain_csv_needs_no_heavy_import(tmp_path):
    (tmp_path / "t.csv").write_text(CSV)
    code = (
        "import sys, metafeatures.files as files; files.read_table('t.csv');"
        "print({'sklearn', 'scipy', 'numba', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path).strip() == b"set()"


def test_arguments():
    parser = argparse.ArgumentParser()
    add_read_arguments(parser)
    assert read_options(parser.parse_args([])) == ReadOptions()
    line = (
        "--file-format csv --encoding gbk --separator tab --decimal , --thousands . --header 0 "
        "--skip-line 2 --skip-line 5 --sheet S --missing=-999 --month-first --text id --no-index "
        "--drop a --drop b --not-missing NA"
    )
    assert read_options(parser.parse_args(line.split())) == ReadOptions(
        "csv",
        "gbk",
        "\t",
        ",",
        ".",
        0,
        (2, 5),
        "S",
        ("-999",),
        False,
        ("id",),
        False,
        ("a", "b"),
        ("NA",),
    )


@pytest.mark.parametrize(
    "options",
    [
        {"format": "json"},
        {"encoding": "klingon"},
        {"encoding": "hex"},
        {"separator": ";;"},
        {"separator": "§"},
        {"decimal": ";"},
        {"decimal": ",", "thousands": ","},
        {"header": -1},
        {"skip_lines": (0,)},
        {"text": "id"},
        {"missing": "NA"},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        ReadOptions(**options)


@pytest.mark.parametrize(
    ("module", "name", "extra"),
    [("pyarrow", "t.parquet", "parquet"), ("python_calamine", "t.xlsx", "excel")],
)
def test_a_missing_extra_is_named(read, monkeypatch, module, name, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf'pip install "\.\[{extra}\]"'):
        read(b"", name)


def test_parquet_keeps_types_and_named_indexes(read, cells):
    pytest.importorskip("pyarrow")
    frame = pd.DataFrame(TABLE, index=[7, 3]).astype({"y": "category"})
    table = read(frame.to_parquet(index=True), "t.parquet")
    assert (cells(table), table.frame["y"].dtype.name) == (TABLE, "category")
    assert table.notes == ["Left out the unnamed pandas index."]
    assert cells(read(frame.set_index("x").to_parquet(), "t.parquet")) == TABLE
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        read(CSV, "t.parquet")


def test_a_partitioned_folder_is_one_table(tmp_path):
    pytest.importorskip("pyarrow")
    frame = pd.DataFrame({"x": [1.5, 2.5, 3.5], "year": [2020, 2021, 2021], "y": list("aba")})
    frame.to_parquet(tmp_path / "sales", partition_cols=["year", "y"])
    (tmp_path / "sales" / "_SUCCESS").touch()
    found = read_table(tmp_path / "sales").frame.sort_values("x")
    assert found.to_dict("list") == frame.to_dict("list")
    assert found["year"].dtype.kind == "i"
    frame.to_parquet(tmp_path / "alpha=1.parquet")
    assert [is_partitioned_table(tmp_path / name) for name in ("sales", "")] == [True, False]


def test_the_last_day_as_spark_writes_it(tmp_path):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    table = arrow.table({"until": [datetime(9999, 12, 31), datetime(2020, 1, 1)]})
    path = tmp_path / "t.parquet"
    parquet.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=False)
    assert [moment.year for moment in read_table(path).frame["until"]] == [9999, 2020]


@pytest.mark.parametrize(("text", "name"), [(CSV, "t.csv"), (ARFF, "t.arff")], ids=["csv", "arff"])
def test_drop(read, cells, text, name):
    assert cells(read(text, name, drop=("x",))) == {"y": TABLE["y"]}
    with pytest.raises(InputError, match="Unknown column to drop 'z'"):
        read(text, name, drop=("z",))


def test_a_dropped_column_raises_no_error(read):
    assert list(read("x,y\n1.5,a\n2.5,b\n<3,a\n", drop=("x",)).frame) == ["y"]


def test_libsvm(read, cells):
    table = read("# made in May\n-1\n+1 1:0.5 3:2\n-1 2:4 # checked\n", "t.txt")
    assert cells(table) == {
        "column_1": [-1, 1, -1],
        "column_2": [0, 0.5, 0],
        "column_3": [0, 0, 4],
        "column_4": [0, 2, 0],
    }
    assert (table.how["format"], table.how["target"]) == ("libsvm", "column_1")
    assert list(read("1 0:2 1:3\n", "t.txt").frame) == ["column_1", "column_0", "column_2"]
    assert read("7 12:30\n5 13:45\n9 08:00\n", "t.txt").how["format"] == "csv"
    with pytest.raises(InputError, match="cannot be read as libsvm"):
        read("1 3:2 1:1\n", "t.txt")
    with pytest.raises(InputError, match="columns; the limit"):
        read("1 1:2 900000:1\n", "t.txt")


def test_a_large_libsvm_file_stays_sparse(read):
    text = "".join(f"{row % 2} {row % 300 + 1}:{row + 1}\n" for row in range(4000))
    data = Dataset(read(text, "t.svm").frame, "column_1")
    assert (data.sparse.shape, data.sparse.sum()) == ((4000, 300), 4000 * 4001 / 2)


def test_excel_with_a_title_and_a_sheet_of_remarks(read, cells):
    rows = [[], [None, "Survey"], *([None, *row] for row in SHEET)]
    table = read(workbook(about=[["Made in May"]], data=rows), "t.xlsx")
    assert cells(table) == TABLE
    assert table.how == {"format": "excel", "sheet": "data", "decimal": ".", "header": 3}
    assert "not 'about'" in table.notes[0]


def test_excel_cells(read, cells):
    rows = [
        ["real", "typed", "day", "took", "group"],
        [1.234, "7", date(2024, 2, 1), timedelta(hours=30), "a"],
        ["#DIV/0!", " 8 ", None, timedelta(minutes=1), None],
    ]
    table = read(workbook(["E2:E3"], data=rows), "t.xlsx")
    assert cells(table) == {
        "real": [1.234, None],
        "typed": [7, 8],
        "day": [pd.Timestamp(2024, 2, 1), None],
        "took": [108_000, 60],
        "group": ["a", "a"],
    }
    assert len(table.notes) == 2


def test_excel_numbers_among_text_with_decimal_commas(read, cells):
    data = workbook(data=[["x", "y"], [1.234, "a"], [2.5, "a"], ["3,5", "b"]])
    with pytest.raises(InputError, match=r"Line 4, column 'x'.*--decimal"):
        read(data, "t.xlsx")
    assert cells(read(data, "t.xlsx", decimal=","))["x"] == [1.234, 2.5, 3.5]


def test_excel_sheet_is_chosen_where_several_hold_tables(read, cells):
    data = workbook(train=[*SHEET, [3, "c"]], test=SHEET)
    assert cells(read(data, "t.xlsx", sheet="test")) == TABLE
    with pytest.raises(InputError, match=r"'train', 'test'.*--sheet"):
        read(data, "t.xlsx")
    with pytest.raises(InputError, match="Did you mean 'test'"):
        read(data, "t.xlsx", sheet="tests")


def test_opendocument(read, cells):
    pytest.importorskip("python_calamine")
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in SHEET
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="data">{rows}</table:table>',
    }
    assert cells(read(zipped(members), "t.ods")) == TABLE


def test_excel_refusals(read, monkeypatch):
    with pytest.raises(InputError, match="no table"):
        read(workbook(data=[]), "t.xlsx")
    with pytest.raises(InputError, match="--file-format csv"):
        read(CSV, "t.xls")
    data = workbook(data=SHEET)
    monkeypatch.setattr(content, "MAX_BYTES", len(data))
    with pytest.raises(InputError, match="larger than the limit"):
        read(data, "t.xlsx")
