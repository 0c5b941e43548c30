"""Advice on how to encode categorical columns, and the transformer that follows it."""

import lazy_loader

# The public names are listed in `__init__.pyi`; each is imported when first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
