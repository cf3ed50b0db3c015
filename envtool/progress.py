"""What the library tells about its work. It is silent until someone listens."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from envtool.findings import Finding

Advance = Callable[[int, "int | None"], None]
"""Takes the bytes that have arrived, and the size of the file where it is known."""


class Listener:
    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        yield

    @contextmanager
    def transfer(self, name: str) -> Iterator[Advance]:
        """May be called from several threads at once."""
        yield lambda done, total: None

    def activity(self, text: str) -> None:
        """The latest sign of life from the running step."""

    def advance(self, done: int, total: int) -> None:
        """How far the running step is, in any unit."""

    def note(self, text: str) -> None:
        """A choice that envtool made, which the user should know."""

    def warn(self, finding: Finding) -> None:
        """A warning that should not wait for the result, because long work follows."""

    def confirm(self, question: str) -> bool:
        return False


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)
listener = _listener.get


@contextmanager
def reporting_to(new: Listener) -> Iterator[None]:
    token = _listener.set(new)
    try:
        yield
    finally:
        _listener.reset(token)
