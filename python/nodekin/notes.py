"""The engine's diagnostics. A result's notes are these, and so is an error's first argument."""

from collections.abc import Iterable
from typing import Self


class Note(str):
    """The text that the command line prints. Programs should test `code`, and not the text."""

    in_keywords: str
    """The same text with options as Python spells them."""
    code: str
    """Such as "long_wait" or "memory_limit"."""
    options: tuple[str, ...]
    """The command line's names, without hyphens, of the options that it mentions."""
    data: dict[str, float]

    def __new__(
        cls,
        text: str,
        in_keywords: str | None = None,
        code: str = "remark",
        options: Iterable[str] = (),
        data: Iterable[tuple[str, float]] = (),
    ) -> Self:
        note = super().__new__(cls, text)
        note.in_keywords = text if in_keywords is None else in_keywords
        note.code, note.options, note.data = code, tuple(options), dict(data)
        return note

    def between(self, before: str = "", after: str = "") -> "Note":
        """The same note with more words around it."""
        texts = (f"{before}{text}{after}" for text in (self, self.in_keywords))
        return Note(next(texts), next(texts), self.code, self.options, self.data.items())


def as_note(text: object) -> Note:
    return text if isinstance(text, Note) else Note(str(text))


def note_of(error: BaseException) -> Note:
    return as_note(error.args[0] if error.args else "")
