"""Seeded tables, written in each dialect, come back equal to the last bit."""

import bz2
import csv
import gzip
import io
import lzma
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from metafeatures import Dataset
from metafeatures.files import read_table

LABELS = ["plain", "two words", "a,b", "c;d", "e|f", 'say "hi"', "it's", "Größe", "None", "50%"]
LABELS += ["{x}", "back\\slash", "line\nbreak", "tab\there", "# not a comment"]
PACKERS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
DATE_FORMATS = ["%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d %b %Y %X"]


def pick(rng, choices):
    return list(choices)[rng.integers(len(choices))]


def make_table(rng):
    """Columns of each type in random order, with gaps, as lists of Python values."""
    n_rows = int(rng.integers(12, 90))
    start = datetime(2020, 1, 25)
    columns = {
        "real": rng.normal(size=n_rows) * 10.0 ** rng.integers(-30, 30, n_rows),
        "höhe (m)": rng.normal(size=n_rows).round(2),
        "count": rng.integers(-5, 5000, n_rows),
        "flag": rng.random(n_rows) < 0.5,
        "label": rng.choice(LABELS, n_rows),
        "seen": np.array([start + timedelta(seconds=100_003 * n) for n in range(n_rows)]),
    }
    table = {name: columns[name].tolist() for name in rng.permutation(list(columns)).tolist()}
    for name in table.keys() - {"count"}:
        for row in np.random.default_rng([n_rows, len(name)]).integers(n_rows, size=3):
            table[name][row] = None
    return table


def rows_of(table):
    return zip(*table.values(), strict=True)


@pytest.mark.parametrize("seed", range(120))
def test_csv(read, cells, seed):
    rng = np.random.default_rng(seed)
    table = make_table(rng)
    decimal, gap, date_format = pick(rng, ".,"), pick(rng, ["", "?", "NA"]), pick(rng, DATE_FORMATS)

    def spell(value):
        if isinstance(value, float):
            return repr(value).replace(".", decimal)
        if isinstance(value, datetime):
            return value.strftime(date_format)
        return gap if value is None else value

    text, separator = io.StringIO(), pick(rng, ",;\t|")
    writer = csv.writer(
        text,
        delimiter=separator,
        lineterminator=pick(rng, ["\n", "\r\n"]),
        quoting=pick(rng, [csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    writer.writerows(pick(rng, [[], [["Survey, 2020"], []], [["Survey", "", "", "", "", ""]]]))
    writer.writerow(table)
    for row in rows_of(table):
        writer.writerows([map(spell, row)] + [[]] * (rng.random() < 0.03))
    encoding, suffix = pick(rng, ["utf-8", "utf-8-sig", "utf-16", "cp1252"]), pick(rng, PACKERS)

    found = read(PACKERS[suffix](text.getvalue().encode(encoding)), f"table.csv{suffix}")
    assert list(cells(found).items()) == list(table.items())
    assert (found.how["separator"], found.how["decimal"]) == (separator, decimal)


@pytest.mark.parametrize("seed", range(10))
def test_a_frame_of_text_is_typed_as_its_file(read, seed):
    rng = np.random.default_rng(seed)
    text = pd.DataFrame(make_table(rng)).drop(columns="count").to_csv(index=False, na_rep="?")
    from_file = Dataset(read(text).frame)
    from_frame = Dataset(pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False))
    assert from_frame.table.names == from_file.table.names
    np.testing.assert_array_equal(from_frame.table.numbers, from_file.table.numbers)
    np.testing.assert_array_equal(from_frame.table.codes, from_file.table.codes)


@pytest.mark.parametrize("seed", range(30))
def test_arff(read, cells, seed):
    rng = np.random.default_rng(seed)
    table = make_table(rng)
    table["flag"] = [value if value is None else str(value) for value in table["flag"]]
    mark, comma, sparse = pick(rng, "'\""), pick(rng, [",", " ", " , ", "\t"]), rng.random() < 0.5

    def spell(value):
        if isinstance(value, str | datetime):
            text = str(value).replace("\\", "\\\\").replace("\n", "\\n")
            return mark + text.replace(mark, "\\" + mark) + mark
        return "?" if value is None else repr(value)

    kinds = {
        "flag": "{False, True}",
        "label": pick(rng, ["string", "{" + ",".join(map(spell, LABELS)) + "}"]),
        "seen": "date 'yyyy-MM-dd HH:mm:ss'",
    }
    lines = ["@relation r", *(f"@attribute {spell(n)} {kinds.get(n, 'real')}" for n in table)]
    lines.append("@data")
    for row in rows_of(table):
        entries = [
            f"{j} {spell(value)}" for j, value in enumerate(row) if value not in (0, "False")
        ]
        lines.append("{" + comma.join(entries) + "}" if sparse else comma.join(map(spell, row)))
    assert cells(read("\n".join(lines), "table.arff")) == table


@pytest.mark.parametrize("seed", range(5))
def test_excel(tmp_path, cells, seed):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    table = make_table(np.random.default_rng(seed))
    table["real"] = [value and float(f"{value:.15g}") for value in table["real"]]  # As Excel holds.
    table["label"] = [value and value.replace("\n", " ") for value in table["label"]]
    for row in [list(table), *rows_of(table)]:
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    assert cells(read_table(tmp_path / "table.xlsx")) == table


@pytest.mark.parametrize("seed", range(5))
def test_parquet(read, cells, seed):
    pytest.importorskip("pyarrow")
    table = make_table(np.random.default_rng(seed))
    assert cells(read(pd.DataFrame(table).to_parquet(), "table.parquet")) == table
