"""Applies patches whole, or not at all."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from envtool import process
from envtool.errors import EnvtoolError


def rejection(patch: Path, tree: Path, *, dry_run: bool = False) -> list[str]:
    """Apply the patch, and return what went wrong if it does not fit."""
    if not shutil.which("patch"):
        raise EnvtoolError(f"applying {patch.name} needs the program `patch`", "Install it.")
    options = ("--strip=1", "--forward", "--batch", "--no-backup-if-mismatch", *(["--dry-run"] if dry_run else []))
    result = process.run(
        ["patch", *options, f"--input={patch}"], timeout=600, cwd=tree, env={**os.environ, "LC_ALL": "C"}
    )
    if result.ok:
        return []
    lines = f"{result.stdout}\n{result.stderr}".strip().splitlines()
    first = next(
        (n for n, line in enumerate(lines) if not re.match(r"(patching|checking) file|Hunk.*succeeded", line)), 0
    )
    return lines[max(0, first - 1) : first + 4] or ["patch failed"]
