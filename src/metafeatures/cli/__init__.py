"""The `metafeatures` command.

A module in a `commands` folder is the sub-command of that name. The first line of its docstring
is its help, and it defines `add_arguments(parser)` and `run(args)`. Its `AUDIENCE` places it in
the list of commands. Only the one that runs is imported, which keeps `--help` instant.
"""

import argparse
import ast
import atexit
import gc
import importlib
import importlib.util
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from metafeatures.errors import InputError, unknown_name

COMMAND_PACKAGES = ("metafeatures.cli", "metafeatures.validation")
BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141
AUDIENCES = ("users", "contributors", "maintainers", "the GitHub workflows")


class _Command(NamedTuple):
    name: str
    module: str
    docstring: str
    audience: str


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if argv is None:
        # The process is our own, and searching imports for garbage takes a third of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    argv = (sys.argv[1:] if argv is None else argv) or ["--help"]
    try:
        args = _parser(argv[0]).parse_args(argv)
        _show_notices()
        status: int = args.run(args)
        sys.stdout.flush()
    except InputError as error:
        print(f"metafeatures: error: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As in `metafeatures list | head`; Python flushes again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    return status


def _show_notices() -> None:
    import logging

    logging.basicConfig(format="%(message)s")
    logging.getLogger("metafeatures").setLevel(logging.INFO)


def _parser(chosen: str) -> argparse.ArgumentParser:
    commands = sorted(_commands())
    names = [command.name for command in commands]
    if chosen not in names and not chosen.startswith("-"):
        raise unknown_name("command", chosen, names)
    parser = argparse.ArgumentParser(
        prog="metafeatures",
        usage="%(prog)s COMMAND [options]",
        description=f"Turn tables into meta-features, and judge new measures.\n{_list(commands)}",
        epilog="Start with: metafeatures extract --example",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=_version(chosen))
    subparsers = parser.add_subparsers(
        prog=parser.prog, metavar="COMMAND", required=True, help=argparse.SUPPRESS
    )
    for name, module, docstring, _ in commands:
        subparser = subparsers.add_parser(
            name, description=docstring, formatter_class=parser.formatter_class
        )
        if name == chosen:
            command = importlib.import_module(module)
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser


def _commands() -> Iterator[_Command]:
    for package in COMMAND_PACKAGES:
        spec = importlib.util.find_spec(package)
        assert spec is not None
        for path in Path(str(spec.origin)).parent.glob("commands/[!_]*.py"):
            tree, audience = ast.parse(path.read_bytes()), AUDIENCES[0]
            for statement in tree.body:
                match statement:
                    case ast.Assign([ast.Name("AUDIENCE")], ast.Constant(str(declared))):
                        audience = declared
            name, module = path.stem.replace("_", "-"), f"{package}.commands.{path.stem}"
            yield _Command(name, module, ast.get_docstring(tree) or "", audience)


def _list(commands: Sequence[_Command]) -> str:
    sections = {audience: f"\ncommands for {audience}:" for audience in AUDIENCES}
    for name, _, docstring, audience in commands:
        sections[audience] += f"\n  {name:<15}{docstring.splitlines()[0]}"
    return "\n".join(sections.values())


def _version(chosen: str) -> str:
    if chosen != "--version":  # Reading package metadata would slow every other call.
        return ""
    from importlib.metadata import version

    return f"metafeatures {version('metafeatures')}"
