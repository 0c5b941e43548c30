from .classes import class_counts as class_counts
from .classes import class_shares as class_shares
from .memo import shared as shared
