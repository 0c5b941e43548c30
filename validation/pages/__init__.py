"""The HTML products: the catalogue site, and the report on one dataset."""
