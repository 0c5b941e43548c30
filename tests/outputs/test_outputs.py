import os
import stat
import sys
from pathlib import Path

import pandas as pd
import pytest

from metafeatures.errors import InputError, needing_openmp
from metafeatures.files import ReadOptions
from metafeatures.outputs import check_outputs, replacing, spreadsheet_cell, text_output
from metafeatures.outputs.tables import check_table_output, read_kept, write_table

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and limits")


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix
@pytest.mark.parametrize("earlier", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_mode_and_its_links(earlier):
    path, link = Path("out"), Path("link")
    path.touch()
    path.chmod(earlier)
    link.symlink_to(path)
    with replacing(link) as unfinished:
        assert mode(unfinished) == 0o600
        unfinished.write_text("new")
    assert (path.read_text(), mode(path), link.is_symlink()) == ("new", earlier, True)


def test_a_new_file_has_the_usual_mode():
    Path("usual").touch()
    with text_output(Path("x" * 250)):
        pass
    assert mode(Path("x" * 250)) == mode(Path("usual"))


@posix
def test_a_write_that_runs_out_of_room_names_the_file_and_spoils_nothing():
    import resource

    path, limits = Path("out"), resource.getrlimit(resource.RLIMIT_FSIZE)
    path.write_text("good")
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(InputError, match="Cannot write out: "), text_output(path) as out:
            out.write("x" * 1000)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [("out", "good")]


def test_outputs_are_checked_against_each_other_and_the_inputs():
    Path("in.csv").touch()
    Path("sub").mkdir()
    check_outputs(Path("a"), None, Path(os.devnull), Path(os.devnull), inputs=["in.csv", None])
    refused = {"a ./a": "named twice", "sub/../in.csv": "inputs", "sub": "folder", "no/a": "folder"}
    for outputs, message in refused.items():
        with pytest.raises(InputError, match=message):
            check_outputs(*map(Path, outputs.split()), inputs=["in.csv"])
    with pytest.raises(InputError, match="must end in"):
        check_table_output(Path("out.xlsx"))


@pytest.mark.parametrize(
    "text",
    ["+", "-", "--", "+/-", "=", "-17", "+0.5", "-1e-3", "-1,200.50", "-5%", "-$4", "a=b", "<=50K"],
)
def test_signs_and_numbers_are_written_as_they_are(text):
    assert spreadsheet_cell(text) == text


@pytest.mark.parametrize(
    "text",
    ["=1", '=""', "-1+2", "+A1", "-e1", "@SUM(1)", " =A1", "\t=A1", "-2\n+A1", "+1-555-0100"],
)
def test_formulas_are_guarded(text):
    assert spreadsheet_cell(text) == f"'{text}"


def test_kept_columns_are_written_as_the_file_spells_them():
    Path("new.csv").write_text("id,code,price,x\n-17,007,1.50,1\n2,NA,2.00,NA\n3,=A1,3.25,3\n")
    kept = read_kept("new.csv", ["id", "code", "price", "id"], ReadOptions(drop=("id",)))
    table = pd.DataFrame({"=y": ["+", "-", "@a"]}, [7, 7, 5])
    write_table(table, Path("out.csv"), kept)
    assert Path("out.csv").read_text().splitlines() == [
        "id,code,price,'=y",
        "-17,007,1.50,+",
        "2,NA,2.00,-",
        "3,'=A1,3.25,'@a",
    ]
    write_table(table, Path("out.parquet"), kept)
    written = pd.read_parquet("out.parquet").to_dict("list")
    assert (written["id"], written["code"]) == ([-17, 2, 3], ["007", "NA", "=A1"])
    assert read_kept("out.parquet", ["id"], ReadOptions())["id"].dtype == "int64"
    with pytest.raises(InputError, match="Cannot keep 'id'"):
        write_table(table.assign(id=0), None, kept)
    with pytest.raises(InputError, match="'code'"):
        read_kept("new.csv", ["kode"], ReadOptions())


def test_a_missing_openmp_library_names_its_remedy():
    with pytest.raises(InputError, match="brew install libomp"), needing_openmp():
        raise OSError("dlopen(lib_lightgbm.dylib, 0x0006): Library not loaded: @rpath/libomp.dylib")
    with pytest.raises(OSError, match="other"), needing_openmp():
        raise OSError("other")
