"""What is installed, read from files: importing a framework may be the very thing that crashes."""

from __future__ import annotations

import _thread
import os
import platform
import re
import sys
from pathlib import Path

from .events import Events, Job


def run(job: Job, events: Events) -> None:
    packages: dict[str, str] = {}
    for folder in map(Path, sys.path):
        for info in folder.glob("*-*.*-info"):
            name, version = info.stem.split("-")[:2]
            packages.setdefault(re.sub(r"[_.]+", "-", name.lower()), version)
    if os.environ.get("MIES_INSTALL_PATH") or os.environ.get("MINDIE_LLM_HOME_PATH"):  # its installer is no wheel
        packages.setdefault("mindie", "")
    events.send("inventory", packages=packages, torch_cuda=_torch_cuda(), threads=_can_start_a_thread())
    events.facts(python=platform.python_version())


def _torch_cuda() -> bool:
    for path in (Path(folder, "torch/version.py") for folder in sys.path):
        if path.is_file():
            return bool(re.search(r"(?m)^cuda\b.*= *['\"]", path.read_text("utf-8")))
    return False


def _can_start_a_thread() -> bool:
    done = _thread.allocate_lock()
    done.acquire()
    try:
        _thread.start_new_thread(done.release, ())
    except RuntimeError:
        return False
    return done.acquire(timeout=10)
