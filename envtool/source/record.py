"""What a finished source build leaves: its files, and beside them a record of how they were made."""

from __future__ import annotations

import json
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from envtool.errors import InputError
from envtool.files import read_versioned, remove, sha256_of, write_atomically
from envtool.findings import Finding

FORMAT = 1
NAME = "envtool-record.json"


@dataclass(frozen=True)
class Compiled:
    name: str
    folder: Path
    record: Mapping[str, Any]
    up_to_date: bool = False
    findings: tuple[Finding, ...] = ()

    @property
    def files(self) -> list[Path]:
        return [self.folder / name for name in self.record["files"]]

    @property
    def wheel(self) -> Path | None:
        return next((path for path in self.files if path.suffix == ".whl"), None)

    def as_json(self) -> dict[str, Any]:
        paths = {"files": list(map(str, self.files)), "record": str(self.folder / NAME)}
        return {"name": self.name, "up_to_date": self.up_to_date, "seconds": self.record["seconds"], **paths}

    def export(self, target: Path) -> None:
        """Copy it for the user. Only an earlier export is replaced."""
        require_exportable(target)
        for name in read_versioned(target / NAME, "record", FORMAT)["files"] if (target / NAME).exists() else ():
            if ".." not in Path(name).parts and not Path(name).is_absolute():
                (target / name).unlink(missing_ok=True)
        shutil.copytree(self.folder, target, symlinks=True, dirs_exist_ok=True)


def require_exportable(folder: Path) -> None:
    if folder.exists() and not (folder / NAME).exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds files that envtool did not write", "Name a new or empty folder.")


def load(name: str, folder: Path, key: str) -> Compiled | None:
    """None unless it was made from the same inputs, and is still whole."""
    if not (folder / NAME).exists():
        return None
    record = read_versioned(folder / NAME, "record", FORMAT)
    files = record.get("files", {})
    is_whole = all((folder / file).is_file() and sha256_of(folder / file) == digest for file, digest in files.items())
    return Compiled(name, folder, record, up_to_date=True) if record.get("key") == key and files and is_whole else None


def save(name: str, draft: Path, folder: Path, record: Mapping[str, Any]) -> Compiled:
    files = {str(path.relative_to(draft)): sha256_of(path) for path in sorted(draft.rglob("*")) if path.is_file()}
    content = {"format": FORMAT, **record, "files": files}
    write_atomically(draft / NAME, json.dumps(content, indent=2) + "\n")
    remove(folder)
    draft.rename(folder)
    return Compiled(name, folder, content)
