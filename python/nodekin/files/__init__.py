"""Parquet, Arrow and workbooks: the codec that include/nodekin/codec.hpp describes.

These modules only decode and encode. The engine finds the files, chooses the columns, reads the
cells and replaces the output. Each module imports its library, so none is imported until needed.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from nodekin import _core
from nodekin.ids import to_text


def failure(name: str, message: str) -> _core.Error:
    return _core.Error(_core.printable(to_text(f"{name}: {message}")))


@contextmanager
def decoding(name: str, *errors: type[BaseException]) -> Iterator[None]:
    """Turns a library's `errors` into one that names the file."""
    try:
        yield
    except MemoryError:
        raise
    except errors as error:
        detail = str(error).partition("\n")[0].rstrip(". ")
        advice = "if it is damaged or cut short, get it again"
        raise failure(name, f"cannot decode it ({detail}); {advice}") from None
