"""MetaBags: bagged meta-decision trees that choose among regression experts, row by row."""

import lazy_loader

# The public names are listed in `__init__.pyi`; each is imported when first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
