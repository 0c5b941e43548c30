import json
import pkgutil
import subprocess
import sys
from importlib import import_module
from importlib.metadata import version

from metafeatures.catalogue import curated_measures, measure_entries
from metafeatures.cli.table import COMMANDS, GATE, LIBRARY


def listed(cli, *arguments):
    return list(map(json.loads, cli("list", "--format", "json", *arguments).out.splitlines()))


def test_list_shows_each_measure_and_whether_it_is_curated(cli):
    rows = listed(cli)
    assert {row["measure"] for row in rows} == set(measure_entries())
    assert {row["measure"] for row in rows if row["curated"]} == set(curated_measures())
    assert len(listed(cli, "standard")) == 69
    assert len(listed(cli, "--summaries")) >= 16


def test_list_fits_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "100")
    lines = cli("list").out.splitlines()
    assert len(lines) == len(measure_entries()) + 2
    assert max(map(len, lines)) <= 100


def test_describe_shows_the_measure_and_the_summary_of_a_name(cli):
    page = cli("describe", "sd").out
    for part in ("sd (measure)", "sd (summary)", ">>>", "ddof=1", "sd.mean, sd.sd"):
        assert part in page


def test_describe_suggests_the_nearest_name(cli):
    result = cli("describe", "kurtossis")
    assert result.status == 2
    assert "'kurtosis'" in result.err


def test_version(cli):
    assert cli("--version").out == f"metafeatures {version('metafeatures')}\n"


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "metafeatures", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "extract" in result.stdout
    assert "numpy" not in result.stderr


def test_help_lists_the_commands_by_who_needs_them(cli):
    sections = cli().out.split("\ncommands for ")[1:]
    audience = {
        line.split()[0]: text.split(":")[0]
        for text in sections
        for line in text.splitlines()
        if line[:2] == "  "
    }
    assert [audience[name] for name in ("extract", "check", "prune", "judge")] == [
        "users",
        "contributors",
        "maintainers",
        "the GitHub workflows",
    ]
    assert max(map(len, cli().out.splitlines())) <= 80


def test_a_misspelt_command_gets_the_nearest(cli):
    result = cli("extrct", "iris.csv")
    assert result.status == 2
    assert result.err == "metafeatures: error: Unknown command 'extrct'. Did you mean 'extract'?\n"


def test_the_table_of_commands_and_the_command_modules_agree():
    in_table = {
        (package, command.name.replace("-", "_"))
        for commands in COMMANDS.values()
        for command in commands
        for package in filter(None, (command.package, command.package_in_project))
    }
    on_disk = {
        (package, module.name)
        for package in (LIBRARY, GATE)
        for module in pkgutil.iter_modules(import_module(f"{package}.commands").__path__)
        if not module.name.startswith("_")
    }
    assert in_table == on_disk
