from .experts import default_experts as default_experts
from .mars import MARSRegressor as MARSRegressor
from .pursuit import ProjectionPursuitRegressor as ProjectionPursuitRegressor
from .regressor import MetaBagsRegressor as MetaBagsRegressor
from .support_vectors import SupportVectorRegressor as SupportVectorRegressor
from .transformer import RowMetaFeatures as RowMetaFeatures
