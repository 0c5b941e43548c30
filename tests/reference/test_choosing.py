import numpy as np
import pandas as pd
import pytest

from metafeatures.validation.reference.kinship import families, near_copies, sketch
from metafeatures.validation.reference.screening import Choice, choose_task, further_task
from metafeatures.validation.reference.splits import is_audit

BOTH = pytest.mark.parametrize("task", ["classification", "regression"])


def test_a_clean_table_keeps_its_columns_and_loses_rows_without_a_target(study):
    table = study()
    table.loc[:9, "price"] = np.nan
    assert choose_task(table, "classification") == Choice("outcome", [], [200])
    assert choose_task(table, "regression") == Choice("price", [], [190])
    assert choose_task(study(n_rows=1500), "regression").sizes == [1500]


def test_columns_that_give_the_target_away_are_dropped(study):
    table = study()
    good = table["outcome"] == "good"
    table = table.assign(
        logged=np.log(table["price"]),
        bent=(table["price"] - 10).abs() + 100 * (table["price"] > 10),
        recoded=good.astype(float),
        only_if_good=table["c"].where(good),
    )
    assert choose_task(table, "classification").dropped == ["recoded", "only_if_good"]
    assert choose_task(table, "regression").dropped == ["logged", "bent"]


@BOTH
def test_identifiers_and_constants_are_dropped(study, task):
    extras = {
        "counter": np.arange(200.0),
        "patient_id": np.arange(200.0) // 4,
        "who": pd.Categorical([f"person {i}" for i in range(200)]),
        "same": 1.0,
    }
    assert choose_task(study().assign(**extras), task).dropped == list(extras)


@BOTH
def test_a_table_at_chance_gives_no_task(study, task):
    shuffled = {
        name: column.sample(frac=1, random_state=seed).array
        for seed, (name, column) in enumerate(study(n_rows=500).items())
    }
    assert choose_task(pd.DataFrame(shuffled), task) is None


def test_a_target_derived_from_several_columns_gives_no_task(study):
    table = study()[["a", "b"]]
    assert choose_task(table.assign(price=table["a"] + table["b"]), "regression") is None
    signs = np.sign(table)
    parity = signs.assign(outcome=signs["a"] * signs["b"])
    assert choose_task(parity, "classification") is None


def test_a_balanced_grid_is_no_target(study):
    table = study().drop(columns="outcome")
    table["price"] = (table["price"].rank() - 1) // 10
    assert choose_task(table, "regression").target != "price"


def test_copies_and_relatives_are_found_and_strangers_are_not(study):
    original = study()
    recoded = original.sample(frac=1, random_state=0).round(7).add_prefix("new")
    sketches = {
        "one/houses": sketch(original),
        "two/dwellings": sketch(recoded.drop(columns="newc")),
        "two/sample": sketch(original[:80]),
        "one/houses2020": sketch(study(1, 210, "x")),
        "three/Houses": sketch(study(2, 220, "y")),
        "one/cars": sketch(study(3, 200, "z")),
    }
    copies, related = near_copies(sketches), families(sketches)
    assert [name for name in sketches if copies[name] == "one/houses"] == list(sketches)[:3]
    assert len(set(copies.values())) == 4
    assert [name for name in sketches if related[name] != "one/houses"] == ["one/cars"]


def test_a_fifth_of_the_families_are_audited():
    assert np.mean([is_audit(f"family {i}") for i in range(5000)]) == pytest.approx(0.2, abs=0.02)


def test_a_large_table_gives_several_sizes_and_a_task_of_many_classes(study):
    table = study(n_rows=4500)
    table["band"] = pd.qcut(table["c"] + table["a"] / 2, 8, labels=list("ABCDEFGH"))
    first = choose_task(table, "classification")
    assert first == Choice("outcome", [], [1000, 4500])
    assert further_task(table, first) == Choice("band", [], [2000])
