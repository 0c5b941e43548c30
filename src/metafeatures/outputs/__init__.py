"""Write results without harming an input, an earlier output, a terminal or a spreadsheet."""

from metafeatures.outputs.paths import check_outputs, is_stream, replacing, same_file, text_output
from metafeatures.outputs.text import printable, spreadsheet_cell

__all__ = [
    "check_outputs",
    "is_stream",
    "printable",
    "replacing",
    "same_file",
    "spreadsheet_cell",
    "text_output",
]
