from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, ratio


@measure(range=(0, 1), per_column="levels")
def digit_token_share(data: Dataset) -> Vector:
    """Share of words with a digit.

    Share of the tokens in each categorical column that hold a digit. White space separates tokens.

    High values suggest codes, addresses or numbers held as text; low values, plain words.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> digit_token_share(data).round(4).tolist()
    [0.3333]
    """

    def n_with_digit(text: str) -> int:
        return sum(any(map(str.isdigit, token)) for token in text.split())

    levels = column_levels(data)
    n_tokens = levels.map_text(lambda text: len(text.split()))
    return ratio(levels.cell_mean(levels.map_text(n_with_digit)), levels.cell_mean(n_tokens))
