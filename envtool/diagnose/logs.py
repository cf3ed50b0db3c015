"""Finds the catalogue's signatures in a log."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from envtool.catalog.patterns import anchor_of
from envtool.catalog.rows import Cause
from envtool.catalog.tables import Catalog
from envtool.diagnose.codes import CODE_ANCHORS, ErrorCode, explain_codes
from envtool.diagnose.search import searcher
from envtool.findings import Finding, Severity, ranked
from envtool.text import decode, redact, without_colour

_NEAR = 20_000
"""How far around a hint its context may be, in bytes."""
_LINE = 2000
_EVIDENCE_WIDTH = 300
_EVIDENCE_LINES = 3
_FLOOD = 2000
"""An anchor that is met this often leaves the automaton, whose every hit costs a turn of a Python loop."""
_MOST_SUBJECTS = 200
_MOST_SHAPES = 50_000
_UNWRAPPED = 1 << 18
"""Wrapped lines come from text that was pasted, so only this much of a log's end is also read with its lines joined."""
_PREFIXES = (
    rb"\[rank\d+\]:",
    rb"\(\w[\w =]*pid=\d+\)",  # vLLM's workers
    rb"(?:ERROR|WARNING) [\d-]+ [\d:]+ \[\S+\]",
    rb"#\d+ [\d.]+",  # BuildKit
    rb"\[?[\d-]{10}[T ][\d:.,]+Z?\]?",
)
_PREFIX = re.compile(rb"(?m)^(?:(?:%s) ?)+" % b"|".join(_PREFIXES))
_UNNAMED = {"operator": "An operator", "library": "THE_LIBRARY", "symbol": "a symbol version"}


@dataclass(frozen=True)
class Diagnosis:
    findings: tuple[Finding, ...]
    codes: tuple[ErrorCode, ...]


@dataclass(frozen=True)
class _Signature:
    cause: Cause
    pattern: re.Pattern[str]
    is_hint: bool


@dataclass
class _Sighting:
    """All that was seen of one cause, however many ranks reported it."""

    only_hints: bool = True
    subjects: dict[str, list[str]] = field(default_factory=dict)
    evidence: dict[_Signature, str] = field(default_factory=dict)


class Scanner:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._by_anchor: dict[bytes, list[_Signature]] = {anchor: [] for anchor in CODE_ANCHORS}
        for cause in catalog.causes.values():
            for text in (*cause.signatures, *cause.hints):
                signature = _Signature(cause, re.compile(text), text in cause.hints)
                self._by_anchor.setdefault(anchor_of(text).encode(), []).append(signature)
        self._sightings: dict[str, _Sighting] = {}
        self._codes: dict[str, ErrorCode] = {}
        self._hits: Counter[bytes] = Counter()
        self._flooding: dict[bytes, list[_Signature]] = {}
        self._shapes: set[int] = set()
        self._prepare()

    def read(self, blocks: Iterable[bytes]) -> None:
        """Read one log, in blocks that end with a line."""
        last: deque[bytes] = deque(maxlen=2)
        for block in filter(None, blocks):
            self._scan(block)
            last.append(block[-_UNWRAPPED:])
        lines = _PREFIX.sub(b"", b"".join(last)[-_UNWRAPPED:]).split(b"\n")
        windows = [lines[index : index + 4] for index in range(len(lines))]
        known = set(self._sightings)
        self._scan(b"\n".join(b"".join(window) for window in windows), skip=known)
        self._scan(b"\n".join(b" ".join(line.strip() for line in window) for window in windows), skip=known)

    def diagnosis(self) -> Diagnosis:
        order = list(self._catalog.causes)
        seen = sorted(self._sightings.items(), key=lambda pair: (pair[1].only_hints, order.index(pair[0])))
        findings = [
            finding for cause, sighting in seen for finding in self._findings(self._catalog.causes[cause], sighting)
        ]
        return Diagnosis(ranked(findings), tuple(self._codes.values()))

    def _prepare(self) -> None:
        self._anchors = list(self._by_anchor)
        self._search = searcher(self._anchors)

    def _scan(self, block: bytes, skip: Collection[str] = ()) -> None:
        anchors = self._anchors
        for index, start, _ in self._search(block):
            if (anchor := anchors[index]) in self._by_anchor:
                self._look(block, start, anchor, self._by_anchor[anchor], skip)
                self._hits[anchor] += 1
                if self._hits[anchor] > _FLOOD:
                    self._flooding[anchor] = self._by_anchor.pop(anchor)
        if len(self._by_anchor) < len(anchors):
            self._prepare()
        self._scan_flood(block, skip)

    def _scan_flood(self, block: bytes, skip: Collection[str]) -> None:
        """A flood must not hide a rare message with its anchor. Of lines that differ only in digits, read one."""
        seen = {signature for sighting in self._sightings.values() for signature in sighting.evidence}
        waiting = {anchor: unseen for anchor, each in self._flooding.items() if (unseen := list(set(each) - seen))}
        if not any(anchor in block for anchor in waiting):
            return
        shapes = block.translate(None, b"0123456789").split(b"\n")
        if not (new := {shape for shape in set(shapes) if hash(shape) not in self._shapes}):
            return
        self._shapes = {*(self._shapes if len(self._shapes) < _MOST_SHAPES else ()), *map(hash, new)}
        offset = 0
        for shape, line in zip(shapes, block.split(b"\n")):
            if shape in new:
                new.remove(shape)
                for anchor, signatures in waiting.items():
                    if anchor in line:
                        self._look(block, offset + line.index(anchor), anchor, signatures, skip)
            offset += len(line) + 1

    def _look(self, block: bytes, at: int, anchor: bytes, signatures: list[_Signature], skip: Collection[str]) -> None:
        first = block.rfind(b"\n", max(0, at - _LINE), at) + 1 or max(0, at - _LINE)
        line = decode(b"  " + block[first : at + _LINE].partition(b"\n")[0]).strip()  # the blanks rule out UTF-16
        for signature in signatures:
            if signature.cause.id not in skip:
                self._try(signature, line, block[max(0, at - _NEAR) : at + _NEAR])
        if anchor in CODE_ANCHORS:
            self._codes.update((code.code, code) for code in explain_codes(line, self._catalog))

    def _try(self, signature: _Signature, line: str, surroundings: bytes) -> None:
        cause = signature.cause
        if not (match := signature.pattern.search(line)):
            return
        if signature.is_hint and cause.context and not re.search(cause.context.encode(), surroundings):
            return
        sighting = self._sightings.setdefault(cause.id, _Sighting())
        sighting.only_hints &= signature.is_hint
        start = max(0, min(match.start() - 40, match.end() - _EVIDENCE_WIDTH))
        sighting.evidence.setdefault(signature, redact(line[start : start + _EVIDENCE_WIDTH + 100]))
        for kind, name in match.groupdict().items():
            if name and name not in (names := sighting.subjects.setdefault(kind, [])) and len(names) < _MOST_SUBJECTS:
                names.append(name)

    def _findings(self, cause: Cause, sighting: _Sighting) -> Iterator[Finding]:
        """One, unless the summary is about a single operator and there are several."""
        summary, fix = self._catalog.wording(cause.id)
        severity: Severity = "warning" if cause.severity == "warning" else "error"
        subjects = sighting.subjects
        details = [
            f"{kind.capitalize()}: {', '.join(names[:3])}."
            for kind, names in subjects.items()
            if f"{{{kind}}}" not in summary
        ]
        evidence = list(dict.fromkeys(sighting.evidence.values()))[:_EVIDENCE_LINES]
        values = {**_UNNAMED, **{kind: names[0] for kind, names in subjects.items()}}
        for operator in subjects.get("operator", [""]) if "{operator}" in summary else [""]:
            values["operator"] = operator or values["operator"]
            shown = tuple(line for line in evidence if operator in line)
            yield Finding(
                cause.id, severity, " ".join([_filled(summary, values), *details]), _filled(fix, values), shown
            )


def _filled(text: str, values: dict[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), text)


def diagnose_lines(lines: Iterable[str], catalog: Catalog) -> list[Finding]:
    """For the output of a program that envtool ran."""
    if not (text := without_colour("\n".join(lines))):
        return []
    scanner = Scanner(catalog)
    scanner.read([text.encode("utf-8", "replace")])
    return list(scanner.diagnosis().findings)
