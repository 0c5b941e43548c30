import json

import pytest

from metafeatures import EncoderSelector
from metafeatures.cli import main
from metafeatures.encoders import encoder_rules


@pytest.fixture
def file(shops, tmp_path):
    X, y = shops()
    X.assign(y=y).to_csv(tmp_path / "shops.csv", index=False)
    return str(tmp_path / "shops.csv")


def test_it_gives_the_selectors_advice(file, shops, capsys):
    options = "--learner boosting --level column --override kind=binary --format json"
    assert main(["encoders", file, "--target", "y", *options.split()]) == 0
    printed = json.loads(capsys.readouterr().out)
    selector = EncoderSelector("boosting", level="column", overrides={"kind": "binary"})
    assert printed["columns"] == selector.fit(*shops()).choices_.reset_index().to_dict("records")
    (rule,) = printed["rules"]
    assert printed["columns"][0]["why"].startswith(f"rule {rule['rule']}: {rule['condition']}")


def test_the_table_shows_the_trial(file, capsys):
    assert main(["encoders", file, "--target", "area", "--learner", "knn", "--try-top"]) == 0
    assert {"town", "candidate", "closeness"} <= set(capsys.readouterr().out.split())


def test_a_column_can_be_dropped_and_the_trial_skipped(file, capsys):
    options = "--target y --drop town --no-try-top --format json"
    assert main(["encoders", file, *options.split()]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [row["column"] for row in printed["columns"]] == ["kind", "open"]
    assert "trials" not in printed


def test_without_a_file_it_prints_every_rule(capsys):
    assert main(["encoders", "--learner", "boosting"]) == 0
    out = capsys.readouterr().out
    for rule in encoder_rules("boosting").rules:
        assert rule.condition in out
        assert f"{100 * rule.gain:+.2f} (" in out


def test_a_table_of_numbers_needs_no_encoder(tmp_path, capsys):
    (tmp_path / "n.csv").write_text("x,y\n1,a\n2,b\n3,a\n")
    assert main(["encoders", str(tmp_path / "n.csv"), "--target", "y"]) == 0
    assert capsys.readouterr().out == "The table has no categorical column.\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [("", "--target"), ("--target y --override town", "COLUMN=ENCODER")],
)
def test_bad_input(file, capsys, options, message):
    assert main(["encoders", file, *options.split()]) == 2
    assert message in capsys.readouterr().err
