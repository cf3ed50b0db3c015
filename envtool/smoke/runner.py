"""A smoke run: choose the card and the suites, run each suite in a process of its own, and report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from envtool.diagnose.logs import diagnose_lines
from envtool.findings import Finding, ranked
from envtool.host import devices
from envtool.host.ascend import AscendHost
from envtool.host.cards import DeviceRequest, Survey, first_free
from envtool.progress import listener
from envtool.smoke.inventory import Inventory
from envtool.smoke.probe import run_probe
from envtool.smoke.report import Check, SmokeReport
from envtool.smoke.targets import ImageTarget, Placement, Target
from envtool.smoke.verdict import judge
from envtool.workspace import Workspace

DEFAULT_TIMEOUT = 900
"""For each suite. An operator's first run can compile for minutes."""


def run_smoke(
    workspace: Workspace,
    target: Target,
    inventory: Inventory,
    device: DeviceRequest,
    log: Path,
    *,
    suites: Sequence[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> SmokeReport:
    """`suites` are all required. Without them, the target's recipe or its packages decide."""
    catalog, manifest = workspace.catalog, target.manifest
    survey = devices.survey(device.kind, workspace.settings.driver_root)
    facts = {**inventory.facts, **({"driver": survey.driver} if survey.driver else {})}
    if isinstance(target, ImageTarget):
        facts["image"] = target.image.id
        if not inventory.can_start_threads:
            listener().note("This engine's seccomp profile stops threads, so the container gets one that does not.")
            target = replace(target, allow_threads=True)
    index = first_free(survey.cards) if device.index is None else device.index
    placement = Placement(device.kind, index, survey.cards[index] if index < len(survey.cards) else None)
    required = list(suites or (manifest.suites if manifest else ()) or _chosen_suites(inventory, device))
    checks: list[Check] = []
    findings: list[Finding] = []
    if survey.cards and not placement.card:
        checks, findings = (
            [Check("device", "fail", f"there is no {device}")],
            [_no_such_card(workspace, device, survey)],
        )
    elif not required:
        checks = [Check("framework", "fail", f"none for {device.kind} is installed")]
        findings = [catalog.finding("framework-missing", f"{target} has no framework for {device.kind}.")]
    else:
        for suite in required:
            with listener().step(f"Run the {suite} suite on {_describe(placement)}"):
                run = run_probe(target, f"{suite}_suite", placement, timeout, log)
            suite_checks, suite_findings = judge(suite, run, manifest.expected_fallbacks if manifest else (), catalog)
            checks += suite_checks
            findings += suite_findings
            facts.update(run.facts())
        findings = _with_host_findings(workspace, findings, checks, placement, survey, target)
    skipped = [suite for suite in inventory.installed_suites() if suite not in required and not (suites or manifest)]
    checks += [Check(suite, "skipped", f"not built for {device.kind}") for suite in skipped]
    name = device.kind if device.kind == "cpu" else f"{device.kind}:{index}"
    return SmokeReport(str(target), name, tuple(checks), ranked(findings), facts, log)


def _chosen_suites(inventory: Inventory, device: DeviceRequest) -> list[str]:
    # A CPU build asked for CUDA still runs when there is nothing better, so that it fails with its own cause.
    return inventory.suites_for(device.kind) or (inventory.installed_suites() if device.kind == "cuda" else [])


def _describe(placement: Placement) -> str:
    if placement.kind == "cpu":
        return "the CPU"
    name = f" ({placement.card.name})" if placement.card and placement.card.name else ""
    return f"{placement.kind}:{placement.index}{name}"


def _no_such_card(workspace: Workspace, device: DeviceRequest, survey: Survey) -> Finding:
    cause, label = ("npu-visible-devices", "/dev/davinci") if device.kind == "npu" else ("no-device", "GPU ")
    known = ", ".join(f"{device.kind}:{index} is {label}{card.id}" for index, card in enumerate(survey.cards))
    return workspace.catalog.finding(cause, f"There is no {device}. Here {known}.", fix="Choose one of these.")


def _with_host_findings(
    workspace: Workspace,
    findings: list[Finding],
    checks: list[Check],
    placement: Placement,
    survey: Survey,
    target: Target,
) -> list[Finding]:
    """When the device could not be opened, the host often knows better than the framework why."""
    catalog = workspace.catalog
    opening = ("import", "device", "provider", "start")
    if placement.kind == "cpu" or not any(c.status == "fail" and c.name.endswith(opening) for c in checks):
        return findings
    first = diagnose_lines(survey.complaint.splitlines(), catalog)
    host = AscendHost(workspace.settings.driver_root)
    if placement.kind == "npu" and not isinstance(target, ImageTarget) and (closed := host.closed_nodes()):
        first.append(catalog.finding("npu-permission", f"This user may not open {closed[0]}."))
    if placement.card:
        return [*first, *findings]
    reason = "no /dev/davinci* can be seen" if placement.kind == "npu" else "nvidia-smi lists none"
    absent = catalog.finding("no-device", f"This machine has no {placement.kind} device to use: {reason}.")
    # With no driver at all, CUDA says that the driver is too old.
    explained = ("no-device", "smoke-failed", "cuda-driver-too-old")
    return [*first, *(finding for finding in findings if finding.cause not in explained), absent]
