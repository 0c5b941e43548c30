"""Read an OpenML dataset through scikit-learn, which downloads it once and caches it."""

import pandas as pd

from metafeatures.errors import InputError
from metafeatures.files.options import ReadOptions
from metafeatures.files.table_file import TableFile, apply_to_typed
from metafeatures.limits import check_shape


def read_openml(identifier: str, options: ReadOptions) -> TableFile:
    """Read the dataset with this id, without the columns that OpenML says to ignore."""
    if not identifier.isdecimal():
        raise InputError("An OpenML id is a whole number, as in openml:61.")
    from sklearn.datasets import fetch_openml

    try:
        # One parser for dense and sparse data: the default takes only dense.
        bunch = fetch_openml(data_id=int(identifier), target_column=None, parser="liac-arff")
    except (OSError, ValueError) as error:
        raise InputError(f"scikit-learn could not fetch it: {error}") from error
    check_shape(*bunch.data.shape)
    frame = bunch.frame
    if frame is None:  # Sparse data comes as a matrix, with positions in place of labels.
        frame = pd.DataFrame(bunch.data.toarray(), columns=bunch.feature_names)
        for name, labels in bunch.categories.items():
            frame[name] = pd.Categorical.from_codes(frame[name].fillna(-1).astype(int), labels)

    details = bunch.details
    how = {"format": "openml", "name": details["name"], "version": details["version"]}
    if (target := details.get("default_target_attribute")) in frame.columns:
        how["target"] = target
    notes = [
        f"Left out {details[key]!r}, which OpenML marks {mark}."
        for key, mark in (("row_id_attribute", "as row names"), ("ignore_attribute", "to ignore"))
        if details.get(key)
    ]
    if target and "target" not in how:
        notes.append(f"OpenML's default target, {target!r}, is not one column.")
    return apply_to_typed(TableFile(frame, notes, how), options)
