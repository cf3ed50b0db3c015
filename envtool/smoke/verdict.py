"""Turns what a probe reported and printed into checks and findings."""

from __future__ import annotations

import signal
from collections.abc import Collection
from dataclasses import replace

from envtool.catalog.tables import Catalog
from envtool.diagnose.logs import diagnose_lines
from envtool.findings import Finding
from envtool.smoke.probe import ProbeRun
from envtool.smoke.report import Check

_FALLBACK = "op-cpu-fallback"
_EVIDENCE_LINES = 12


def judge(
    suite: str, run: ProbeRun, expected_fallbacks: Collection[str], catalog: Catalog
) -> tuple[list[Check], list[Finding]]:
    results = {event["name"]: event for event in run.of_kind("result")}
    planned = [name for event in run.of_kind("plan") for name in event["names"]]
    if unfinished := _unfinished(run, results.keys()):
        name, detail, cause = unfinished
        results[name] = {"status": "fail", "detail": detail, "cause": cause}
    logged = diagnose_lines(run.output, catalog)
    # torch_npu returns an npu tensor even after falling back. Its warning is the only sign.
    fallbacks = [
        finding if finding.message.split()[0] in expected_fallbacks else replace(finding, severity="error")
        for finding in logged
        if finding.cause == _FALLBACK
    ]
    checks = [
        Check(f"{suite}/{name}", results[name]["status"], results[name]["detail"])
        if name in results
        else Check(f"{suite}/{name}", "skipped", "not reached")
        for name in dict.fromkeys((*planned, *results))
    ]
    if unexpected := [finding.message for finding in fallbacks if finding.severity == "error"]:
        checks.append(Check(f"{suite}/fallback", "fail", " ".join(unexpected)))
    failures = {name: result for name, result in results.items() if result["status"] == "fail"}
    if not failures:
        return checks, fallbacks
    findings = [*(finding for finding in logged if finding.cause != _FALLBACK), *fallbacks]
    tail = list(run.output)[-_EVIDENCE_LINES:]
    for name, failure in failures.items():
        message = f"{suite}/{name}: {failure['detail']}"
        if failure["cause"]:
            findings.append(catalog.finding(failure["cause"], message, evidence=tail if unfinished else ()))
        elif not any(finding.severity == "error" for finding in findings):
            findings.append(catalog.finding("smoke-failed", message, evidence=tail))
    return checks, findings


def _unfinished(run: ProbeRun, finished: Collection[str]) -> tuple[str, str, str] | None:
    """The stage that a hang or a crash cut short, what happened, and its cause if that is known."""
    started = [event["name"] for event in run.of_kind("start")]
    stage = "start" if not started else started[-1] if started[-1] not in finished else "exit"
    if run.status is None:
        return stage, "did not end before the deadline", "smoke-timeout"
    gave_up = run.status == 1 and stage == "exit" and any(event["status"] == "fail" for event in run.of_kind("result"))
    if gave_up or (run.status == 0 and run.of_kind("end")):
        return None
    number = -run.status if run.status < 0 else run.status - 128  # an engine reports a signal as 128 and its number
    ending = f"signal {signal.Signals(number).name}" if 0 < number < 32 else f"exit status {run.status}"
    return stage, f"the process ended with {ending}", ""
