"""A feature gets new rows in the training table's types, however they were stored."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from metafeatures import Feature, FeaturePipeline, InputError
from metafeatures.validation.features.problem import Problem

TRAIN = pd.DataFrame(
    {
        "code": ["01", "02", "x9", "?"],
        "paid": [True, False, True, False],
        "day": pd.to_datetime(["2020-01-05", "2020-06-01", "2021-03-09", "2022-12-31"]),
        "rooms": [1, 2, 3, 4],
        "area": [1.5, 2.0, np.nan, 4.0],
        "size": pd.Categorical(["S", "L", "M", "S"], ["S", "M", "L"], ordered=True),
    }
)
PIPELINE = FeaturePipeline(
    [
        Feature("code", OneHotEncoder(handle_unknown="ignore")),
        Feature("paid", lambda paid: ~paid),
        Feature("day", lambda day: day.dt.day_of_year),
        Feature("rooms", lambda rooms: rooms.astype(str) == "2"),
        Feature("area"),
        Feature("size", lambda size: size.cat.codes),
    ]
).fit(TRAIN)
EXPECTED = PIPELINE.fit_transform(TRAIN)


def test_each_row_survives_a_csv_file_of_its_own():
    for row in range(len(TRAIN)):
        text = TRAIN.iloc[[row], ::-1].assign(remark="new").to_csv()
        for dtype in None, str:
            new = pd.read_csv(io.StringIO(text), index_col=0, dtype=dtype).set_axis([row])
            pd.testing.assert_frame_equal(PIPELINE.transform(new), EXPECTED.iloc[[row]])


def test_other_spellings_and_an_array_give_the_same_values():
    new = TRAIN.assign(paid=[1, 0, 1, 0], rooms=TRAIN.rooms * 1.0, area=["1.5", "2", "?", "4"])
    pd.testing.assert_frame_equal(PIPELINE.transform(new), EXPECTED)
    pd.testing.assert_frame_equal(PIPELINE.transform(TRAIN.to_numpy()), EXPECTED)
    assert new.paid.tolist() == [1, 0, 1, 0]


def test_a_new_level_stays_new_and_a_fraction_stays_one():
    values = PIPELINE.transform(TRAIN[:1].assign(code=7, size="XL")).iloc[0]
    assert (values.filter(like="code").sum(), values["size"]) == (0, 3)
    rooms = Feature("rooms").fit(TRAIN).transform(pd.DataFrame({"rooms": [2.5, np.nan]}))
    np.testing.assert_array_equal(rooms.rooms, [2.5, np.nan])


def test_a_time_zone_is_that_of_the_training_table():
    noon = pd.DataFrame({"at": pd.to_datetime(["2020-01-01 12:00"]).tz_localize("Asia/Tokyo")})
    hour = Feature("at", lambda at: at.dt.hour).fit(noon)
    for at in noon["at"].dt.tz_convert("UTC"), ["2020-01-01T03:00:00Z"]:
        assert hour.transform(pd.DataFrame({"at": at})).iloc[0, 0] == 12


def test_text_in_place_of_a_number_is_refused():
    with pytest.raises(InputError, match="large"):
        PIPELINE.transform(TRAIN.assign(area="large"))


def test_a_target_is_matched_to_the_rows_by_its_index(houses):
    feature, shuffled = (
        Feature("street", TargetEncoder()),
        houses.price.sample(frac=1, random_state=0),
    )
    expected = feature.fit_transform(houses, houses.price)
    pd.testing.assert_frame_equal(feature.fit_transform(houses, shuffled), expected)
    assert Problem.of(houses, shuffled).y.equals(houses.price)
