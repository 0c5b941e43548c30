"""Start a feature project: an installable package in a new git repository."""

import json
import re
import shutil
import sys
import tempfile
from dataclasses import asdict, replace
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from string import Template
from urllib.parse import urlsplit

from metafeatures.dataset import Task
from metafeatures.errors import InputError, require_extra
from metafeatures.files import ReadOptions, read_table
from metafeatures.files.names import FORMAT_OF_SUFFIX
from metafeatures.files.read import GUESS_ALL

from ..github.clone import GATE_IDENTITY, Clone, GitError
from ..project import SETTINGS
from ..trials.examination import is_name
from ..trials.ledger import Ledger, Opening
from .package import DESCRIPTION
from .problem import Problem
from .project import FORMAT, MAX_ROWS, FeatureProject
from .table import LOCATION_VARIABLE, Description, download, is_url, sha256_of

GITHUB_FILE_LIMIT = 100 * 2**20
TAKEN_NAMES = {"metafeatures", "numba", "numpy", "pandas", "scipy", "sklearn"}

ELSEWHERE = f"""\
The table is not in this repository. If your copy is not where `data/table.json` in the package
says, set `{LOCATION_VARIABLE}` to its path or URL."""

FILES = {
    SETTINGS: """\
format = $format
package = "$package"
# Features are fitted on every row, and tested on at most this many. 0 means all.
max_rows = $max_rows
# Libraries that features may import, besides the usual ones. List them in pyproject.toml too.
imports = []
# If several rows are of one subject, name the column that tells which.
$group
""",
    "pyproject.toml": """\
[build-system]
requires = ["setuptools>=64"]
build-backend = "setuptools.build_meta"

[project]
name = "$distribution"
version = "0.1.0"
requires-python = "$python"
dependencies = [$requirements]

[project.optional-dependencies]
contribute = [$full_requirement]

[tool.setuptools.package-data]
$package = ["data/*", "ledger.jsonl"]
""",
    "README.md": """\
# $package

Features for one table. Each is one file in `src/$package/features/`, and is merged only if it adds
predictive value to those before it.

$whereabouts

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
    table: str | Path,
    target: str,
    *,
    package: str | None = None,
    task: Task | None = None,
    options: ReadOptions = GUESS_ALL,
    max_rows: int = MAX_ROWS,
    install_from: str | None = None,
    group: str | None = None,
    external: bool = False,
    ballet: bool | None = None,
) -> FeatureProject:
    """Write a project into a new or empty folder, and commit it. On an error, nothing is left.

    `install_from` is the URL that it gets this package from: by default, where this copy came from.
    The table stays out of the project if it is `external`, at a URL, or too large for GitHub.
    The project depends on `ballet` if that is installed here, unless told otherwise.
    """
    folder = folder.resolve()
    package = package or re.sub(r"[^a-z0-9]+", "_", folder.name.lower()).strip("_")
    if not is_name(package) or package in {*TAKEN_NAMES, *sys.stdlib_module_names}:
        raise InputError(f"{package!r} cannot be the package's name. Choose one with --package.")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder} exists, and is not an empty folder.")
    url = install_from or installed_from()
    if not re.fullmatch(r"[a-z+]+://\S+", url):
        raise InputError(f"{url!r} is not a URL that pip can install, such as git+https://...")
    file, name, location = _source(str(table), external)
    frame = read_table(file, options).frame
    problem = Problem.of(frame, target, task, max_rows or None, group)
    defaults = asdict(GUESS_ALL)
    given = {key: value for key, value in asdict(options).items() if value != defaults[key]}
    description = Description(name, target, problem.task, given)
    if location:
        description = replace(description, location=location, sha256=sha256_of(file))
    ballet = find_spec("ballet") is not None if ballet is None else ballet
    fields = {
        "format": FORMAT,
        "package": package,
        "distribution": package.strip("_"),
        "max_rows": max_rows,
        "group": '# group = "subject"' if group is None else f"group = {_quoted(group)}",
        "whereabouts": ELSEWHERE if location else f"The table is in `src/{package}/data/`.",
        "python": "==3.11.*" if ballet else ">=3.11",
        "requirements": _requirements(url, name, ballet),
        "full_requirement": _quoted(f"metafeatures[contribute] @ {url}"),
    }
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            draft = Path(temporary)
            _write(draft, fields, file, description)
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


def _source(table: str, external: bool) -> tuple[Path, str, str | None]:
    """The table's file, its name in the project, and its location if it is to stay out."""
    # A plain name, which git and the package's data pattern both take as it is.
    suffixes = PurePosixPath(urlsplit(table).path if is_url(table) else table).suffixes
    name = "rows" + "".join(suffixes[-2:])
    if is_url(table):
        return download(table, name), name, table
    if not (file := Path(table).absolute()).is_file():
        raise InputError(f"{table} is not a file.")
    stays_out = external or file.stat().st_size > GITHUB_FILE_LIMIT
    return file, name, str(file) if stays_out else None


def _requirements(url: str, table: str, ballet: bool) -> str:
    formats = {FORMAT_OF_SUFFIX.get(suffix) for suffix in Path(table.lower()).suffixes}
    extras = [name for name in ("excel", "parquet") if name in formats] + ["ballet"] * ballet
    name = f"metafeatures[{','.join(extras)}]" if extras else "metafeatures"
    # Later releases of pyarrow do not work with Ballet's NumPy.
    pins = ["pyarrow<26"] if ballet and "parquet" in extras else []
    return ", ".join(map(_quoted, [f"{name} @ {url}", *pins]))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _write(root: Path, fields: dict[str, object], table: Path, description: Description) -> None:
    for name, text in FILES.items():
        path = root / Template(name).substitute(fields)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(Template(text).substitute(fields), encoding="utf-8")
    (root / ".github/workflows").mkdir(parents=True)
    for workflow in Path(__file__).with_name("workflows").glob("*.yml"):
        # The one Python that runs Ballet too, should the project come to depend on it.
        text = re.sub('python-version: ".+"', 'python-version: "3.11"', workflow.read_text())
        (root / ".github/workflows" / workflow.name).write_text(text)
    described = root / "src" / str(fields["package"]) / DESCRIPTION
    described.parent.mkdir()
    described.write_text(description.to_json())
    if not description.location:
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
