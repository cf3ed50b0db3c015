"""How a probe is told its job, and how it reports."""

from __future__ import annotations

import json
import os
import traceback
from contextlib import contextmanager
from typing import Iterator, NamedTuple

PREFIX = "@envtool "


class Job(NamedTuple):
    probe: str
    device: str
    card: int


class CheckFailed(Exception):
    """`cause` is an id of the catalogue, where the probe knows it."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


class Events:
    def __init__(self) -> None:
        # Native libraries print to standard output too. From here on, theirs goes to standard error.
        self._channel = os.dup(1)
        os.dup2(2, 1)

    def send(self, event: str, **fields: object) -> None:
        os.write(self._channel, f"\n{PREFIX}{json.dumps(dict(fields, event=event))}\n".encode())

    def facts(self, **facts: str) -> None:
        self.send("facts", facts=facts)

    def plan(self, *names: str) -> None:
        """Name the checks in advance, so that one that is never reached cannot go unnoticed."""
        self.send("plan", names=names)

    @contextmanager
    def check(self, name: str, *, needed_by_the_rest: bool = False) -> Iterator[list[str]]:
        """Report before the work starts, so that a hang or a crash has a name. The block may add details."""
        self.send("start", name=name)
        details: list[str] = []
        try:
            yield details
        except Exception as error:
            if isinstance(error, CheckFailed):
                message, cause = str(error), error.cause
            else:
                traceback.print_exc()
                message, cause = f"{type(error).__name__}: {str(error).strip()}".splitlines()[0], ""
            self.send("result", name=name, status="fail", detail=message, cause=cause)
            # After an error in its queue, a device gives wrong results that would only hide the cause.
            if needed_by_the_rest or not isinstance(error, CheckFailed):
                raise CheckFailed(message) from None
        else:
            self.send("result", name=name, status="pass", detail=", ".join(details))
