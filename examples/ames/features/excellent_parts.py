"""How many parts of the house are graded excellent."""

from metafeatures import Feature

feature = Feature(
    ["Exter Qual", "Kitchen Qual", "Bsmt Qual", "Heating QC"],
    lambda df: df.isin(["Ex"]).sum(axis=1),
)
