"""The `metafeatures` command. Only the sub-command that runs is imported, so help is instant."""

import argparse
import atexit
import gc
import importlib
import importlib.util
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from metafeatures.cli.table import COMMANDS, Command
from metafeatures.errors import InputError, unknown_name

BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141
PROJECT_FILE = "metafeatures.toml"


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if argv is None:
        # The process is our own, and searching imports for garbage takes a third of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):  # The console may lack a column name's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if argv is None else argv, own_process=argv is None)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As in `metafeatures list | head`.
        _settle_output()
        return BROKEN_PIPE
    except (InputError, OSError, MemoryError) as error:
        print(f"metafeatures: error: {_cause(error)}", file=sys.stderr)
        _settle_output()
        return BAD_INPUT
    return status


def _run(argv: Sequence[str], *, own_process: bool) -> int:
    name, *arguments = argv or ["--help"]
    commands = {command.name: command for section in COMMANDS.values() for command in section}
    if name.startswith("-"):
        _top_parser(name).parse_args([name, *arguments])
    if name not in commands:
        raise unknown_name("command", name, commands)
    module, parser = load_command(commands[name])
    args = parser.parse_args(arguments, argparse.Namespace(own_process=own_process))
    _show_notices()
    status: int = module.run(args)
    return status


def load_command(command: Command) -> tuple[ModuleType, argparse.ArgumentParser]:
    """A command's module, and the parser of its arguments."""
    package = command.package
    if command.package_in_project and _in_feature_project():
        package = command.package_in_project
    if importlib.util.find_spec(package) is None:
        raise InputError(
            f"The command {command.name!r} needs {package}, which this installation lacks. "
            "Install the whole package again."
        )
    module = importlib.import_module(f"{package}.commands.{command.name.replace('-', '_')}")
    parser = argparse.ArgumentParser(
        prog=f"metafeatures {command.name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    module.add_arguments(parser)
    return module, parser


def _in_feature_project() -> bool:
    return any((folder / PROJECT_FILE).is_file() for folder in (Path.cwd(), *Path.cwd().parents))


def _top_parser(option: str) -> argparse.ArgumentParser:
    lines = ["Turn tables into meta-features, and judge new measures."]
    for audience, commands in COMMANDS.items():
        lines += ["", f"commands for {audience}:"]
        lines += [f"  {command.name:<15}{command.summary}" for command in commands]
    parser = argparse.ArgumentParser(
        prog="metafeatures",
        usage="%(prog)s COMMAND [options]",
        description="\n".join(lines),
        epilog="Start with: metafeatures extract --example",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=_version(option))
    return parser


def _version(option: str) -> str:
    if option in ("-h", "--help"):  # Reading package metadata would slow the help.
        return ""
    from importlib.metadata import version

    return f"metafeatures {version('metafeatures')}"


def _show_notices() -> None:
    import logging

    logging.basicConfig(format="%(message)s")
    logging.getLogger("metafeatures").setLevel(logging.INFO)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"Out of memory. {error}".strip()
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


def _settle_output() -> None:
    """Drop what standard output will not take, or Python would fail on it again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
