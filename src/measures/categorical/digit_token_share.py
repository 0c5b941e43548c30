from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import cell_means, ratio, text_sizes, token_total


@measure(range=(0, 1))
def digit_token_share(data: Dataset) -> Vector:
    """Share of the tokens in each categorical column that hold a digit.

    White space separates tokens.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> digit_token_share(data).round(4).tolist()
    [0.3333]
    """

    def digit_tokens(text: str) -> int:
        return sum(any(map(str.isdigit, token)) for token in text.split())

    with_digit = cell_means(data, text_sizes(data, digit_tokens))
    return ratio(with_digit, cell_means(data, text_sizes(data, token_total)))
