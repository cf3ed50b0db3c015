"""What a prefix needs of the machine, checked before anything is downloaded."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from envtool import process
from envtool.catalog.tables import Catalog
from envtool.errors import InputError
from envtool.findings import Finding
from envtool.host.ascend import read_info
from envtool.host.pythons import Interpreter
from envtool.platforms import Platform
from envtool.recipe.model import Recipe

ROOT_INSTALL_RECORD = Path("/etc/Ascend/ascend_cann_install.info")
_COMMANDS = {"g++": ("g++", "gcc-c++"), "make": ("make", "make"), "net-tools": ("ifconfig", "net-tools")}
"""Debian's name for a package, with a command that it brings and the RPM's name."""


def require_cann_path(cann_root: Path) -> None:
    if unusual := re.search(r"[^A-Za-z0-9./_-]", str(cann_root)):
        raise InputError(
            f"Huawei's installer refuses {cann_root.parent}, because of the character {unusual[0]!r}",
            "Choose a path of letters, digits and . _ - only.",
        )
    installed_in = read_info(ROOT_INSTALL_RECORD).get("install_path") if os.geteuid() == 0 else None
    if installed_in and Path(installed_in) != cann_root:
        raise InputError(
            f"{ROOT_INSTALL_RECORD} ties root's CANN to {installed_in}, and envtool leaves that file alone",
            f"Reuse that CANN with --cann {installed_in}, or build as a user who is not root.",
        )


def require_existing_cann(cann_root: Path, home: Path, version: str, platform: Platform) -> None:
    found = read_info(home / f"{platform.machine}-linux/ascend_toolkit_install.info").get("version")
    if not found or found.lower() != version.lower():
        raise InputError(
            f"--cann: {cann_root} holds {'CANN ' + found if found else 'no such CANN'}, and the recipe needs {version}",
            "Name the folder that holds ascend-toolkit, usually /usr/local/Ascend. `envtool list` has other recipes.",
        )


def path_warnings(cann_root: Path, catalog: Catalog) -> list[Finding]:
    if os.geteuid() != 0:
        return []
    parents = [(folder, folder.stat()) for folder in cann_root.parents if folder.exists()]
    return [
        catalog.finding("install-path-permissions", f"{folder} is not root's, or is closed to others.", "warning")
        for folder, status in parents
        if status.st_uid != 0 or status.st_mode & 0o755 != 0o755
    ]


def package_warnings(recipe: Recipe, python: Interpreter, catalog: Catalog) -> list[Finding]:
    needs = catalog.needs_of_cann(recipe.stack["cann"]).apt if recipe.device == "npu" else ()
    missing: dict[str, str] = {}
    unchecked = []
    for name in dict.fromkeys((*needs, *recipe.apt)):
        if name in _COMMANDS:
            command, rpm = _COMMANDS[name]
            if not shutil.which(command, path=os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"])):
                missing[name] = rpm
        elif name == "python3-dev":
            if not (python.has_headers and python.has_shared_library):
                missing[f"python{python.version}-dev"] = "python3-devel"
        elif not shutil.which("dpkg-query"):
            unchecked.append(name)
        elif "ii" not in process.run(["dpkg-query", "-W", "-f=${db:Status-Abbrev}", name], timeout=30).stdout:
            missing[name] = name
    findings = []
    if missing:
        fix = f"apt-get install {' '.join(missing)}  # or: dnf install {' '.join(missing.values())}"
        findings.append(
            catalog.finding("os-package-missing", f"This machine lacks {', '.join(missing)}.", "warning", fix)
        )
    if unchecked:
        message = f"The recipe needs what Debian calls {', '.join(unchecked)}, which cannot be looked up without dpkg."
        findings.append(catalog.finding("os-package-missing", message, "warning"))
    return findings
