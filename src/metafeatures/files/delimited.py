"""Read CSV and its relatives."""

import re
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from metafeatures.cells import Cells, Spelling
from metafeatures.cells.numerals import decimal_mark, is_number, parse_number
from metafeatures.files.columns import infer_column, spelled_column, text_column
from metafeatures.files.header import read_head
from metafeatures.files.headings import assemble, unique_names
from metafeatures.files.layout import line_list
from metafeatures.files.options import ReadOptions
from metafeatures.files.parsing import Parsed, Parser, read_rows
from metafeatures.files.records import guess_separator, normalise
from metafeatures.files.table_file import TableFile
from metafeatures.files.totals import total_rows

SEPARATOR_LINE = re.compile(rb'"?sep=([\t -~])"?[,;]*(?=\n)', re.IGNORECASE)
COMMENTS = re.compile(rb"(?:#+(?: (?!of ).*)?\n)*")
ZERO_PADDED = re.compile(r"(?m)^0\d+$")


def read_csv(data: bytes, options: ReadOptions, like: TableFile | None) -> TableFile:
    """Read delimited text in any common dialect."""
    separator = options.separator
    if declared := SEPARATOR_LINE.match(data):  # Excel's convention. The line stays, as a blank.
        data, separator = data[declared.end() :], separator or declared[1].decode()
    comments = match[0] if (match := COMMENTS.match(data)) else b""
    if n_comments := comments.count(b"\n"):
        data = re.sub(rb"(?m)^#+ *", b"", comments) + data[len(comments) :]
    separator = separator or guess_separator(data, range(options.header or n_comments + 1))
    # A spreadsheet that expected commas, and saved the file again, pads its lines with them.
    if separator != "," and re.match(rb".*,\n", data):
        data = re.sub(rb"(?<!,),++\n", b"\n", data)
    table = read_delimited(data, separator, options, like, n_comments)
    return replace(table, how={"separator": separator} | table.how)


def read_delimited(
    data: bytes, separator: str, options: ReadOptions, like: TableFile | None, n_comments: int = 0
) -> TableFile:
    """Read UTF-8 text whose separator is known."""
    given = options.spelling()
    if like and not given.decimal and like.how.get("separator") == separator:
        marks = (spelling.decimal for spelling in like.spellings.values())
        given = given._replace(decimal=next(filter(None, marks), None))
    data, separator = normalise(data, separator)
    known = like.frame.columns.tolist() if like else []
    head = read_head(data, separator, options, n_comments, known)
    names = unique_names(head.headings)
    sample = [row.cells for row in head.rows if len(row.cells) == len(names)]
    given = given._replace(decimal=given.decimal or decimal_mark(chain.from_iterable(sample)))

    # Semicolons come from places with either mark, so there 1.234 cannot be taken as it stands.
    is_undecided = given.decimal is None and separator == ";"
    plain = {
        name
        for name, *cells in zip(names, *sample[:5], strict=True)
        if not (is_undecided or name in options.text)
        and (not like or like.spelling(name, given).is_plain_number)
        and all(is_number(cell) or given.is_missing(cell) for cell in cells)
    }
    rows, parsed = read_rows(data, head, options.skip_lines, Parser(names, separator, given, plain))
    parsed = {name: column for name, column in parsed.items() if name not in options.drop}
    given = given._replace(decimal=given.decimal or _late_decimal_mark(parsed))
    if is_undecided and not given.decimal:
        _refuse_ambiguous_points(parsed, options, like)

    notes = head.notes + rows.notes
    if options.skip_lines:
        notes.append(f"Passed over {line_list(sorted(options.skip_lines))}, as asked.")
    columns: dict[str, Any] = dict.fromkeys(names)
    spellings = {}
    for name, *cells in zip(names, *sample, strict=True):
        if (column := parsed.get(name)) is None:
            continue
        if not isinstance(column, Cells):
            spellings[name], columns[name] = given._replace(kind="number"), column
            if column.dtype.kind == "i" and ZERO_PADDED.search("\n".join(cells)):
                notes.append(
                    f"Read {name!r} as numbers, without leading zeros. For codes, use --text."
                )
        elif name in options.text:
            spellings[name], columns[name] = given, text_column(column, given)
        elif like:
            spellings[name] = like.spelling(name, given)
            columns[name] = spelled_column(column, spellings[name])
        else:
            spellings[name], columns[name] = infer_column(column, given, notes)

    frame = assemble(columns, head.headings if head.header else None, options, notes)
    texts = [column for column in parsed.values() if isinstance(column, Cells)]
    if not like and (totals := total_rows(columns, texts)):
        frame = frame.drop(totals).reset_index(drop=True)
        lines = line_list([rows.lines[row] for row in totals])
        notes.append(f"Passed over {lines}: the sum of other rows.")
    how = {"decimal": given.decimal or ".", "header": head.header.line if head.header else 0}
    return TableFile(frame, notes, how, spellings)


def _late_decimal_mark(parsed: Parsed) -> str | None:
    """The mark that the whole file shows, where its first rows show none."""
    numbers = (column for column in parsed.values() if not isinstance(column, Cells))
    if any((np.abs(np.modf(column)[0]) > 0).any() for column in numbers if column.dtype == float):
        return "."
    texts = (column.texts for column in parsed.values() if isinstance(column, Cells))
    return decimal_mark(chain.from_iterable(texts))


def _refuse_ambiguous_points(parsed: Parsed, options: ReadOptions, like: TableFile | None) -> None:
    for name, cells in parsed.items():
        if name in options.text or (like and like.spelling(name, Spelling()).kind != "number"):
            continue
        for text in cells.texts:
            if "." in text and parse_number(text, ",") is not None:
                raise Spelling("number").ambiguity(cells, text)
