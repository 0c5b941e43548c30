"""The table of commands. It is the only place where the library names the gate.

A command is a module of its name in a `commands` package. It defines `add_arguments(parser)` and
`run(args)`, and its docstring heads its own help.
"""

from typing import NamedTuple

LIBRARY = "metafeatures.cli"
GATE = "metafeatures.validation"


class Command(NamedTuple):
    name: str
    package: str
    summary: str
    package_in_project: str | None = None
    """Whose module runs instead, inside a feature project."""


COMMANDS = {
    "users": (
        Command("extract", LIBRARY, "Compute the meta-features of files and folders."),
        Command("list", LIBRARY, "List the measures, the summaries or a project's features.", GATE),
        Command("describe", LIBRARY, "Show the definition and settings of a measure or a summary."),
        Command("report", LIBRARY, "Write a page about a table, or about an advisor's study."),
        Command("recommend", LIBRARY, "Rank the learners to try on a table."),
        Command("build-advisor", LIBRARY, "Build an advisor from your own tables or results."),
        Command("encoders", LIBRARY, "Advise an encoder for each categorical column of a table."),
        Command("automl", LIBRARY, "Find a model for one table, and predict the rows of another."),
        Command("transform", GATE, "Compute a feature project's features for a file of new rows."),
    ),
    "contributors": (
        Command("init", GATE, "Start a feature project from a table and its target."),
        Command("new", GATE, "Write a working measure, summary or feature to start from."),
        Command("check", GATE, "Run the gate on a measure, summary or feature, free of charge."),
        Command("submit", GATE, "Check a file, push it on a branch, and open the pull request."),
        Command("ledger", GATE, "Show the history of the gate's trials, or verify it."),
    ),
    "maintainers": (
        Command("record", GATE, "Check a file, and record its trial on the ledger."),
        Command("prune", GATE, "List the accepted modules that later ones have made redundant."),
        Command("freeze", GATE, "Freeze the curated set under a name such as curated-1."),
        Command("release", GATE, "Build the wheel of a release, and print its path."),
        Command("site", GATE, "Build the site: the manual, the catalogue and the trials."),
        Command("reference", GATE, "Rebuild the reference meta-dataset, or resume doing so."),
        Command("found", GATE, "Start a ledger by streaming the catalogue through the gate."),
    ),
    "the GitHub workflows": (
        Command("examine", GATE, "Run the checks on the module that a branch adds or fixes."),
        Command("draw", GATE, "Draw the seed of a pull request's trial."),
        Command("judge", GATE, "Judge a pull request, record its trial, and comment."),
        Command("audit", GATE, "Check the merged modules against the ledger."),
    ),
}
