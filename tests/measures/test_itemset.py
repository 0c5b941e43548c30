from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from metafeatures import Dataset, InputError, Undefined
from metafeatures.catalogue import load_measure

one_itemset, two_itemset = map(load_measure, ["one_itemset", "two_itemset"])


def test_items_with_gaps_agree_with_brute_force():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({size: rng.choice(list("abcd")[:size], 60) for size in (3, 1, 4, 2)})
    table = table.mask(rng.random(table.shape) < 0.2)
    singles = [table[name].value_counts(normalize=True).sort_index() for name in table]
    pairs = []
    for first, second in combinations(table, 2):
        both = table[[first, second]].dropna()
        for a, b in product("abcd"[:first], "abcd"[:second]):
            pairs.append(((both[first] == a) ^ (both[second] == b)).mean())
    np.testing.assert_allclose(
        one_itemset(Dataset(table, keep_order=True)), np.concatenate(singles)
    )
    np.testing.assert_allclose(two_itemset(Dataset(table, keep_order=True)), pairs)


def test_a_wide_table_gives_a_sample_of_its_pairs():
    data = Dataset(np.random.default_rng(0).normal(size=(30, 100)))  # Three bins in each column.
    whole, sample = two_itemset(data, max_items=None), two_itemset(data, max_items=90)
    assert (len(whole), len(sample)) == (9 * 100 * 99 // 2, 9 * 30 * 29 // 2)
    assert sample.std() == pytest.approx(whole.std(), rel=0.05)
    with pytest.raises(InputError, match="max_items"):
        two_itemset(data, max_items=0)


def test_one_column_has_no_pair():
    with pytest.raises(Undefined, match="only one column"):
        two_itemset(Dataset([1, 2, 3]))
