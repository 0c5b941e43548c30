"""The catalogue of measures: a folder per group, a module per measure."""
