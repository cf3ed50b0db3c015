"""The vendor's files that a recipe needs, from the catalogue."""

from __future__ import annotations

import zipfile
from dataclasses import replace
from pathlib import Path

from envtool.catalog.rows import VendorFile
from envtool.catalog.tables import Catalog
from envtool.errors import InputError, ResolveError
from envtool.lock.model import Entry
from envtool.lock.target import WheelTarget
from envtool.platforms import Platform
from envtool.recipe.model import Recipe
from envtool.text import unknown

_ADD_A_ROW = "Add its address to files.yaml in a folder of your `catalog_path`."


def installers(recipe: Recipe, platform: Platform, catalog: Catalog) -> list[Entry]:
    """In installation order, with every chip's kernels and with NNAL, so that choosing them needs no new lock."""
    if not (cann := recipe.stack.get("cann")):
        return []
    entries = []
    for component, chip in [("toolkit", ""), *(("kernels", chip) for chip in recipe.chips), ("nnal", "")]:
        rows = [row for row in _files(catalog, component, cann, platform) if row.chip == chip]
        if rows:
            entries.append(_entry("installer", "cann", rows[0]))
        elif component != "nnal":
            what = f"{chip} {component}".strip()
            raise ResolveError(f"no {what} of CANN {cann} for {platform} is known", _ADD_A_ROW)
    return entries


def wheels(recipe: Recipe, target: WheelTarget, catalog: Catalog) -> list[Entry]:
    """torch_npu on x86_64 requires torch's +cpu build, which no index that we may assume serves."""
    version = recipe.stack.get("torch", "").partition("+")[0]
    if recipe.device != "npu" or not version[:1].isdigit():
        return []
    rows = {row.file_name: row for row in reversed(_files(catalog, "torch", f"{version}+cpu", target.platform))}
    if name := target.best(rows):
        return [_entry("wheel", "stack", rows[name])]
    if target.platform is Platform.AMD64:
        raise ResolveError(f"no torch {version}+cpu for {target} is known, and torch_npu requires it", _ADD_A_ROW)
    return []


def write_metadata_wheel(entry: Entry, folder: Path, catalog: Catalog) -> None:
    """Lets uv resolve against a wheel that we have not downloaded. Leaving torch out would lock a wrong torchvision."""
    rows = [row for row in catalog.vendor_wheels if (row.name, row.version) == (entry.name, entry.version)]
    if not rows:
        raise ResolveError(
            f"the requirements of {entry.name} {entry.version} are not known",
            "Add them to vendor-wheels.yaml in a folder of your `catalog_path`.",
        )
    metadata = ["Metadata-Version: 2.1", f"Name: {entry.name}", f"Version: {entry.version}"]
    metadata += [f"Requires-Dist: {requirement}" for requirement in rows[0].requires]
    info = "-".join(entry.file.split("-")[:2]) + ".dist-info"
    members = {"METADATA": metadata, "WHEEL": ["Wheel-Version: 1.0"]}
    members["RECORD"] = [f"{info}/{name},," for name in (*members, "RECORD")]
    with zipfile.ZipFile(folder / entry.file, "w") as wheel:
        for name, lines in members.items():
            wheel.writestr(f"{info}/{name}", "\n".join(lines) + "\n")


def with_digests(entries: list[Entry], recipe: Recipe, catalog: Catalog) -> list[Entry]:
    """Give each vendor file the recipe's digest for it, else the catalogue's, else the one from its first use."""
    published = {row.file_name: row.sha256 for row in reversed(catalog.files)}
    for name in recipe.digests.keys() - published.keys():
        raise InputError(f"{recipe.path}: digests: {unknown('file', name, published)}")
    return [
        replace(entry, sha256=digest, trust=None)
        if entry.url and (digest := recipe.digests.get(entry.file) or published.get(entry.file))
        else entry
        for entry in entries
    ]


def _files(catalog: Catalog, component: str, version: str, platform: Platform) -> list[VendorFile]:
    wanted = (component, version.lower())
    return [
        row
        for row in catalog.files
        if (row.component, row.version.lower()) == wanted and row.arch in (platform.machine, "any")
    ]


def _entry(kind: str, layer: str, row: VendorFile) -> Entry:
    return Entry(
        kind, layer, row.component, row.version, row.file_name, row.sha256 or None, chip=row.chip or None, url=row.url
    )
