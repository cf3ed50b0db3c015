"""apt and gpgv for resolving: the machine's own, or those of our base, run in place without root or an engine."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from envtool import shipped
from envtool.lock.fetch import fetch
from envtool.lock.model import read_lock
from envtool.platforms import Platform
from envtool.store.debs import loader_in, unpack
from envtool.workspace import Workspace


@dataclass(frozen=True)
class AptTools:
    root: Path
    apt_get: tuple[str, ...]
    gpgv: tuple[str, ...]

    def keyring(self, family: str) -> Path:
        return self.root / f"usr/share/keyrings/{family}-archive-keyring.gpg"


def machine_tools() -> AptTools | None:
    apt_get, gpgv = shutil.which("apt-get"), shutil.which("gpgv")
    # On some RPM systems apt-get is another program.
    if apt_get and gpgv and os.path.exists("/usr/share/dpkg/cputable"):
        return AptTools(Path("/"), (apt_get,), (gpgv,))
    return None


@contextmanager
def base_tools(workspace: Workspace) -> Iterator[AptTools]:
    """The base's own loader and C library run them, so the machine's may be of any age."""
    lock = read_lock(shipped.RECIPES / f"cpu-ort.{Platform.host().arch}.lock")
    debs = fetch(workspace, lock, [entry for entry in lock.entries if entry.layer == "essential"])
    with workspace.cache.scratch() as root:
        unpack(debs.values(), root)
        loader = loader_in(root)
        yield AptTools(root, (*loader, str(root / "usr/bin/apt-get")), (*loader, str(root / "usr/bin/gpgv")))
