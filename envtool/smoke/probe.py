"""Runs one probe in a target, under a deadline, and gathers what it reports."""

from __future__ import annotations

import io
import json
import signal
import zipfile
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import IO, Any

from envtool.errors import DeadlineError
from envtool.process import Child
from envtool.progress import listener
from envtool.smoke.probes.events import PREFIX
from envtool.smoke.targets import Placement, Target

_GRACE = 5
_KEPT_LINES = 20_000
# The probes arrive on standard input, which needs no mount and so also works with SELinux or a remote engine.
_BOOTSTRAP = """\
import io, os, sys, tempfile, zipfile
os.chdir(tempfile.mkdtemp(dir="."))
zipfile.ZipFile(io.BytesIO(sys.stdin.buffer.read())).extractall("envtool_probes")
sys.path[:1] = [os.getcwd(), *filter(None, sys.path[:1])]
from envtool_probes.main import main
main(sys.argv[1])
"""


@dataclass
class ProbeRun:
    events: list[dict[str, Any]] = field(default_factory=list)
    output: deque[str] = field(default_factory=lambda: deque(maxlen=_KEPT_LINES))
    status: int | None = None
    """None when the deadline ended it."""

    def of_kind(self, kind: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event["event"] == kind]

    def facts(self) -> dict[str, str]:
        return {name: value for event in self.of_kind("facts") for name, value in event["facts"].items()}


def run_probe(target: Target, probe: str, placement: Placement, timeout: float, log: Path) -> ProbeRun:
    run = ProbeRun()
    with target.launch(["-u", "-c", _BOOTSTRAP], placement) as launch, log.open("a", encoding="utf-8") as file:
        job = json.dumps({"probe": probe, "device": placement.kind, "card": launch.index})
        with Child([*launch.command, job], cwd=launch.cwd, stdin=_probes()) as child:
            try:
                _gather(child, timeout, run, file)
                run.status = child.status
            except DeadlineError:
                # An interrupt can release the error that a hanging driver call holds back.
                child.signal(signal.SIGINT)
                with suppress(DeadlineError):
                    _gather(child, _GRACE, run, file, results=False)
    return run


def _gather(child: Child, timeout: float, run: ProbeRun, log: IO[str], *, results: bool = True) -> None:
    for stream, line in child.lines(timeout):
        log.write(line and line + "\n")
        if stream == "stdout" and line.startswith(PREFIX):
            event = json.loads(line.removeprefix(PREFIX))
            if results:
                run.events.append(event)
            if event["event"] == "start":
                listener().activity(event["name"])
        elif line:
            run.output.append(line)


@cache
def _probes() -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in (Path(__file__).parent / "probes").glob("*.py"):
            archive.writestr(path.name, path.read_bytes())
    return content.getvalue()
