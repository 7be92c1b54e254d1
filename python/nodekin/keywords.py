"""From keywords to the engine's request, for the options that need no graph to be understood."""

import operator
import os
from collections.abc import Iterable, Mapping
from typing import Any

from nodekin import _core
from nodekin._core import OptionType

# For each command, the options that Python offers, by keyword.
OPTIONS = {
    command.name: {option.keyword: option for option in command.options if option.offered}
    for command in _core.commands()
}
RUNNING = {keyword for keyword, option in OPTIONS["read"].items() if option.group == "Running"}


def option_of(command: str, keyword: str) -> _core.Option:
    """Refuses an unknown keyword, as Python does for a plain signature."""
    if keyword not in OPTIONS[command]:
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    return OPTIONS[command][keyword]


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def to_bytes(text: Any) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError("embedded null byte")
    return encoded


def set_plain(request: _core.Request, option: _core.Option, value: Any) -> None:
    """The engine parses and checks the same text as it gets from the command line."""
    match option.type:
        case OptionType.flag:
            if value or option.opposite:
                request.set_text(option.name, b"true" if value else b"false")
        case OptionType.whole | OptionType.size if not isinstance(value, str):
            request.set_text(option.name, b"%d" % operator.index(value))
        case OptionType.real:
            request.set_text(option.name, b"%r" % float(value))
        case OptionType.measure if not isinstance(value, str):
            raise TypeError(f"expected the name of one measure, such as 'aa', not {value!r}")
        case OptionType.measures | OptionType.columns | OptionType.files | OptionType.texts if (
            is_several(value)
        ):
            request.set_texts(option.name, list(map(to_bytes, value)))
        case OptionType.text if value == "":
            pass
        case _:
            request.set_text(option.name, to_bytes(value))


def is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def plain_request(command: str, keywords: Mapping[str, Any]) -> _core.Request:
    """None leaves an option out."""
    request = _core.Request(command)
    for keyword, value in keywords.items():
        option = option_of(command, keyword)
        if value is not None:
            set_plain(request, option, value)
    return request


def running_keywords(request: _core.Request) -> dict[str, Any]:
    return {keyword: request.get(OPTIONS["read"][keyword].name) for keyword in RUNNING}


def only_running(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {keyword: value for keyword, value in keywords.items() if keyword in RUNNING}
