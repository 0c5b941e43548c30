"""How well the garage is finished inside."""

from metafeatures import Feature

feature = Feature(
    "Garage Finish", lambda finish: finish.map({"Unf": 1, "RFn": 2, "Fin": 3}).fillna(0)
)
