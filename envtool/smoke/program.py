"""Judges the user's own program by what each of its processes did."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from envtool.catalog.tables import Catalog
from envtool.findings import Finding, Severity
from envtool.smoke.probe import ProbeRun
from envtool.smoke.report import Check, Outcome, Status
from envtool.smoke.request import device_of_provider
from envtool.smoke.verdict import FALLBACK, how_it_ended, operator_in, outcome_of

_LAYERS = re.compile(r"conv|linear|addmm|attention|lstm|gru|rnn|predict")
"""Operators that mean that a model ran. A plain matrix product may be no more than preparing its weights."""
_ORT_LIBRARIES = {"cuda": {"cuda", "tensorrt"}, "npu": {"cann"}, "cpu": {"cpu"}}


@dataclass(frozen=True)
class Process:
    pid: int
    command: str
    bound: list[str]
    used: list[str]
    """The devices on which it computed."""
    cpu_layers: list[str]
    fallbacks: list[str]
    providers: list[list[str]]
    """What each of its ONNX Runtime sessions really got."""
    lost_providers: list[str]
    """Those that a session asked for first, and did not get."""
    mindie_sd: bool
    is_python: bool

    def summary(self, kind: str) -> str:
        verb = "computed on" if self.is_python else "is not Python, and opened the"
        parts = [
            f"bound {', '.join(self.bound)}" if self.bound else "",
            f"{verb} {', '.join(self.used)}" if self.used else f"did no work on the {kind}",
            f"ran {', '.join(self.cpu_layers)} on the CPU" if self.cpu_layers and kind != "cpu" else "",
            f"{', '.join(self.fallbacks)} fell back to the CPU" if self.fallbacks else "",
            *(f"ONNX Runtime got {', '.join(providers)}" for providers in self.providers),
            "loaded MindIE-SD" if self.mindie_sd else "",
        ]
        return f"{self.command[:60]}: {'; '.join(filter(None, parts))}"


def judge_program(
    run: ProbeRun, kind: str, cards: Sequence[int], expected_fallbacks: Collection[str], catalog: Catalog
) -> Outcome:
    """`cards` are those that must each have been used. Without any, one of the kind is enough."""
    ending = {"status": "pass", "detail": "exit status 0"} if run.status == 0 else how_it_ended(run)
    outcome = outcome_of("program", run, {"run": ending}, expected_fallbacks, catalog)
    fell_back = {operator_in(finding) for finding in outcome.findings if finding.cause == FALLBACK}
    reports = run.of_kind("process")
    processes = [_process(report, kind, fell_back) for report in reports]
    for process, report in zip(processes, reports):
        problems = list(_problems(process, report, kind, catalog))
        is_bad = any(finding.severity == "error" for finding in problems) or set(process.fallbacks) - {
            *expected_fallbacks
        }
        status: Status = "fail" if is_bad else "pass" if process.used else "skipped"
        outcome.checks.append(Check(f"program/process-{process.pid}", status, process.summary(kind)))
        outcome.findings += problems
    used = {place for process in processes for place in process.used}
    idle = [f"{kind}:{card}" for card in cards if not {f"{kind}:{card}", kind} & used] if cards else [kind] * (not used)
    detail = f"no work on {', '.join(idle)}" if idle else f"work on {', '.join(sorted(used))}"
    outcome.checks.append(Check("program/device", "fail" if idle else "pass", detail))
    if idle and all(finding.severity != "error" for finding in outcome.findings):
        outcome.findings.append(catalog.finding("program-on-cpu", f"The program did {detail}."))
    if any(process.mindie_sd for process in processes):
        for process in (each for each in processes if each.used and not each.mindie_sd):
            message = f"Process {process.pid} used {process.used[0]} without MindIE-SD, which another process loaded."
            severity: Severity = "error" if run.status else "warning"
            outcome.findings.insert(0, catalog.finding("custom-op-not-registered", message, severity))
            outcome.findings.append(catalog.finding("worker-order", "A spawned worker inherits no import.", "info"))
    outcome.measurements["processes"] = [asdict(process) for process in processes]
    return outcome


def _process(report: Mapping[str, Any], kind: str, fell_back: Collection[str]) -> Process:
    work, sessions = report.get("work", ()), report.get("sessions", ())
    places = {place for place, operator in work if operator not in fell_back}
    for session in (each for each in sessions if each["ran"]):
        # The first provider takes every node that it can.
        places.add(
            "cpu" if (device := device_of_provider(session["got"][0])) == "cpu" else f"{device}:{session['card']}"
        )
    libraries = set(report.get("ort_libraries", ()))
    if (libraries & _ORT_LIBRARIES[kind] or not libraries) and kind in report.get("opened", ["cpu"]):
        places.update([] if report.get("hooked") else [kind])
    return Process(
        pid=report["pid"],
        command=report["command"],
        bound=report.get("bound", []),
        used=sorted(place for place in places if place.partition(":")[0] == kind),
        cpu_layers=sorted({operator for place, operator in work if place == "cpu" and _LAYERS.search(operator)}),
        fallbacks=sorted({operator for place, operator in work if place != "cpu" and operator in fell_back}),
        providers=[list(got) for got in dict.fromkeys(tuple(session["got"]) for session in sessions)],
        lost_providers=sorted({name for s in sessions for name in s["asked"][:1] if name not in s["got"]}),
        mindie_sd="mindiesd" in report.get("imported", ()),
        is_python=bool(report.get("hooked")),
    )


def _problems(process: Process, report: Mapping[str, Any], kind: str, catalog: Catalog) -> Iterator[Finding]:
    who = f"Process {process.pid}"
    for name in process.lost_providers:
        yield catalog.finding("ort-provider-not-loaded", f"{who} asked for {name}, and its session did not get it.")
    if kind == "cpu":
        return
    if (process.providers or report.get("ort_libraries")) and not process.used and not process.lost_providers:
        yield catalog.finding("ort-provider-not-appended", f"{who} used ONNX Runtime with no provider for the {kind}.")
    if process.cpu_layers:
        # With layers on the device too, those on the CPU may be a comparison, or a second model that is meant so.
        on_device = any(place != "cpu" and _LAYERS.search(operator) for place, operator in report["work"])
        message = f"{who} ran {', '.join(process.cpu_layers)} on the CPU."
        yield catalog.finding("program-on-cpu", message, "warning" if on_device or process.providers else "error")
