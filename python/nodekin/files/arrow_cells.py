"""From Arrow's many types to the three that the engine reads: integers, reals and text."""

from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from nodekin import _core
from nodekin.frames import text_buffers, to_column, to_reals
from nodekin.ids import to_text

INTEGER, REAL, TEXT = pa.int64(), pa.float64(), pa.large_string()
TICKS_A_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def cell_text(value: object) -> str | None:
    """For a value that Arrow does not cast to text, such as a UUID or a list of genres."""
    if isinstance(value, list):
        return "|".join(filter(None, map(cell_text, value)))
    if isinstance(value, bytes):
        return value.hex()
    return None if value is None else to_text(value)


def plain(cells: Any, *, as_time: bool = False) -> Any:
    """An array as one of the three types. Dates are text or, `as_time`, seconds since 1970."""
    kind = cells.type
    if kind in (INTEGER, REAL, TEXT):
        return cells
    if pa.types.is_dictionary(kind):
        return plain(cells.dictionary, as_time=as_time).take(cells.indices)
    if as_time and pa.types.is_date(kind):
        return plain(cells.cast(pa.timestamp("s"), safe=False), as_time=True)
    if as_time and pa.types.is_timestamp(kind):
        import pyarrow.compute as pc

        ticks = cells.cast(INTEGER).cast(REAL, safe=False)
        return pc.divide(ticks, TICKS_A_SECOND[kind.unit])
    if pa.types.is_timestamp(kind):
        cells = cells.cast(pa.timestamp(kind.unit))  # In UTC.
    if pa.types.is_floating(kind):
        return from_numbers(to_reals(to_numbers(cells.cast(pa.float32()))))
    if pa.types.is_integer(kind) or (pa.types.is_decimal(kind) and kind.scale == 0):
        with suppress(pa.ArrowInvalid):
            return cells.cast(INTEGER)
    if not isinstance(kind, pa.BaseExtensionType) and not pa.types.is_fixed_size_binary(kind):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return cells.cast(TEXT)
    return pa.array(map(cell_text, cells.to_pylist()), TEXT)


def printable_numbers(cells: Any) -> Any:
    """A plain array that Arrow prints as the engine would: no NaN, and whole numbers in full."""
    if cells.type != REAL:
        return cells
    numbers = to_numbers(cells)
    present = numbers[~np.isnan(numbers)]
    whole = (np.abs(present) < 2**53).all() and (present % 1 == 0).all()
    cells = from_numbers(numbers)
    return cells.cast(INTEGER) if whole else cells


def to_numbers(cells: Any) -> Any:
    """A view of an array of integers or reals, unless it has nulls, which become NaN."""
    if cells.null_count:
        cells = cells.fill_null(np.nan)
    kind = "i8" if cells.type == INTEGER else f"f{cells.type.byte_width}"
    return np.frombuffer(cells.buffers()[1] or b"", kind)[cells.offset :][: len(cells)]


def from_numbers(numbers: Any) -> Any:
    """Shares a NumPy array, with null for NaN. Unlike `pyarrow.array`, it imports no pandas."""
    numbers, validity = np.ascontiguousarray(numbers), None
    if numbers.dtype.kind == "f" and (missing := np.isnan(numbers)).any():
        validity = pa.py_buffer(np.packbits(~missing, bitorder="little"))
    kind = pa.from_numpy_dtype(numbers.dtype)
    return pa.Array.from_buffers(kind, len(numbers), [validity, pa.py_buffer(numbers)])


class ColumnBuilder:
    """Joins plain arrays into one column, of the narrowest type that holds them all exactly.

    While they have one type, each is copied to its place at once. Arrow then reuses one batch's
    memory, which takes half the time of keeping the batches.
    """

    def __init__(self, rows: int) -> None:
        self.kind = INTEGER
        self.cells = np.zeros(rows + 1, np.int64)  # The numbers, or the offsets into `text`.
        self.text = np.empty(0, np.uint8)
        self.filled = 0
        self.rest: list[Any] = []

    def add(self, array: Any) -> None:
        if not self.filled and not self.rest:
            self.kind = array.type
            self.cells = self.cells.view(np.float64 if self.kind == REAL else np.int64)
        if self.rest or array.type != self.kind or (array.null_count and self.kind == INTEGER):
            self.rest.append(array)
            return
        if self.kind == TEXT:
            self._add_text(*text_buffers(array))
        else:
            self.cells[self.filled :][: len(array)] = to_numbers(array)
        self.filled += len(array)

    def _add_text(self, offsets: Any, text: Any) -> None:
        offsets, used = offsets.view(np.int64), self.cells[self.filled]
        added = text[offsets[0] : offsets[-1]]
        if used + len(added) > len(self.text):
            earlier, self.text = self.text[:used], np.empty(4 * (used + len(added)), np.uint8)
            self.text[:used] = earlier
        self.text[used:][: len(added)] = added
        self.cells[self.filled :][: len(offsets)] = offsets + (used - offsets[0])

    def finish(self) -> _core.DataColumn:
        if self.kind == TEXT:
            buffers = map(pa.py_buffer, (self.cells, self.text))
            pieces = [pa.LargeStringArray.from_buffers(self.filled, *buffers), *self.rest]
        elif self.rest:
            pieces = [from_numbers(self.cells[: self.filled]), *self.rest]
        else:
            return to_column(self.cells[: self.filled])
        if all(piece.type != TEXT for piece in pieces):
            with suppress(pa.ArrowInvalid):  # An integer beyond 2⁵³.
                return to_column(np.concatenate([to_numbers(piece.cast(REAL)) for piece in pieces]))
        texts = [one if one.type == TEXT else printable_numbers(one).cast(TEXT) for one in pieces]
        return _core.DataColumn.arrow(
            *text_buffers(pa.concat_arrays(texts) if self.rest else texts[0])
        )
