"""The outcome of a smoke run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from envtool.findings import Finding

FORMAT = 1
Status = Literal["pass", "fail", "skipped"]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str = ""


@dataclass(frozen=True)
class SmokeReport:
    target: str
    device: str
    checks: tuple[Check, ...]
    findings: tuple[Finding, ...]
    facts: Mapping[str, str]
    """Versions, the chip, the driver and the image's digest."""
    log: Path

    @property
    def passed(self) -> bool:
        """A pass is proof: something ran, and nothing failed."""
        statuses = {check.status for check in self.checks}
        return "pass" in statuses and "fail" not in statuses and all(f.severity != "error" for f in self.findings)

    def as_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "status": "pass" if self.passed else "fail",
            "target": self.target,
            "device": self.device,
            "checks": [asdict(check) for check in self.checks],
            "findings": [finding.as_json() for finding in self.findings],
            "facts": dict(self.facts),
            "log": str(self.log),
        }
