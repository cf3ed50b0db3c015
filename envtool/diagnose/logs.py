"""Finds the catalogue's signatures in a program's output."""

from __future__ import annotations

import re
from collections.abc import Iterable

from envtool.catalog.tables import Catalog
from envtool.findings import Finding
from envtool.text import without_colour

_LONGEST_EVIDENCE = 400


def diagnose_lines(lines: Iterable[str], catalog: Catalog) -> list[Finding]:
    """One finding for each fault, however often it repeats, with the likeliest root cause first."""
    signatures = [(cause, re.compile(text)) for cause in catalog.causes.values() for text in cause.signatures]
    found: dict[tuple[str, str], Finding] = {}
    for line in map(without_colour, lines):
        for cause, signature in signatures:
            if match := signature.search(line):
                message, fix = (_filled(text, match) for text in (cause.summary, cause.fix))
                start = max(0, match.end() - _LONGEST_EVIDENCE)
                evidence = line[start : start + _LONGEST_EVIDENCE].strip()
                found.setdefault((cause.id, message), Finding(cause.id, "error", message, fix, (evidence,)))
    order = list(catalog.causes)
    return sorted(found.values(), key=lambda finding: order.index(finding.cause))


def _filled(text: str, match: re.Match[str]) -> str:
    for name, value in match.groupdict("").items():
        text = text.replace(f"{{{name}}}", value)
    return text
