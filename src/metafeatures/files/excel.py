"""Read a worksheet, by the same rules as CSV."""

import csv
import dataclasses
import zipfile
from io import BytesIO, StringIO
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from metafeatures.errors import InputError, require_extra, unknown_name
from metafeatures.files.content import check_size
from metafeatures.files.delimited import read_delimited
from metafeatures.files.options import ReadOptions
from metafeatures.files.table_file import TableFile

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


def read_excel(content: bytes, options: ReadOptions, like: TableFile | None) -> TableFile:
    """Read one sheet of an Excel or OpenDocument workbook. Its rows count as lines."""
    require_extra("python_calamine", "excel")
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(BytesIO(content)):
            with zipfile.ZipFile(BytesIO(content)) as archive:
                check_size(sum(member.file_size for member in archive.infolist()))
        sheet, notes = _choose_sheet(
            CalamineWorkbook.from_filelike(BytesIO(content)), options.sheet
        )
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"It cannot be read as a workbook: {error}. If it is text, set --file-format csv."
        ) from error

    # People put titles, markers and numbers stored as text in sheets just as they do in CSV files.
    decimal = options.decimal or ("," if options.thousands == "." else ".")
    text = StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    text.write("\n" * (sheet.start or (0, 0))[0])
    rows = sheet.to_python(preserve_errors=True)
    notes += _fill_merged(sheet, rows)
    for row in rows:
        writer.writerow([_spell(cell, decimal) for cell in row])
    table = read_delimited(text.getvalue().encode(), "\t", options, like)
    how = {"sheet": sheet.name} | table.how
    return dataclasses.replace(table, notes=notes + table.notes, how=how)


def _choose_sheet(book: "CalamineWorkbook", name: str | None) -> tuple["CalamineSheet", list[str]]:
    if name is not None:
        if name not in book.sheet_names:
            raise unknown_name("sheet", name, book.sheet_names)
        return _load(book, name), []

    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [
        _load(book, each.name)
        for each in book.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
    ]
    sheets = sorted(filter(_n_cells, sheets), key=_n_cells, reverse=True)
    if not sheets:
        raise InputError("It holds no table.")
    largest, *others = sheets
    if others and _n_cells(others[0]) > _n_cells(largest) / 2:
        names = ", ".join(repr(sheet.name) for sheet in sheets)
        raise InputError(f"Several sheets hold tables: {names}. Choose one with --sheet.")
    rest = [name for name in book.sheet_names if name != largest.name]
    return largest, [f"Read sheet {largest.name!r}, not {', '.join(map(repr, rest))}."] * bool(rest)


def _load(book: "CalamineWorkbook", name: str) -> "CalamineSheet":
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument.
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _fill_merged(sheet: "CalamineSheet", rows: list[list[Any]]) -> list[str]:
    """Copy a value down the rows that it is merged over, of which only the first holds it."""
    from python_calamine import MergedCellsNotSupported

    try:
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        return []
    top, left = sheet.start or (0, 0)
    n_filled = 0
    for (first, column), (last, last_column) in ranges:
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for above, below in pairwise(rows[first - top : last - top + 1]):
                below[column - left] = above[column - left]
                n_filled += 1
    return [f"Filled merged cells with the value above: {n_filled:,}."] if n_filled else []


def _n_cells(sheet: "CalamineSheet") -> int:
    return sheet.height * sheet.width


def _spell(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        if cell.is_integer():
            return f"{cell:.0f}"
        # Three decimals could pass for a group of thousands, and four cannot.
        spelling = repr(cell)
        return (spelling + "0" * (spelling[-4:-3] == ".")).replace(".", decimal)
    if isinstance(cell, str):
        return " ".join(cell.splitlines())  # One row stays one line.
    if hasattr(cell, "total_seconds"):
        return _spell(cell.total_seconds(), decimal)
    return str(getattr(cell, "value", cell))  # An error such as #DIV/0! has a value.
