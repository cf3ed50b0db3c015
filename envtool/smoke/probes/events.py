"""How a probe is told its job, and how it reports."""

from __future__ import annotations

import base64
import json
import os
import traceback
from contextlib import contextmanager
from typing import Any, Callable, Iterator, NamedTuple

PREFIX = "@envtool "
GRACE = 5
"""The seconds between the interrupt at the deadline and the end."""
_PIECE = 48_000


class Job(NamedTuple):
    probe: str
    device: str
    cards: list[int]
    timeout: float
    options: dict[str, Any]

    @property
    def card(self) -> int:
        return self.cards[0]


class CheckFailed(Exception):
    """`cause` is an id of the catalogue, where the probe knows it."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


class CheckSkipped(Exception):
    """The check does not apply here."""


class Events:
    def __init__(self, deliver: Callable[[dict[str, Any]], None], prefix: str = "") -> None:
        self.deliver = deliver
        self._prefix = prefix

    @classmethod
    def on_standard_output(cls) -> Events:
        # Native libraries print there too. From here on, theirs goes to standard error.
        channel = open(os.dup(1), "wb")  # noqa: SIM115 - it lasts as long as the process
        os.dup2(2, 1)

        def deliver(event: dict[str, Any]) -> None:
            channel.write(f"\n{PREFIX}{json.dumps(event)}\n".encode())
            channel.flush()

        return cls(deliver)

    def send(self, event: str, **fields: object) -> None:
        self.deliver(dict(fields, event=event))

    def facts(self, **facts: str) -> None:
        self.send("facts", facts=facts)

    def measure(self, **values: object) -> None:
        self.send("measurements", values=values)

    def advise(self, cause: str, message: str, severity: str = "info") -> None:
        self.send("finding", cause=cause, message=message, severity=severity)

    def file(self, name: str, content: bytes) -> None:
        """Hand a file back. That takes no mount, and so no care for who owns it."""
        for start in range(0, len(content), _PIECE):
            self.send("file", name=name, piece=base64.b64encode(content[start : start + _PIECE]).decode())

    def plan(self, *names: str) -> None:
        """Name the checks in advance, so that one that is never reached cannot go unnoticed."""
        self.send("plan", names=[self._prefix + name for name in names])

    @contextmanager
    def check(self, name: str, *, needed_by_the_rest: bool = False) -> Iterator[list[str]]:
        """Report before the work starts, so that a hang or a crash has a name. The block may add details."""
        name = self._prefix + name
        self.send("start", name=name)
        details: list[str] = []
        try:
            yield details
        except CheckSkipped as reason:
            self.send("result", name=name, status="skipped", detail=str(reason))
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


def ending(status: int) -> str:
    """How a process ended. A shell or an engine reports a signal as 128 and its number."""
    import signal

    number = -status if status < 0 else status - 128
    return f"signal {signal.Signals(number).name}" if 0 < number < 32 else f"exit status {status}"
