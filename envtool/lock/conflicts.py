"""Whether the locked wheels satisfy each other.

`pip check` cannot be used for this: CANN's own wheels declare modules of the standard library as requirements.
"""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Mapping
from email.parser import BytesHeaderParser
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from envtool.errors import EnvtoolError
from envtool.lock.model import Entry
from envtool.lock.target import WheelTarget


def conflicts(wheels: Mapping[Entry, Path], target: WheelTarget) -> list[str]:
    versions = {entry.name: entry.version for entry in wheels}
    requirements = {entry.name: _requirements(path) for entry, path in wheels.items()}
    found = []
    pending = [(name, "") for name in versions]
    seen = set(pending)
    for name, extra in pending:
        for requirement in requirements[name]:
            if requirement.marker and not requirement.marker.evaluate({**target.markers, "extra": extra}):
                continue
            needed = canonicalize_name(requirement.name)
            claim = f"{name} {versions[name]} requires {needed}{requirement.specifier}"
            if needed not in versions:
                found.append(f"{claim}, which is not locked")
            elif not requirement.specifier.contains(versions[needed], prereleases=True):
                found.append(f"{claim}, but {versions[needed]} is locked")
            else:
                extras = {(str(needed), wanted) for wanted in requirement.extras} - seen
                seen |= extras
                pending.extend(extras)
    return sorted(set(found))


def _requirements(wheel: Path) -> list[Requirement]:
    try:
        with zipfile.ZipFile(wheel) as archive:
            name = next(n for n in archive.namelist() if n.endswith(".dist-info/METADATA") and n.count("/") == 1)
            lines = BytesHeaderParser().parsebytes(archive.read(name)).get_all("Requires-Dist", [])
    except (zipfile.BadZipFile, zlib.error, StopIteration):
        raise EnvtoolError(f"{wheel.name} is not a wheel", "`envtool fetch RECIPE` replaces a damaged copy.") from None
    parsed = []
    for line in lines:
        try:
            parsed.append(Requirement(line))
        except InvalidRequirement:  # old metadata such as `>=3.6.*`, which uv has mended and resolved
            continue
    return parsed
