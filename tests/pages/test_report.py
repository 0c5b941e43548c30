import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metafeatures.cli import main
from metafeatures.extraction.single import output_names
from metafeatures.reports.plots import Axis, histogram
from metafeatures.reports.traits import TOPICS
from metafeatures.validation.reference import write_reference

HOSTILE = '<img src="x" onerror="alert(1)">{{ 7 * 7 }}'


def write_table(n_rows=205, n_columns=4, name="table.csv"):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).add_prefix("x")
    table["kind"] = np.where(np.arange(n_rows) % 20, "common", "rare")
    table.to_csv(name, index=False)
    return table


@pytest.fixture
def report(read_page):
    def run(*arguments):
        assert main(["report", *arguments, "-o", "page.html"]) == 0
        return read_page(Path("page.html"))

    return run


def test_a_classification_is_placed_in_its_own_track(report):
    write_table()
    page = report("table.csv", "--target", "kind")
    assert "Compared with 100 real classification datasets" in page.text
    assert "205 percentile 20" in page.text  # Twenty tasks have 10 to 200 rows.
    entropy = -sum(share * math.log2(share) for share in (11 / 205, 194 / 205))
    assert f"The classes are very unequal. Class balance: {entropy:.3f}" in page.text
    assert "(below every reference dataset)" in page.text
    assert "Levels undefined No value:" in page.text
    assert "205 rows; target 'kind'; task: classification." in page.text
    assert "reg_c1" not in page.all("id")
    assert page.all("class").count("near") == 6


def test_a_regression_and_no_target(report):
    write_table()
    regression, plain = report("table.csv", "--target", "x0"), report("table.csv")
    assert "100 real regression datasets" in regression.text
    assert {"reg_c1", "c1"} & set(regression.all("id")) == {"reg_c1"}
    assert "Best learners" in regression.text
    assert "200 real datasets" in plain.text
    assert not {"reg_c1", "c1"} & set(plain.all("id"))
    assert "Best learners" not in plain.text


def test_a_large_table_is_compared_through_a_sample(report):
    write_table(3000)
    sampled = report("table.csv", "--target", "kind").text
    assert "sample of 1,000 of this table's 3,000 rows" in sampled
    assert "Many rows." not in sampled
    whole = report("table.csv", "--target", "kind", "--max-rows", "all").text
    assert "not a like-for-like comparison" in whole
    assert "Many rows. Rows measured: 3,000" in whole


def test_a_stranger_is_called_one(report):
    table = write_table(8, 1)
    copies = {f"copy{i}": table["x0"] + i for i in range(30)}
    pd.DataFrame(copies).assign(kind=["a"] + 7 * ["b"]).to_csv("table.csv", index=False)
    assert "unlike anything in the reference" in report("table.csv").text


def test_a_users_text_stays_text_and_nothing_is_fetched(report, tmp_path):
    write_table().rename(columns={"kind": HOSTILE, "x0": "</li><script>"}).to_csv(
        "a&b.csv", index=False
    )
    page = report(str(tmp_path / "a&b.csv"), "--target", HOSTILE)
    assert f"Target {HOSTILE}" in page.text
    assert "Numeric: </li><script>" in page.text
    assert str(tmp_path) not in page.text
    assert not {"img", "script"} & {tag for tag, _ in page.tags}
    assert set(page.all("href")) <= {"data:,", *(f"#{name}" for name in page.all("id"))}


def test_the_example_gets_a_default_name_and_the_same_page_each_time(capsys):
    pages = []
    for _ in range(2):
        assert main(["report", "--example"]) == 0
        pages.append(Path("example-report.html").read_bytes())
    assert pages[0] == pages[1]
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "is a folder"),
        (["table.csv", "--target", "kin"], "Did you mean 'kind'"),
        (["table.csv", "-o", "table.csv"], "would destroy it"),
        (["table.csv", "-o", "nowhere/page.html"], "Cannot write"),
    ],
)
def test_bad_input_writes_nothing(arguments, message, capsys, tmp_path):
    write_table()
    before = Path("table.csv").read_bytes()
    assert main(["report", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_a_reference_without_the_track(monkeypatch, capsys):
    monkeypatch.setenv("METAFEATURES_REFERENCE", str(write_reference("empty", {}, {}).folder))
    assert main(["report", "--example"]) == 2
    assert "no measured classification datasets" in capsys.readouterr().err


def test_every_trait_is_an_output():
    outputs = [trait.output for topic in TOPICS.values() for trait in topic]
    assert output_names(outputs) == outputs


def test_ticks_are_round_and_in_place():
    assert Axis(-0.25, 0.75).ticks == [
        (5, "-0.2"),
        (25, "0"),
        (45, "0.2"),
        (65, "0.4"),
        (85, "0.6"),
    ]
    ticks = Axis(10, 1000, log=True).ticks
    assert ticks[::2] == [(0, "10"), (50, "100"), (100, "1,000")]


def test_counts_get_a_bar_each():
    plot = histogram("", [1, 1, 2, 4, math.nan], marker=2)
    assert plot.bars == [(0, 25, 100), (25, 25, 50), (75, 25, 50)]
    assert plot.marker == 37.5
    assert histogram("", [math.nan]) is None


def test_any_values_make_a_plot_within_its_frame():
    rng = np.random.default_rng(0)
    for _ in range(300):
        values = rng.choice([0, 1, 1e9, -3]) + rng.standard_cauchy(
            rng.integers(1, 40)
        ) * rng.choice([0, 1e-17, 1e-7, 1, 1e200])
        plot = histogram("", values, rng.choice([0, -1e300, values[0], math.nan]))
        marks = [at for at, _ in plot.x.ticks] + [x for bar in plot.bars for x in bar]
        assert all(0 <= mark <= 100 for mark in [*marks, plot.marker or 0])
