from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from metafeatures.errors import InputError
from metafeatures.metadataset import MeasureColumns, MetaDataset

NAMES = ["NA", "007", 'é, "b"']


@pytest.fixture
def meta():
    index = pd.MultiIndex.from_product([NAMES, [0, 1]])
    scores = pd.DataFrame({"tree": [0.5, 0.7, 0.8, 0.8, 1, 0], "knn": 0.25}, index)
    meta = MetaDataset.from_scores(
        "classification", scores, families={"NA": "1", "007": "1"}, audit={"007": True}
    )
    values = pd.DataFrame({"a.mean": [1 / 3, np.nan, 1e-30], "a.sd": np.nan}, meta.tasks.index)
    return replace(meta, values=values, measures={"a": MeasureColumns(list(values), "1-x", 0.5)})


def test_scores_are_means_over_repeats_in_the_order_of_the_tasks(meta):
    assert meta.scores.index.tolist() == NAMES
    assert meta.scores["tree"].tolist() == pytest.approx([0.6, 0.8, 0.5])
    assert meta.families.tolist() == ["1", "1", NAMES[2]]
    assert meta.seconds.to_dict() == {"a": 0.5}


def test_a_subset_cuts_every_table(meta):
    seen = meta.subset(~meta.audit)
    assert seen.scores.index.tolist() == seen.values.index.tolist() == [NAMES[0], NAMES[2]]
    assert len(seen.repeat_scores) == 4


@pytest.mark.parametrize("with_values", [True, False])
def test_it_loads_as_it_was_saved(meta, tmp_path, with_values):
    meta = meta if with_values else meta.with_measures({})
    meta.save(tmp_path / "new")
    loaded = MetaDataset.load(tmp_path / "new")
    assert (loaded.task, loaded.metric, loaded.measures) == (meta.task, meta.metric, meta.measures)
    for table in ("tasks", "repeat_scores", "values"):
        pd.testing.assert_frame_equal(
            getattr(loaded, table), getattr(meta, table), rtol=1e-11, atol=0
        )


def test_another_format_or_a_missing_folder_is_refused(meta, tmp_path):
    with pytest.raises(InputError, match="Cannot read a meta-dataset"):
        MetaDataset.load(tmp_path)
    meta.save(tmp_path)
    (tmp_path / "about.json").write_text('{"format": 3}')
    with pytest.raises(InputError, match="its format is 3"):
        MetaDataset.load(tmp_path)
