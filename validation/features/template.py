"""Start a feature project: an installable package in a new git repository."""

import json
import re
import shutil
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path
from string import Template

from metafeatures.dataset import Task
from metafeatures.dataset.target import split_target
from metafeatures.errors import InputError, require_extra
from metafeatures.files import ReadOptions, read_table
from metafeatures.files.read import GUESS_ALL

from ..github.clone import GATE_IDENTITY, Clone, GitError
from ..project import SETTINGS
from ..trials.examination import is_name
from ..trials.ledger import Ledger, Opening
from .package import DESCRIPTION, Description
from .problem import Problem
from .project import FORMAT, MAX_ROWS, FeatureProject

TAKEN_NAMES = {"metafeatures", "numba", "numpy", "pandas", "scipy", "sklearn"}

FILES = {
    SETTINGS: """\
format = $format
package = "$package"
# Features are fitted on every row, and tested on at most this many. 0 means all.
max_rows = $max_rows
# Libraries that features may import, besides the usual ones. List them in pyproject.toml too.
imports = []
""",
    "pyproject.toml": """\
[build-system]
requires = ["setuptools>=64"]
build-backend = "setuptools.build_meta"

[project]
name = "$distribution"
version = "0.1.0"
requires-python = ">=3.11"
dependencies = [$requirement]

[project.optional-dependencies]
contribute = [$full_requirement]

[tool.setuptools.package-data]
$package = ["data/*", "ledger.jsonl"]
""",
    "README.md": """\
# $package

Features for the table in `src/$package/data/`. Each is one file in `src/$package/features/`, and
is merged only if it adds predictive value to those before it.

## Use them

```sh
pip install .
python -m $package new.csv --output features.csv
```

```python
import $package

X, y = $package.load_data()
pipeline = $package.pipeline()  # An unfitted scikit-learn transformer.
features = $package.transform("new.csv")
```

## Add one

```sh
pip install --editable ".[contribute]"
metafeatures new my_feature
metafeatures check src/$package/features/my_feature.py
metafeatures submit src/$package/features/my_feature.py
```

`metafeatures list` shows the features, and `metafeatures ledger` every trial.
""",
    ".gitignore": "__pycache__/\n*.egg-info/\n.venv/\nbuild/\ndist/\n",
    ".gitattributes": "# The ledger depends on the table's exact bytes.\nsrc/*/data/* -text\n",
    "src/$package/__init__.py": '''\
"""The project's table, and the pipeline of its accepted features."""

from pathlib import Path

from metafeatures.validation import FeaturePackage

package = FeaturePackage(Path(__file__).parent)
load_data = package.load_data
pipeline = package.pipeline
transform = package.transform
''',
    "src/$package/__main__.py": '''\
"""Transform a file of new rows."""

import sys

from metafeatures.cli import main

from . import package

sys.exit(main(["transform", "--package", str(package.folder), *sys.argv[1:]]))
''',
    "src/$package/features/__init__.py": '"""One feature a file."""\n',
}


def create_project(
    folder: Path,
    table: Path,
    target: str,
    *,
    package: str | None = None,
    task: Task | None = None,
    options: ReadOptions = GUESS_ALL,
    max_rows: int = MAX_ROWS,
    install_from: str | None = None,
) -> FeatureProject:
    """Write a project into a new or empty folder, and commit it. On an error, nothing is left.

    `install_from` is the URL that it gets this package from: by default, where this copy came from.
    """
    folder = folder.resolve()
    package = package or re.sub(r"[^a-z0-9]+", "_", folder.name.lower()).strip("_")
    if not is_name(package) or package in {*TAKEN_NAMES, *sys.stdlib_module_names}:
        raise InputError(f"{package!r} cannot be the package's name. Choose one with --package.")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder} exists, and is not an empty folder.")
    if not table.is_file():
        raise InputError(f"{table} is not a file.")
    url = install_from or installed_from()
    if not re.fullmatch(r"[a-z+]+://\S+", url):
        raise InputError(f"{url!r} is not a URL that pip can install, such as git+https://...")
    frame = read_table(table, options).frame
    problem = Problem.of(*split_target(frame, target), task, max_rows or None)
    # A plain name, which git and the package's data pattern both take as it is.
    name = "rows" + "".join(table.suffixes[-2:])
    description = Description(name, target, problem.task, options)
    extras = {".parquet": "parquet", ".xls": "excel", ".ods": "excel"}
    needed = [extra for suffix, extra in extras.items() if suffix in name.lower()]
    fields = {
        "format": FORMAT,
        "package": package,
        "distribution": package.strip("_"),
        "max_rows": max_rows,
        "requirement": _requirement(url, needed),
        "full_requirement": _requirement(url, ["contribute"]),
    }
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            draft = Path(temporary)
            _write(draft, fields, table, description)
            _commit(draft)
            folder.mkdir(exist_ok=True)
            for entry in list(draft.iterdir()):
                entry.rename(folder / entry.name)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from error
    return FeatureProject(folder)


def installed_from() -> str:
    """The URL from which this package was installed. Its bare name may be a stranger's."""
    for distribution in distributions(name="metafeatures"):
        if record := distribution.read_text("direct_url.json"):
            origin = json.loads(record)
            if vcs := origin.get("vcs_info"):
                return f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
            return str(origin["url"])
    raise InputError(
        "There is no record of where metafeatures was installed from. Give the project a URL for "
        "it with --install-from, such as git+https://..."
    )


def _requirement(url: str, extras: list[str]) -> str:
    name = f"metafeatures[{','.join(extras)}]" if extras else "metafeatures"
    return json.dumps(f"{name} @ {url}", ensure_ascii=False)


def _write(root: Path, fields: dict[str, object], table: Path, description: Description) -> None:
    for name, text in FILES.items():
        path = root / Template(name).substitute(fields)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(fields), encoding="utf-8")
    shutil.copytree(Path(__file__).with_name("workflows"), root / ".github/workflows")
    described = root / "src" / str(fields["package"]) / DESCRIPTION
    described.parent.mkdir()
    described.write_text(description.to_json())
    shutil.copyfile(table, described.with_name(description.file))
    project = FeatureProject(root)
    Ledger.create(project.ledger_path, Opening(project.reference))


def _commit(root: Path) -> None:
    require_extra("git", "contribute").Repo.init(root, initial_branch="main")
    clone = Clone(root)
    clone.git("add", "--all", "--force")
    try:
        clone.git("var", "GIT_COMMITTER_IDENT")
        identity = None
    except GitError:  # The user has not told git who they are.
        identity = GATE_IDENTITY
    clone.git("commit", "--message", "Start the project", env=identity)
