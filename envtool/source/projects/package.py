"""Any other Python package, through pip."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from envtool.findings import Finding
from envtool.source.projects.base import Plan, Project, Step
from envtool.source.toolchain import Toolchain

_PIP = ("python", "-m", "pip", "wheel", "--verbose", "--no-deps", "--no-index", "--no-build-isolation")


class Package(Project):
    def plan(self, toolchain: Toolchain, jobs: int, tree: Path | None) -> Plan:
        return Plan(
            Step((*_PIP, "--no-cache-dir", "--wheel-dir=dist", *self.build.flags, ".")),
            variables={"MAX_JOBS": str(jobs), "CMAKE_BUILD_PARALLEL_LEVEL": str(jobs), **self.build.defines},
            expects=(f"version={self.version}",),
        )

    def check_tree(self, tree: Path) -> Iterator[Finding]:
        if not (tree / "setup.py").exists():
            yield from self.lacking(tree, "pyproject.toml")
