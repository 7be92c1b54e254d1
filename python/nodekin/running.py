"""Running the engine so that Python stays responsive.

The engine works on a thread of its own, without the GIL. The calling thread only waits, so it is
free to take Ctrl-C, draw the progress bar, log the notes and run the user's callbacks.
"""

import importlib.util
import logging
import operator
import os
import sys
import threading
import time
from collections.abc import Callable, Mapping
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from nodekin import _core
from nodekin.keywords import RUNNING, plain_request
from nodekin.notes import Note, note_of

Result = TypeVar("Result")
Path = str | os.PathLike[str]

LOG = logging.getLogger("nodekin")
SECONDS_BEFORE_BAR = 1.0
SECONDS_BETWEEN_LOOKS = 0.1


def whole(name: str, value: int | None) -> int:
    """Checks a count that the engine does not see. None becomes 0."""
    if value is not None and operator.index(value) < 1:
        raise _core.UsageError(f"`{name}`: expected a whole number, 1 or more, not {value}")
    return int(value or 0)


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Run:
    """One call of the user's, which may make several of the engine."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        """`options` are the keywords that every call takes, such as `threads`."""
        for keyword in options.keys() - RUNNING:
            raise TypeError(f"unexpected keyword argument {keyword!r}")
        request = plain_request("read", options)
        self.seed: int = request.get("seed")
        self.exhaustive = request.given("exhaustive")
        self.threads: int = request.get("threads") or 0
        self.memory: int = request.get("memory") or 0
        self.quiet = request.given("quiet")
        self.call = _core.Call(self.threads, self.seed, self.memory, self.exhaustive)
        self.inputs: list[bytes] = []
        """The files of its graphs and requests, which saving its result must not replace."""
        self._notes: list[Note] = []
        self._shown = 0
        self._bar: Any = None
        # Functions for the calling thread to run, then None at the end; and what they returned.
        self._requests: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._replies: SimpleQueue[list[Any]] = SimpleQueue()

    @property
    def notes(self) -> list[Note]:
        """What the command line would have printed so far."""
        self.flush_notes()
        return self._notes

    def flush_notes(self) -> None:
        """Logs the engine's new notes. A log record's one argument is the Note itself."""
        for note in self.call.take_notes():
            LOG.info("%s", note)
            self._notes.append(note)

    def __call__(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Returns `work(*arguments, call)`."""
        results: list[Result] = []
        errors: list[BaseException] = []

        def perform() -> None:
            try:
                results.append(work(*arguments, self.call))
            except _core.Error as error:
                missing = note_of(error).code == "missing_file"
                errors.append(FileNotFoundError(note_of(error)) if missing else error)
            except BaseException as error:
                errors.append(error)
            self._requests.put(None)

        thread = threading.Thread(target=perform, name="nodekin")
        try:
            thread.start()
            self._wait()
        except BaseException:
            self.call.stop()
            self._replies.put([])
            raise
        finally:
            if thread.is_alive():
                thread.join()
            if self._bar is not None:
                self._bar.close()
                self._bar = None
        if errors:
            raise errors.pop()
        return results[0]

    def on_caller(self, work: Callable[[], Result]) -> Result:
        """For the engine's thread: has the calling thread do `work`."""
        self._requests.put(work)
        for reply in self._replies.get():
            return reply  # type: ignore[no-any-return]
        raise _core.Error("interrupted")

    def _wait(self) -> None:
        started = time.monotonic()
        while True:
            try:
                request = self._requests.get(timeout=SECONDS_BETWEEN_LOOKS)
            except Empty:
                pass
            else:
                if request is None:
                    return
                self._replies.put([request()])
            self.flush_notes()
            if time.monotonic() - started >= SECONDS_BEFORE_BAR and not self.quiet:
                self._draw()

    def _draw(self) -> None:
        if not is_watched() or not importlib.util.find_spec("tqdm"):
            return
        from tqdm import tqdm

        task, share = self.call.progress()
        notes = self.notes
        # Long work shows its notes, since one of them may say that it will take hours.
        for note in notes[self._shown :]:
            tqdm.write(_core.printable(note.in_keywords), file=sys.stderr)
        self._shown = len(notes)
        layout = "{l_bar}{bar}| {remaining} left"
        if not task or share >= 1:
            task, share, layout = "working", 0.0, "{desc}, {elapsed} so far"
        if self._bar is not None and self._bar.desc != task:
            self._bar.close()
            self._bar = None
        if self._bar is not None:
            self._bar.n = share
            self._bar.refresh()
        else:
            self._bar = tqdm(desc=task, total=1, initial=share, leave=False, bar_format=layout)
