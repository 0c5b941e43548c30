import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import metafeatures as mf

TABLE = "id,size,colour,kind\nr1,1.5,red,a\nr2,,blue,a\nr3,4.5,red,b\nr4,9,red,\n"
CHEAP = ("--measures", "nr_inst,nr_class")


@pytest.fixture(autouse=True)
def _table(cli):
    Path("t.csv").write_text(TABLE)


def test_the_table_format_puts_values_on_stdout_and_notes_on_stderr(cli):
    result = cli("extract", "t.csv", "--target", "kind", "--measures", "nr_inst,class_conc.sd")
    assert result.status == 0
    name, header, line, *_, last = result.out.splitlines()
    assert (name, header.split()) == ("t.csv", ["output", "value", "percentile", "meaning"])
    assert line.split()[:2] == ["nr_inst", "3"]
    assert last == "  NaN in class_conc: a spread needs at least 2 values."
    for note in ("target 'kind'", "Categorical: colour.", "Dropped 1 of 4 rows", "Left out 'id'"):
        assert note in result.err


def test_json_holds_values_notes_and_what_made_it(cli):
    result = cli(
        *("extract", "t.csv", "--format", "json", "--measures", "sd.max,nr_class"),
        *("--param", "sd.ddof=0", "--categorical", "id", "--seed", "5", "--max-rows", "all"),
    )
    record = json.loads(result.out)
    assert record["dataset"] == "t.csv"
    assert record["values"] == {"sd.max": pytest.approx(9.5**0.5), "nr_class": None}
    assert list(record["notes"]["reasons"]) == ["nr_class"]
    assert record["notes"]["table"]["categorical"] == ["id", "colour", "kind"]
    made_by = record["made_by"]
    assert (made_by["seed"], made_by["max_rows"], made_by["params"]) == (
        5,
        None,
        {"sd": {"ddof": 0}},
    )


def test_the_example_gives_the_curated_values(cli):
    table = pd.read_csv(io.StringIO(cli("extract", "--example", "--format", "csv").out))
    expected = mf.extract(*mf.load_example())
    assert table.loc[0, expected.index].tolist() == pytest.approx(expected.tolist(), nan_ok=True)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet"])
def test_whole_vectors_survive_each_output_format(cli, name):
    options = ("--target-last", "--measures", "freq_class,nr_inst", "--summaries", "none")
    assert cli("extract", "t.csv", "-o", name, *options).status == 0
    if name == "out.csv":
        shares = json.loads(pd.read_csv(name).loc[0, "freq_class"])
    elif name == "out.jsonl":
        shares = json.loads(Path(name).read_text())["values"]["freq_class"]
    else:
        shares = pd.read_parquet(name).loc[0, "freq_class"].tolist()
    assert shares == [2 / 3, 1 / 3]
    assert sorted(path.name for path in Path().iterdir()) == [name, "t.csv"]


def test_text_stays_text_in_a_spreadsheet_and_a_terminal(cli):
    Path("=cmd().csv").write_text("\x1b[2Jx,y\n1,2\n3,4\n")
    output = cli("extract", "=cmd().csv", "--format", "csv", *CHEAP).out
    assert pd.read_csv(io.StringIO(output)).loc[0, "dataset"] == "'=cmd().csv"
    assert "\x1b" not in cli("extract", "=cmd().csv", *CHEAP).err


def test_a_folder_with_a_manifest_and_a_bad_file(cli):
    Path("sub").mkdir()
    Path("sub/u.csv").write_text("x,z\n1,1\n2,2\n3,2\n")
    Path("sub/empty.csv").write_text("")
    Path("list.csv").write_text("file,target,task\nt.csv,kind,\nsub/u.csv,z,regression\n")
    for _ in range(2):  # The second run must not take the first one's output for a dataset.
        result = cli("extract", ".", "--manifest", "list.csv", "-o", "all.csv", "-j", "1", *CHEAP)
        table = pd.read_csv("all.csv", index_col="dataset")
        assert result.status == 1
        assert "1 of 3 datasets have no values" in result.err
        assert table["nr_inst"].fillna(0).to_dict() == {
            "t.csv": 3,
            "sub/u.csv": 3,
            "sub/empty.csv": 0,
        }
        assert "task: regression" in table.loc["sub/u.csv", "notes"]
        assert "empty" in table.loc["sub/empty.csv", "error"]
    assert Path("all.csv.sqlite").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "at least one file"),
        (("absent.csv",), "absent.csv"),
        (("t.csv", "--target", "kynd", "--format", "csv"), "Did you mean 'kind'"),
        (("t.csv", "--measures", "nr_insts"), "Did you mean 'nr_inst'"),
        (("t.csv", "--param", "ddof=0"), "NAME.KEY=VALUE"),
        (("t.csv", "--format", "parquet"), "--output"),
        (("t.csv", "-o", "out.txt"), "--format"),
        (("t.csv", "-o", "absent/out.csv"), "Cannot write"),
        (("t.csv", "-o", "t.csv"), "would destroy it"),
        ((".", "-o", "t.csv"), "in an input folder"),
        (("--manifest", "t.csv"), "Unknown column of t.csv 'id'"),
        (("t.csv", "t.csv", "--seed", "-1"), "seed"),
        (("t.csv", "--time-limit", "-1"), "time limit"),
    ],
)
def test_bad_input_exits_2_with_one_line_and_loses_nothing(cli, arguments, message):
    result = cli("extract", *arguments)
    assert (result.status, result.out) == (2, "")
    (line,) = result.err.splitlines()
    assert message in line
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("t.csv", TABLE)]


@pytest.mark.parametrize("name", ["list.csv", "link.csv", "t.csv", "store.csv"])
def test_no_name_of_an_input_is_taken_for_the_output(cli, name):
    Path("list.csv").write_text("file,target\nt.csv,kind\n")
    os.link("list.csv", "link.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli("extract", "--manifest", "list.csv", "--store", "store.csv", "-o", name, *CHEAP)
    assert result.status == 2
    assert "would destroy it" in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet"])
def test_a_mistyped_target_leaves_a_good_output_alone(cli, name):
    Path("u.csv").write_text(TABLE)
    Path("v.csv").write_text(TABLE.replace("colour", "kynd"))
    command = ("extract", ".", "-o", name, "-j", "1", *CHEAP, "--target")
    assert cli(*command, "kind").status == 0
    good = Path(name).read_bytes()
    for target, how_many in (("knd", "All"), ("kynd", "Most")):
        result = cli(*command, target)
        assert (result.status, Path(name).read_bytes()) == (2, good)
        assert f"{how_many} of the datasets failed, so {name} is left as it was" in result.err
    Path("v.csv").write_text("")  # One file that has gone bad costs only its own row.
    assert cli(*command, "kind").status == 1
    assert Path(name).read_bytes() != good


def test_a_damaged_store_is_one_clear_error(cli):
    command = ("extract", "t.csv", "--store", "store", *CHEAP)
    cli(*command)
    content = Path("store").read_bytes()
    Path("store").write_bytes(content[:4096].ljust(len(content), b"\xff"))
    result = cli(*command)
    assert result.status == 2
    assert result.err.endswith("damaged. Delete it, and its results will be computed again.\n")


def in_a_process(*arguments, encoding="utf-8", **options):
    command = [sys.executable, "-m", "metafeatures", "extract", *arguments, *CHEAP]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    return subprocess.run(command, env=environment, stderr=subprocess.PIPE, **options)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_one_clear_error(cli):
    with Path("/dev/full").open("w") as full:
        result = in_a_process("t.csv", "--format", "csv", stdout=full)
    assert result.returncode == 2
    assert result.stderr == b"metafeatures: error: No space left on device.\n"


@pytest.mark.parametrize(("format", "shown"), [("table", r"\u8868.csv"), ("csv", "表.csv")])
def test_a_console_that_lacks_a_letter_gets_an_escape_and_data_stays_whole(cli, format, shown):
    Path("表.csv").write_text("温度,y\n1,2\n3,4\n", "utf-8")
    result = in_a_process("表.csv", "--format", format, encoding="ascii", stdout=subprocess.PIPE)
    assert result.returncode == 0
    assert shown in result.stdout.decode()


def test_whole_vectors_keep_the_names_of_their_columns(cli):
    Path("u.csv").write_text("b,a\n10,1\n20,3\n60,2\n")
    command = ("extract", "u.csv", "--measures", "mean,cor", "--summaries", "none", "--store", "s")
    for _ in ("computed", "stored"):
        record = json.loads(cli(*command, "--format", "json").out)
        assert dict(zip(record["labels"]["mean"], record["values"]["mean"], strict=True)) == {
            "b": 30,
            "a": 2,
        }
        assert [sorted(pair) for pair in record["labels"]["cor"]] == [["a", "b"]]
    assert "[30.,  2.]" in cli(*command).out


def test_drop_holds_for_the_example_and_a_manifest_may_replace_it(cli):
    Path("u.csv").write_text("a,b,c\n1,2,5\n3,3,4\n3,4,4\n")
    Path("list.csv").write_text("file,drop\nu.csv,a; c\n")
    request = ("--drop", "age", "--measures", "nr_attr", "--format", "json", "-j", "1")
    result = cli("extract", "--example", "--manifest", "list.csv", *request)
    listed, example = (json.loads(line) for line in result.out.splitlines())
    assert listed["notes"]["table"]["numeric"] == ["b"]
    assert example["values"]["nr_attr"] == mf.load_example()[0].shape[1] - 1
    assert "Did you mean 'age'" in cli("extract", "--example", "--drop", "agee").err


def test_a_partitioned_folder_is_one_dataset_that_resumes_and_is_never_written_over(cli):
    table = pd.DataFrame({"x": [1.5, 2.5, 3.5, 4.5], "site": list("aabb")})
    table.to_parquet("sales", partition_cols=["site"])

    def found(location):
        request = ("--measures", "nr_inst", "--format", "json", "-j", "1", "--store", "s")
        records = map(json.loads, cli("extract", location, *request).out.splitlines())
        return {each["dataset"]: each["values"]["nr_inst"] for each in records}

    assert found(".") == {"sales": 4, "t.csv": 4}
    table.assign(site="c").to_parquet("sales", partition_cols=["site"])
    assert found("sales") == {"sales": 8}
    part = next(Path("sales").rglob("*.parquet"))
    assert "would destroy it" in cli("extract", "sales", "-o", part).err
