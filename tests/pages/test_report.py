import itertools
import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from metafeatures.cli import main
from metafeatures.extraction.single import output_names
from metafeatures.metadataset.similarity import Neighbourhood
from metafeatures.reports.plots import Axis, histogram
from metafeatures.reports.table_map import table_map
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
    assert f"Class balance very low {entropy:.3f} below every reference dataset" in page.text
    assert "Levels undefined No value:" in page.text
    assert "205 rows and 5 columns; classification of kind." in page.text
    assert "target_skewness" not in page.all("id")


def test_a_regression_and_no_target(report):
    write_table()
    regression, plain = report("table.csv", "--target", "x0"), report("table.csv")
    assert "100 real regression datasets" in regression.text
    assert {"target_skewness", "c1"} & set(regression.all("id")) == {"target_skewness"}
    assert "Best learner there" in regression.text
    assert "200 real datasets" in plain.text
    assert not {"target_skewness", "c1"} & set(plain.all("id"))
    assert "Best learner there" not in plain.text
    assert "If so, pass --target kind." in plain.text


@pytest.mark.parametrize(("n_rows", "first"), [(60, "few"), (3000, "many")])
def test_the_page_leads_with_what_recommend_says(n_rows, first, report, capsys):
    write_table(n_rows)
    assert main(["recommend", "table.csv", "--target", "kind", "--format", "json"]) == 0
    advice = json.loads(capsys.readouterr().out)
    text = report("table.csv", "--target", "kind").text
    names = [row["learner"] for row in advice["learners"]]
    assert names[0] == first
    assert f"of kind. Try {first} first, then {names[1]} and {names[2]}." in text
    for row in advice["learners"]:
        assert f"{row['learner']} {row['expected_gap']:.3f} {row['gap_low']:.3f} to" in text
    for rank, row in enumerate(advice["similar"], 1):
        assert f"{rank} {row['dataset']} {row['distance']:.2f}" in text


def test_every_column_is_shown_as_the_user_wrote_it(report):
    table = write_table(200, 30)
    table["code"] = [f"row {number}" for number in range(200)]
    table["size"] = np.tile([1, 2, 6, np.nan], 50)
    table["day"] = np.tile(["2024-01-01", "2024-01-03"], 100)
    table.to_csv("table.csv", index=False)
    text = report("table.csv", "--target", "kind").text
    for expected in (
        *(f"x{number} number 200 0 " for number in range(30)),
        "kind target category 2 0 common (95%), rare (5%)",
        "code left out identifier 200 0",
        "size number 3 50 (25%) 1 to 6, median 2",
        "day date 2 0 2024-01-01 to 2024-01-03, median 2024-01-02",
    ):
        assert expected in text


def test_no_number_on_the_map_hides_another_marker():
    values = pd.DataFrame({"a": [0] * 6 + [1, 2], "b": [0] * 6 + [2, 1]}, list("abcdefgh"))
    space = Neighbourhood(values)
    dots = table_map(space, space.positions[0], list("abcde"))[0].dots
    markers = [dot[:2] for dot in dots if dot.style in ("near", "own")]
    assert [dot.text for dot in dots if dot.style == "near"] == list("12345")
    assert min(itertools.starmap(math.dist, itertools.combinations(markers, 2))) >= 9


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
    assert f"classification of {HOSTILE}" in page.text
    assert "</li><script> number" in page.text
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
