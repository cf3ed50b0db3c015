"""Tar files that are the same wherever and whenever they are made: the base system, and the unpacked wheels."""

from __future__ import annotations

import io
import os
import re
import sys
import tarfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

from envtool import process
from envtool.files import BUILD_DATE, CHUNK
from envtool.lock.target import WheelTarget
from envtool.store.debs import root_members
from envtool.store.uv import offline_variables, uv_command

UV_TIMEOUT = 3600

_DOCUMENTATION = re.compile(r"usr/share/(doc|info|locale|man)/")
_OWN_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def write_base(debs: Collection[Path], output: Path) -> None:
    """Just enough of a system for its own dpkg to start and install everything properly."""
    written = set()
    with _new_tar(output) as tar:
        for member, content in root_members(debs):
            if member.name not in written and not _DOCUMENTATION.match(member.name):
                written.add(member.name)
                _add(tar, member, content)


def write_wheels(wheels: Collection[Path], target: WheelTarget, venv: Path, output: Path, log: Path) -> None:
    """uv unpacks them here, for any platform and without emulation, into what will be `venv` in the image."""
    staging, uv_cache = output.parent / "venv", f"--cache-dir={output.parent / 'uv'}"
    # The scripts of a relocatable environment find their Python beside them, so they name no path of ours.
    create = uv_command("venv", "--relocatable", f"--python={sys.executable}", uv_cache, staging)
    process.run_logged("uv venv", create, log=log, timeout=UV_TIMEOUT, env=offline_variables())
    scaffolding = {path for path in _tree(staging) if path.is_symlink() or path.is_file()} | {staging / ".lock"}
    if wheels:
        install_wheels(wheels, staging, log, uv_cache, *target.uv_options)
    with _new_tar(output) as tar:
        _add_installed(tar, staging, str(venv).lstrip("/"), target.python)  # or it would get the time of the build
        for path in _tree(staging):
            if path not in scaffolding:
                name = _for_python(target.python, str(path.relative_to(staging)))
                _add_installed(tar, path, str(venv / name).lstrip("/"), target.python)


def write_tree(folder: Path, output: Path) -> None:
    """The folder under its own name. One that is not there counts as empty."""
    folder.mkdir(exist_ok=True)
    with _new_tar(output) as tar:
        for path in (folder, *_tree(folder)):
            _add_installed(tar, path, str(path.relative_to(folder.parent)), "")


def install_wheels(wheels: Collection[Path], venv: Path, log: Path, *options: str) -> None:
    options = ("--no-deps", "--no-index", "--link-mode=hardlink", f"--python={venv}", *options)
    command = uv_command("pip", "install", *options, *wheels)
    process.run_logged("uv pip install", command, log=log, timeout=UV_TIMEOUT, env=offline_variables())


def _tree(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        yield path
        if path.is_dir() and not path.is_symlink():
            yield from _tree(path)


def _for_python(version: str, text: str) -> str:
    """uv names a few paths after the Python that runs envtool, which need not be the image's."""
    pattern = rf"(?m)^((?:\.\./)*(?:lib/python|include/site/python|bin/pip)){re.escape(_OWN_VERSION)}\b"
    return re.sub(pattern, rf"\g<1>{version}", text)


def _add_installed(tar: tarfile.TarFile, path: Path, name: str, python: str) -> None:
    member, status = tarfile.TarInfo(name), path.stat()
    member.mode = 0o755 if status.st_mode & 0o100 else 0o644
    if path.is_dir():
        member.type = tarfile.DIRTYPE
        _add(tar, member, None)
    elif name.endswith(".dist-info/RECORD"):
        record = "".join(sorted(_for_python(python, path.read_text("utf-8")).splitlines(keepends=True))).encode()
        member.size = len(record)
        _add(tar, member, io.BytesIO(record))
    else:
        member.size = status.st_size
        with path.open("rb") as content:
            _add(tar, member, content)


def _new_tar(path: os.PathLike[str]) -> tarfile.TarFile:
    return tarfile.TarFile(path, "w", format=tarfile.GNU_FORMAT, encoding="utf-8", copybufsize=CHUNK)


def _add(tar: tarfile.TarFile, member: tarfile.TarInfo, content: IO[bytes] | None) -> None:
    member.mtime, member.uname, member.gname = BUILD_DATE, "", ""
    tar.addfile(member, content)
