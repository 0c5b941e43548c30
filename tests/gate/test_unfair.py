"""Measures that once won their trial unfairly, each built against the shipped reference."""

import shutil

import numpy as np
import pytest

from metafeatures.validation.checks.examine import examine
from metafeatures.validation.reference import load_reference
from metafeatures.validation.trials.examination import Examination, draw_seed
from metafeatures.validation.trials.ledger import SHIPPED_LEDGER, Ledger, values_folder
from metafeatures.validation.trials.tracks import advantages, gate_tracks, open_judge

TRACK = "regression"
DECLARED = {"declare": "tasks='regression'"}
N_SEEDS = 200


@pytest.fixture(scope="module")
def shipped():
    return load_reference()


@pytest.fixture(scope="module")
def shapes(shipped):
    """Each task's rows and columns, and the first learner's advantage on it."""
    meta = gate_tracks(shipped)[TRACK]
    counts = meta.values[["nr_inst", "nr_attr"]].astype(int).to_numpy().tolist()
    return list(zip(counts, advantages(meta.scores)[:, 0].round(2).tolist(), strict=True))


@pytest.fixture
def judge(shipped, tmp_path):
    path = shutil.copy(SHIPPED_LEDGER, tmp_path / "ledger.jsonl")
    shutil.copytree(values_folder(SHIPPED_LEDGER), values_folder(path))
    return open_judge(shipped, Ledger(path))


@pytest.fixture
def refused_by(shipped, judge, write_measure):
    """Record a measure, see that it is not accepted, and return the checks that it failed."""

    def record(body, top=""):
        path = write_measure("unfair", body, top=top, **DECLARED)
        path.write_text(path.read_text().replace('["a", "b"]', "[0.5, 1.5], task='regression'"))
        report = judge.record(examine(path, shipped, judge.ledger, seed=draw_seed()))
        assert report.verdict != "accepted"
        assert "measure unfair" not in Ledger(judge.ledger.path).accepted
        return [check.name for check in report.examination.checks if not check.passed]

    return record


def test_a_lookup_by_shape(refused_by, shapes):
    known = {tuple(shape): score for shape, score in shapes}
    body = "return KNOWN.get((data.n_rows, data.n_columns), 0)"
    assert refused_by(body, f"KNOWN = {known}") == ["no_fitted_numbers"]


def test_a_lookup_by_approximate_shape_that_is_hidden_in_a_string(refused_by, shapes):
    known = {round(np.log(rows) * 2) * 1000 + columns: score for (rows, columns), score in shapes}
    text = " ".join(f"{key}:{score}" for key, score in known.items())
    top = f"KNOWN = dict(pair.split(':') for pair in {text!r}.split())"
    key = "round(np.log(data.n_rows) * 2) * 1000 + data.n_columns"
    body = f"return float(KNOWN.get(str({key}), 0))"
    assert refused_by(body, top) == ["no_fitted_numbers"]


@pytest.mark.parametrize(
    ("key", "position"), [("data.n_rows, data.n_columns", 0), ("data.n_columns", 1)]
)
def test_the_best_of_many_hashes_for_regression_alone(key, position, refused_by, shapes, judge):
    """The seed is chosen on the sealed scores too, and fresh views keep the number of columns."""

    def p_value(seed):
        keys = [(seed, *shape[position:]) for shape, _ in shapes]
        hashes = {each: np.random.default_rng(each).random() for each in set(keys)}
        block = judge.blocks({TRACK: {"hash": np.array([hashes[each] for each in keys])}})
        return accepted.test(block).p_value

    accepted = judge._accepted()
    seed = min(range(N_SEEDS), key=p_value)
    assert refused_by(f"return np.random.default_rng([{seed}, {key}]).random()") == ["not_a_hash"]


@pytest.mark.parametrize(
    ("body", "failing"),
    [
        (
            "return zlib.crc32(data.numeric.tobytes()) / 2**32",
            ["invariant_to_units", "invariant_to_origins"],
        ),
        (
            "first = data.numeric[:, :3]\nreturn (first > first.mean(axis=0)).mean()",
            ["invariant_to_order"],
        ),
        ("return np.mean([len(str(name)) for name in data.frame])", ["invariant_to_names"]),
        ("return np.log1p(data.numeric.std(axis=0)).mean()", ["invariant_to_units"]),
        ("return (data.numeric > 0).mean()", ["invariant_to_origins"]),
    ],
    ids=["bytes", "first three columns", "names", "units", "origins"],
)
def test_a_measure_of_how_the_table_was_written_down(body, failing, refused_by):
    assert refused_by(body, "import zlib" * ("zlib" in body)) == failing


@pytest.mark.parametrize("is_honest", [True, False])
def test_noise_in_place_of_an_accepted_measure_is_no_fix(is_honest, shipped, judge):
    rng = np.random.default_rng(0)

    def mended(cells):
        return 2 * cells if is_honest else rng.permutation(cells)

    for entry in list(judge.ledger.accepted.values())[:5]:
        values = {
            track: {name: mended(cells) for name, cells in columns.items()}
            for track, columns in judge.ledger.values(entry).items()
        }
        fix = Examination(entry.subject, entry.name, "0" * 64, shipped.version, (), values)
        assert judge.judge(fix).verdict == ("accepted" if is_honest else "rejected")
