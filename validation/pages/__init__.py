"""The site: the manual, the catalogue and the reference pages, built by Sphinx."""
