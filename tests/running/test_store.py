import math
import sqlite3
from contextlib import closing

import pytest

from metafeatures.errors import InputError
from metafeatures.running import ResultStore, result_key, run_tasks


def test_results_come_back_exactly_after_reopening(tmp_path):
    results = {"a": [0.1 + 0.2, math.inf, None], "é'; --": {"x": "text"}}
    with ResultStore(tmp_path / "new" / "store") as store:
        store.put({"a": "replaced", "nan": math.nan})
        store.put(results)
    with ResultStore(tmp_path / "new" / "store") as store:
        assert store.get([*results, "absent"]) == results
        assert math.isnan(store.get(["nan"])["nan"])


def test_a_put_is_all_or_nothing():
    with ResultStore() as store:
        with pytest.raises(TypeError):
            store.put({"good": 1, "bad": object()})
        assert store.get(["good"]) == {}


def test_processes_create_and_fill_one_store_at_once(tmp_path):
    def fill(start):
        with ResultStore(tmp_path / "store") as store:
            for number in range(start, 120, 3):
                store.put({str(number): number})

    assert [outcome.failure for outcome in run_tasks(fill, range(3), n_jobs=3)] == [None] * 3
    with ResultStore(tmp_path / "store") as store:
        assert sorted(store.get(map(str, range(50_000))).values()) == list(range(120))


def test_keys_depend_on_every_part_but_not_on_the_order_of_settings():
    assert result_key("x", {"a": 1, "b": 2}) == result_key("x", {"b": 2, "a": 1})
    assert len({result_key("ab", "c"), result_key("a", "bc"), result_key("ab", "c", None)}) == 3


@pytest.mark.parametrize(
    ("change", "message"),
    [("user_version = 99", "its format is 99"), ("application_id = 0", "another program's")],
)
def test_a_database_of_another_kind_is_refused(tmp_path, change, message):
    ResultStore(tmp_path / "store").close()
    with closing(sqlite3.connect(tmp_path / "store")) as database:
        database.execute(f"PRAGMA {change}")
    with pytest.raises(InputError, match=message):
        ResultStore(tmp_path / "store")


def test_a_path_that_is_no_database_is_refused_and_left_alone(tmp_path):
    table = tmp_path / "data.csv"
    table.write_text("a,b\n1,2\n")
    for path in (table, tmp_path, table / "store"):
        with pytest.raises(InputError, match="result store"):
            ResultStore(path)
    assert table.read_text() == "a,b\n1,2\n"


def test_a_full_disk_is_one_clear_error_and_earlier_results_stay(tmp_path):
    with ResultStore(tmp_path / "store") as store:
        store.put({"small": 1})
        store._database.execute("PRAGMA max_page_count = 2")
        with pytest.raises(InputError, match="disk is full"):
            store.put({"large": "x" * 100_000})
        assert store.get(["small", "large"]) == {"small": 1}
