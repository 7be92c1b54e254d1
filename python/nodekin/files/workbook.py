"""A sheet of an Excel or OpenDocument workbook, as tab-separated text.

Numbers are written in full, whatever the sheet shows of them. A formula gives its stored value.
"""

import csv
import io
from datetime import date, timedelta

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum
from python_calamine import SheetVisibleEnum as Visibility

from nodekin import _core
from nodekin.files import decoding, failure
from nodekin.ids import Array

# A spreadsheet keeps 15 digits of what is entered.
ROUNDED = 1e15


def sheet_cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float) and abs(value) >= ROUNDED:
        # The engine refuses this notation as an id, and takes it as any other number.
        return np.format_float_scientific(value, trim="-")
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, timedelta):
        return value.total_seconds()
    return value.isoformat() if isinstance(value, date) else value


def choose_sheet(name: str, book: CalamineWorkbook, wanted: str) -> CalamineSheet:
    """The one that is `wanted`, or else the only one that is visible and has cells."""
    if wanted in book.sheet_names:
        return book.get_sheet_by_name(wanted, load_merged_cells=False)
    sheets = [
        book.get_sheet_by_name(sheet.name, load_merged_cells=False)
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == Visibility.Visible
    ]
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        raise failure(name, "it is empty")
    if len(filled) == 1 and not wanted:
        return filled[0]
    listed = ", ".join(repr(sheet.name) for sheet in filled[:30])
    doubt = f"there is no sheet {wanted!r} among" if wanted else "it has the sheets"
    raise failure(name, f"{doubt} {listed}; choose one, as in '{name}:{filled[0].name}'")


def sheet_text(name: str, content: Array, wanted: str, call: _core.Call) -> bytes:
    with decoding(name, CalamineError, OSError):
        sheet = choose_sheet(name, CalamineWorkbook.from_filelike(io.BytesIO(content.data)), wanted)
        if not sheet.height:
            raise failure(name, f"the sheet {sheet.name!r} is empty")
        rows = sheet.to_python()
    text = io.StringIO()
    # The empty rows on top stay, so that a message's line is the sheet's row.
    text.write("\n" * (sheet.start or (0, 0))[0])
    writer = csv.writer(text, delimiter="\t", lineterminator="\r\n")
    for row in rows:
        call.check_stop()
        writer.writerow(map(sheet_cell, row))
    return text.getvalue().encode()
