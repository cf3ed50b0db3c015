"""The two forms in which a layer of wheels enters a build. Both give the same files.

A tar, unpacked on the host, suits every engine and needs no emulation. The wheels themselves are half as much to hand
over and are written out once instead of four times, but need an engine that can mount them and run our uv.
"""

from __future__ import annotations

import importlib.metadata
import re
import shlex
import sys
from collections.abc import Collection
from pathlib import Path

from envtool import process
from envtool.build.environment import Places
from envtool.build.inputs import SCRIPTS
from envtool.build.layers import write_tree
from envtool.lock.target import WheelTarget
from envtool.platforms import Platform
from envtool.store.uv import UNPACK_TIMEOUT, offline_variables, uv_program

UNPACKER = SCRIPTS / "unpack_wheels.py"
FROM_TAR = "tar --extract --file=/tmp/wheels/unpacked.tar --directory=/\n"
"""This and `from_wheels` are the script that the Dockerfile finds in the mounted folder."""


def write_tar(wheels: Collection[Path], target: WheelTarget, output: Path, log: Path) -> None:
    """`output` lies in a scratch folder."""
    (venv := output.with_name("venv")).mkdir()
    unpacker = (sys.executable, "-I", UNPACKER, uv_program())
    command: process.Command = [*unpacker, venv, target.python, *target.uv_options, *wheels]
    process.run_logged("unpacking the wheels", command, log=log, timeout=UNPACK_TIMEOUT, env=offline_variables())
    write_tree(venv, output, str(Places().venv).lstrip("/"))


def from_wheels(names: Collection[str], target: WheelTarget) -> str:
    venv = Places().venv
    unpacker = (f"{venv}/bin/python", "-B", "-I", f"/tmp/unpacker/{UNPACKER.name}", "/tmp/unpacker/uv")
    wheels = (f"/tmp/wheels/{name}" for name in names)
    return shlex.join((*unpacker, str(venv), target.python, *target.uv_options, *wheels)) + "\n"


def uv_runs_in(target: WheelTarget) -> bool:
    """Only uv's published wheels promise a C library. A distribution's own build may need any."""
    tags = importlib.metadata.distribution("uv").read_text("WHEEL") or ""
    glibcs = [int(minor) for minor in re.findall(r"manylinux_2_(\d+)", tags)]
    return target.platform is Platform.host() and any(minor <= int(target.glibc[2:]) for minor in glibcs)
