"""Row-level features, the pipeline that joins them, and the transformers scikit-learn lacks."""

from metafeatures.features.feature import Feature, as_feature, is_feature
from metafeatures.features.groups import GroupStatistic, PerGroup
from metafeatures.features.pipeline import FeaturePipeline

__all__ = ["Feature", "FeaturePipeline", "GroupStatistic", "PerGroup", "as_feature", "is_feature"]
