"""A prefix on disk. CANN writes its own path into its files, so a prefix is built in place and marked complete last."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from envtool.build.environment import Places
from envtool.build.manifest import Manifest
from envtool.errors import InputError
from envtool.files import locked, read_versioned, remove, write_atomically

FORMAT = 1
_OWN_FILES = "envtool"
_WORK = ".envtool-work"


@dataclass(frozen=True)
class Marker:
    key: str
    manifest: Manifest | None
    entries: tuple[str, ...]
    """The names in the folder that the build made. Any other is the user's, and is left alone."""


@dataclass(frozen=True)
class Prefix:
    path: Path

    @property
    def python(self) -> Path:
        return self.path / "bin/python"

    @property
    def activate(self) -> Path:
        return self.path / "bin/activate"

    @property
    def activated(self) -> list[str]:
        """In front of a command, it runs that command with the prefix's variables."""
        return ["bash", "-c", 'source "$0" && exec "$@"', str(self.activate)]

    @property
    def activated_python(self) -> list[str]:
        return [*self.activated, str(self.python)]

    def places(self, driver_home: Path, cann_root: Path | None) -> Places:
        return Places(self.path, self.path / _OWN_FILES, cann_root or self.path / "Ascend", driver_home)

    def marker(self) -> Marker | None:
        """None unless a build was completed here."""
        if not (path := self.path / _OWN_FILES / "prefix.json").is_file():
            return None
        content = read_versioned(path, "prefix", FORMAT)
        entries = tuple(name for name in content.get("entries", ()) if name not in ("", ".", "..") and "/" not in name)
        return Marker(content.get("key", ""), Manifest.from_labels(content.get("labels", {})), entries)

    def require_usable(self) -> None:
        is_ours = self.marker() or (self.path / _WORK).is_dir()
        if self.path.exists() and not is_ours and (not self.path.is_dir() or self._names() - {"lost+found"}):
            raise InputError(f"{self.path} holds files that envtool did not write", "Name a new or empty folder.")

    @contextmanager
    def rebuilding(self, key: str, manifest: Manifest) -> Iterator[Path]:
        """Yield a scratch folder. If the block fails, or the process is killed, the earlier build comes back."""
        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        work = self.path / _WORK
        with locked(self.path):
            if work.exists():
                self._roll_back()
            try:
                others = self._set_aside()
                yield work
                entries = sorted(self._names() - others)
                content = {"format": FORMAT, "key": key, "labels": manifest.labels(), "entries": entries}
                write_atomically(self.path / _OWN_FILES / "prefix.json", json.dumps(content, indent=2) + "\n")
                (work / "others.json").unlink()
            finally:
                self._roll_back()
                if is_new and not self._names():
                    self.path.rmdir()

    def _names(self) -> set[str]:
        return {path.name for path in self.path.iterdir()} - {_WORK}

    def _set_aside(self) -> set[str]:
        """Move the earlier build out of the way, and return the names that stay."""
        work = self.path / _WORK
        (work / "earlier").mkdir(parents=True)
        names, marker = self._names(), self.marker()
        ours = names & set(marker.entries if marker else ())
        write_atomically(work / "others.json", json.dumps(sorted(names - ours)))
        for name in sorted(ours, key=lambda name: name != _OWN_FILES):
            (self.path / name).rename(work / "earlier" / name)
        (work / "begun").touch()
        return names - ours

    def _roll_back(self) -> None:
        """Each step may be repeated. Without others.json the build was completed, and only the scratch is left."""
        work = self.path / _WORK
        if (work / "others.json").exists():
            if (work / "begun").exists():
                for name in self._names() - set(json.loads((work / "others.json").read_text())):
                    remove(self.path / name)
                (work / "begun").unlink()
            for path in sorted((work / "earlier").iterdir(), key=lambda path: path.name == _OWN_FILES):
                path.rename(self.path / path.name)
            (work / "others.json").unlink()
        remove(work)
