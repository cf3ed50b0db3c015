"""Unpacks .deb files into a root file system, without dpkg and without root."""

from __future__ import annotations

import os
import posixpath
import shutil
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, Any

from debian.arfile import ArError, ArFile

from envtool.errors import EnvtoolError

Member = tuple[tarfile.TarInfo, "IO[bytes] | None"]
_MERGED_INTO_USR = ("bin", "sbin", "lib", "lib64")


def root_members(debs: Iterable[Path]) -> Iterator[Member]:
    """The files of all the packages, with /bin and /lib merged into /usr. Read each one before asking for the next."""
    for name in _MERGED_INTO_USR:
        link = tarfile.TarInfo(name)
        link.type, link.linkname, link.mode = tarfile.SYMTYPE, f"usr/{name}", 0o777
        folder = tarfile.TarInfo(f"usr/{name}")
        folder.type, folder.mode = tarfile.DIRTYPE, 0o755
        yield from ((folder, None), (link, None))
    for deb in debs:
        for member, content in _data_members(deb):
            if posixpath.normpath(member.name) not in (".", *_MERGED_INTO_USR):
                member.name = _merged(member.name, deb)
                if member.islnk():
                    member.linkname = _merged(member.linkname, deb)
                yield member, content


def unpack(debs: Iterable[Path], root: Path) -> None:
    """Write folders, files and the links that stay inside `root`."""
    root = root.resolve()
    for member, content in root_members(debs):
        path = root / member.name
        if not path.resolve().is_relative_to(root):
            continue
        (path if member.isdir() else path.parent).mkdir(parents=True, exist_ok=True)
        if content:
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
            path.chmod(member.mode & 0o755)
        elif member.issym() and not os.path.lexists(path):
            target = posixpath.normpath(posixpath.join("/", posixpath.dirname(member.name), member.linkname))
            path.symlink_to(os.path.relpath(root / target.lstrip("/"), path.parent))


def _merged(name: str, deb: Path) -> str:
    path = posixpath.normpath(name)
    if path.startswith("/") or path.split("/")[0] == "..":
        raise EnvtoolError(f"{deb.name} holds {name}, which lies outside the root")
    return f"usr/{path}" if path.split("/")[0] in _MERGED_INTO_USR else path


def _data_members(deb: Path) -> Iterator[Member]:
    try:
        data: Any = next(member for member in ArFile(str(deb)).getmembers() if member.name.startswith("data.tar"))
    except (ArError, OSError, StopIteration):
        raise EnvtoolError(f"{deb.name} is not a Debian package") from None
    with closing(data):
        stream = data
        if data.name.endswith(".zst"):
            import zstandard

            stream = zstandard.ZstdDecompressor().stream_reader(data)
        with tarfile.open(fileobj=stream, mode="r|*") as archive:
            for member in archive:
                yield member, archive.extractfile(member) if member.isreg() else None
