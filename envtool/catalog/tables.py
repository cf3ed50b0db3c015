"""Reads the catalogue: the user's rows first, then the shipped ones, each table when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import MISSING, Field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from envtool.catalog import rows
from envtool.catalog.versions import huawei_version
from envtool.documents import Node, Problems, read_yaml
from envtool.findings import Finding, Severity
from envtool.text import unknown

_SHIPPED = Path(__file__).parent / "data"
Row = TypeVar("Row")
Dated = TypeVar("Dated", rows.CannNeeds, rows.Layout)


class Catalog:
    def __init__(self, user_folders: Sequence[Path] = ()) -> None:
        self._folders = (*user_folders, _SHIPPED)

    @cached_property
    def causes(self) -> dict[str, rows.Cause]:
        causes: dict[str, rows.Cause] = {}
        for cause in self._table("causes", rows.Cause):
            causes.setdefault(cause.id, cause)
        return causes

    @cached_property
    def chips(self) -> tuple[rows.Chip, ...]:
        return self._table("chips", rows.Chip)

    @cached_property
    def systems(self) -> tuple[rows.System, ...]:
        return self._table("systems", rows.System)

    @cached_property
    def files(self) -> tuple[rows.VendorFile, ...]:
        return self._table("files", rows.VendorFile)

    @cached_property
    def vendor_wheels(self) -> tuple[rows.VendorWheel, ...]:
        return self._table("vendor-wheels", rows.VendorWheel)

    @cached_property
    def layouts(self) -> tuple[rows.Layout, ...]:
        return self._table("layouts", rows.Layout)

    @cached_property
    def cann_needs(self) -> tuple[rows.CannNeeds, ...]:
        return self._table("cann-needs", rows.CannNeeds)

    @cached_property
    def cuda_libraries(self) -> tuple[rows.CudaLibraries, ...]:
        return self._table("cuda-libraries", rows.CudaLibraries)

    @cached_property
    def torch(self) -> tuple[rows.TorchRelease, ...]:
        return self._table("torch", rows.TorchRelease)

    def finding(
        self, cause: str, message: str, severity: Severity = "error", fix: str = "", evidence: Iterable[str] = ()
    ) -> Finding:
        """A finding with the cause's usual fix, unless a more exact one is given."""
        usual_fix = self.causes[cause].fix
        return Finding(cause, severity, message, fix or usual_fix, tuple(evidence))

    def chip_family(self, text: str) -> rows.Chip:
        """The family that a recipe or `--chip` names. Here `910B` is the family 910b, as in Huawei's file names."""
        name = _bare_chip_name(text)
        return next((chip for chip in self.chips if chip.name == name), None) or self.chip_model(text)

    def chip_model(self, text: str) -> rows.Chip:
        """The family of a chip as npu-smi names it. Here a bare `910B` is of the first generation."""
        name = _bare_chip_name(text)
        for chip in self.chips:
            if re.fullmatch(chip.models, name):
                return chip
        raise ValueError(unknown("chip", text, {chip.name for chip in self.chips}))

    def system(self, text: str) -> rows.System:
        name = re.sub(r"[\s:_-]", "", text.lower())
        for system in self.systems:
            if name in (system.name, system.suite, system.family + system.suite):
                return system
        raise ValueError(unknown("os", text, {system.name for system in self.systems}))

    def needs_of_cann(self, version: str) -> rows.CannNeeds:
        return _in_force(self.cann_needs, version)

    def layout(self, component: str, version: str) -> rows.Layout:
        return _in_force([row for row in self.layouts if row.component == component], version)

    def torch_release(self, version: str) -> rows.TorchRelease | None:
        minor = version.split(".")[:2]
        return next((row for row in self.torch if row.version.split(".")[:2] == minor), None)

    def cxx11_abi(self, torch: str, machine: str) -> str:
        """The C++ ABI of torch's official wheels, which NNAL and MindIE must share."""
        row = self.torch_release(torch)
        return "1" if row is None else row.abi_aarch64 if machine == "aarch64" else row.abi_x86_64

    def _table(self, name: str, row_type: type[Row]) -> tuple[Row, ...]:
        paths = (folder / f"{name}.yaml" for folder in self._folders)
        return tuple(row for path in paths if path.is_file() for row in _read_rows(path, row_type))


def _bare_chip_name(text: str) -> str:
    return re.sub(r"^(ascend|atlas)[\s_-]*", "", text.strip().lower())


def _in_force(candidates: Sequence[Dated], version: str) -> Dated:
    begun = [row for row in candidates if huawei_version(row.since) <= huawei_version(version).release]
    return max(begun or candidates[:1], key=lambda row: huawei_version(row.since))


def _read_rows(path: Path, row_type: type[Any]) -> list[Any]:
    columns = {column.name: column for column in fields(row_type)}
    required = {name for name, c in columns.items() if c.default is MISSING and c.default_factory is MISSING}
    problems = Problems(path)
    root = read_yaml(path)
    found = []
    with problems.at(root.line):
        for node in root.items():
            cells = problems.fields(node, columns)
            if missing := required - cells.keys():
                problems.add(node.line, "", f"the row lacks {', '.join(sorted(missing))}")
            found.append({name: _cell(cell, columns[name], problems) for name, cell in cells.items()})
    problems.raise_any()
    return [row_type(**values) for values in found]


def _cell(node: Node, column: Field[Any], problems: Problems) -> object:
    def checked(text: str) -> str:
        if check := column.metadata.get("check"):
            check(text)
        return text

    with problems.at(node.line, column.name):
        if str(column.type).startswith("Mapping"):
            return {key: value.text() for key, value in node.mapping().items()}
        if str(column.type).startswith("tuple"):
            return tuple(checked(item.text()) for item in node.items())
        return node.flag() if column.type == "bool" else checked(node.text())
    return None
