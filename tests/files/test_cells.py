"""How a column of cells becomes numbers, dates, booleans or text."""

from datetime import datetime, timedelta
from math import inf

import pytest

from metafeatures import Dataset
from metafeatures.errors import InputError


@pytest.fixture
def column(read):
    """Read cells, parted by spaces with _ for a space inside, as a column `x` beside a counter."""

    def read_column(spaced, separator="\t", **options):
        rows = [f'{n}{separator}"{cell}"' for n, cell in enumerate(spaced.split(" "))]
        return read("\n".join([f"n{separator}x", *rows]).replace("_", " "), **options)

    return read_column


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("spaced", "expected"),
    [
        ("1.5 ? NA  -inf 1E3 _2_", [1.5, None, None, None, -inf, 1000, 2]),
        ("1,5 2 n/a 1,234", [1.5, 2, None, 1.234]),
        ("1,234.5 7 1,000", [1234.5, 7, 1000]),
        ("1.234,5 7 1.000", [1234.5, 7, 1000]),
        ("1\u00a0234,5 1_000", [1234.5, 1000]),
        ("1'234.5 7", [1234.5, 7]),
        ("1,234,567 12", [1234567, 12]),
        ("\u22121.5 \uff12\uff0e\uff15", [-1.5, 2.5]),
        ("$1,200.50 -$3.00 $-4.00", [1200.5, -3, -4]),
        ("12,5_€ 3,0_€", [12.5, 3]),
        ("12% 7.5%", [12, 7.5]),
        ("0.2cwt 0.4cwt", [0.2, 0.4]),
        ("36_months 60_months", [36, 60]),
        ("1.5 #DIV/0! - None 2.5", [1.5, None, None, None, 2.5]),
        ("1.5 ** 2.5 ...", [1.5, None, 2.5, None]),
        ("1.5 NO_QUOTE 2.5 NO_QUOTE 3", [1.5, None, 2.5, None, 3]),
        ("4 6 8 " * 4 + "rotary", [4, 6, 8] * 4 + [None]),
        ("$402K $26.8M ($1,500)", [402e3, 26.8e6, -1500]),
        ("1_year 2_years", [1, 2]),
        ("1,23,456.5 2", [123456.5, 2]),
        ("06:00:00 1:30_pm", [timedelta(hours=6), timedelta(hours=13.5)]),
        ("59:30 1:02:11", [timedelta(seconds=3570), timedelta(seconds=3731)]),
        ("2011-01 Feb_2011", [datetime(2011, 1, 1), datetime(2011, 2, 1)]),
        ("2010-11 2011-12 2012-13", ["2010-11", "2011-12", "2012-13"]),
        ("keep keep KEEP. keep", ["keep"] * 4),
        ("AA AA Aa AA", ["AA", "AA", "Aa", "AA"]),
        ("9007199254740993 1", [9007199254740993, 1]),
        ("99999999999999999999 1", [1e20, 1]),
        ("TRUE false True", [True, False, True]),
        ("TRUE ? false", [True, None, False]),
        ("None Mild None NA ?", ["None", "Mild", "None", None, None]),
        ("EU NA AS NA", ["EU", "NA", "AS", "NA"]),
        ("YES NA NO", ["YES", None, "NO"]),
        ("None None", ["None", "None"]),
        ("? NA", [None, None]),
        ("caf\u00e9 cafe\u0301_", ["caf\u00e9", "caf\u00e9"]),
        ("1st 2nd 4B", ["1st", "2nd", "4B"]),
        ("1.2.10 1.3.11", ["1.2.10", "1.3.11"]),
        ("10-20-30 40-50-60", ["10-20-30", "40-50-60"]),
    ],
)
def test_values(column, cells, separator, spaced, expected):
    assert cells(column(spaced, separator))["x"] == expected


@pytest.mark.parametrize(
    "spaced",
    ["0 1 2 1 0 1 2 0 1 2 3+ 3+", "water 1.5HCl 3.0HCl water 1.5HCl 3.0HCl", "11 12 13 A5 PC17"],
)
def test_labels_that_look_like_numbers_stay_text(column, cells, spaced):
    assert cells(column(spaced))["x"] == spaced.split()


@pytest.mark.parametrize(
    ("spaced", "note"),
    [
        ("1.5 - 2.5", "Read '-' as missing in 'x'."),
        ("a NA b", "Read 'NA' as missing in 'x'."),
        ("EU NA AS", "Kept 'NA' as a label in 'x'"),
        ("1,234.5 2", "Read ',' as a thousands mark in 'x'."),
        ("5% 6%", "without the unit '%'"),
        ("007 012", "without leading zeros"),
        ("keep Keep cull", "Kept 'Keep' and 'keep' as different labels"),
        ("11 12 13 A5 PC17", "Read 'x' as text: it has labels such as 'A5'."),
    ],
)
def test_notes(column, spaced, note):
    (found,) = column(spaced).notes
    assert note in found


@pytest.mark.parametrize(
    ("spaced", "options", "expected"),
    [
        ("1,234 5", {"decimal": ","}, [1.234, 5]),
        ("1,234 5", {"decimal": "."}, [1234, 5]),
        ("1.234 5", {"thousands": "."}, [1234, 5]),
        ("1.234 5", {}, [1.234, 5]),
        ("007 7", {"text": ("x",)}, ["007", "7"]),
        ("1 -999 2", {"missing": ("-999",)}, [1, None, 2]),
        ("1.5 n.d. 2", {"missing": ("n.d.",)}, [1.5, None, 2]),
        ("yes NA ?", {"not_missing": ("NA",)}, ["yes", "NA", None]),
        ("yes NA **", {"missing": ("**",)}, ["yes", None, None]),
        ("1,5 -999,0", {"missing": ("-999",)}, [1.5, None]),
        ("EU NA", {"missing": ("NA",)}, ["EU", None]),
        ("01/02/2024", {"day_first": True}, [datetime(2024, 2, 1)]),
        ("01/02/2024", {"day_first": False}, [datetime(2024, 1, 2)]),
    ],
)
def test_options(column, cells, spaced, options, expected):
    assert cells(column(spaced, **options))["x"] == expected


@pytest.mark.parametrize(
    "spaced",
    [
        "2024-02-01 2024-01-31",
        "2024/2/1 2024/1/31",
        "01/02/2024 31/01/2024",
        "2/1/24 1/31/24",
        "01.02.2024 31.01.2024",
        "1_Feb_2024 31-JAN-24",
        "February_1,_2024 Jan._31_2024",
        "2024-02-01T05:30:00+05:30 2024-01-31_00:00:00.000Z",
        "2/1/2024_12:00_AM 1/30/2024_7:00:00_PM_-0500",
    ],
)
def test_date_spellings(column, cells, spaced):
    assert cells(column(spaced + " ?"))["x"] == [datetime(2024, 2, 1), datetime(2024, 1, 31), None]


def test_dates_with_points_have_the_day_first(column, cells):
    assert cells(column("01.02.2024 03.02.2024"))["x"][0] == datetime(2024, 2, 1)


@pytest.mark.parametrize(
    ("spaced", "separator", "message"),
    [
        ("5 1,234", ",", "Line 3, column 'x': '1,234' may have a decimal mark.*--decimal"),
        ("5 1.234", ";", "Line 3, column 'x': '1.234' may have a decimal mark.*--decimal"),
        ("1.5 2.5 3,5", ";", "Line 4, column 'x': '3,5' does not fit.*--decimal"),
        ("1.5 about_2 3", ",", "Line 3, column 'x': 'about 2' does not fit.*--missing.*--text"),
        ("5_kg 6_kg heavy", ",", "Line 4, column 'x': 'heavy'"),
        ("1 2 1 2 l", ",", "Line 6, column 'x': 'l'"),
        ("1.5 <0.5 <0.5 2.5 3.5", ",", "Line 3, column 'x': '<0.5'"),
        ("(1.5) (2.5) 3.5", ",", r"Line 2, column 'x': '\(1.5\)'"),
        ("1.5_kg 2.5_lb", ",", "Line 2, column 'x': '1.5 kg'"),
        ("01/01/2024 01/02/2024", ",", "Line 3, column 'x': '01/02/2024'.*--day-first"),
        ("2024-01-05 2024-02-30 2024-01-06", ",", "Line 3.*does not fit a column of dates"),
        ("13/01/2024 14/01/2024 01/15/2024", ",", "Line 4.*does not fit a column of dates"),
    ],
)
def test_refusal_names_the_cell_and_the_option(column, spaced, separator, message):
    with pytest.raises(InputError, match=message):
        column(spaced, separator)


def test_cells_far_below_the_first_rows_count_too(column, cells):
    whole = "7 " * 300
    assert cells(column(whole + "1,5"))["x"][-1] == 1.5
    assert cells(column(whole + "1.234 1,5", ";"))["x"][-2:] == [1234, 1.5]
    assert cells(column("? " * 300 + "None EU"))["x"][-2:] == ["None", "EU"]
    assert cells(column("? " * 300 + "TRUE"))["x"][-2:] == [None, True]
    with pytest.raises(InputError, match="Line 302, column 'x': 'oops'"):
        column(whole + "oops")


def test_one_column_settles_the_mark_for_the_others(read, cells):
    assert cells(read("a;b\n1.234;2,5\n1.000;3\n")) == {"a": [1234, 1000], "b": [2.5, 3]}
    assert cells(read("a;b\n1.234;2.5\n1.000;3\n")) == {"a": [1.234, 1], "b": [2.5, 3]}


def test_the_first_of_each_month_shows_the_order(column, cells):
    months = [datetime(year, month, 1) for year in (2020, 2021) for month in range(1, 13)]
    for spelling in ("%d/%m/%Y", "%m/%d/%Y"):
        assert cells(column(" ".join(day.strftime(spelling) for day in months)))["x"] == months


@pytest.mark.parametrize(
    ("spaced", "options"),
    [("1.5 2.5 1.5", {"text": ("x",)}), ("yes NA yes", {"not_missing": ("NA",)})],
)
def test_what_an_option_made_a_label_stays_one(column, spaced, options):
    data = Dataset(column(spaced, **options).frame[["x"]])
    assert set(data.table.levels[0]) == set(spaced.split())


def test_a_column_to_keep_as_text_that_is_absent_is_noted(column):
    assert column("1 2", text=("z",)).notes == ["There is no column 'z' to keep as text."]
