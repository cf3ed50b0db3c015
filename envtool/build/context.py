"""A build context: the Dockerfile and every file that it reads."""

from __future__ import annotations

import hashlib
import importlib.metadata
import os
import shutil
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from envtool.build import layers
from envtool.build.environment import Places, constraints_of
from envtool.build.inputs import SCRIPTS
from envtool.build.installers import installer_name, runnable
from envtool.build.manifest import KEY_LABEL
from envtool.build.render import dockerfile, image_environment, render
from envtool.errors import InputError
from envtool.files import fingerprint, link_or_copy, remove, time_for
from envtool.lock.fetch import selected
from envtool.lock.model import LAYERS, Entry, Lock
from envtool.recipe.model import Recipe
from envtool.store.cache import Cache
from envtool.store.debs import write_uncompressed
from envtool.store.mirrors import snapshot_url
from envtool.workspace import Workspace

_LAYER_FORMAT = 2
"""Raise it when the same packages would give another tar, so that cached ones are not used."""
_MARKER = ".envtool-context"


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    recipe: Recipe
    lock: Lock
    entries: list[Entry]
    layers_in: Cache | None = None
    """Where the unpacked layers are kept, if not in the workspace's cache."""

    @classmethod
    def of(cls, workspace: Workspace, recipe: Recipe, lock: Lock) -> Context:
        return cls(workspace, recipe, lock, selected(workspace, recipe, lock))

    @property
    def labels(self) -> tuple[str, ...]:
        """Those that the Dockerfile cannot hold, since it follows from the recipe alone."""
        lock_digest = hashlib.sha256(self._texts["envtool/lock.json"].encode()).hexdigest()
        return f"{KEY_LABEL}={self.key}", f"envtool.lock=sha256:{lock_digest}"

    @property
    def key(self) -> str:
        """Only an image with the same key is up to date. Every file that is not a text follows from the entries."""
        return fingerprint(self._texts, self._tools, str(self.lock.platform))

    def write(
        self, folder: Path, files: Mapping[Entry, Path], log: Path, place: Callable[[Path, Path], object] = link_or_copy
    ) -> None:
        """Given only the .deb files, it writes enough for the stage `os`."""
        for name, text in self._texts.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
            (folder / name).chmod(0o644)
            os.utime(folder / name, ns=(time_for(text), time_for(text)))
        (folder / "debs/apt").mkdir(parents=True, exist_ok=True)  # empty if the recipe's own needs cover `apt:`
        for name, source in self._binaries(files, log).items():
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                place(source, folder / name)
        for path in filter(Path.is_dir, folder.rglob("*")):  # the user's umask is no input
            path.chmod(0o755)

    def export(self, folder: Path, files: Mapping[Entry, Path], log: Path) -> None:
        """Write it for the user. Files are copied, since a change to a linked one would reach the cache."""
        require_exportable(folder)
        draft = folder / _MARKER / "draft"
        remove(draft)
        draft.mkdir(parents=True)
        try:
            self.write(draft, files, log, shutil.copy2)
            for name in ("Dockerfile", "base.tar", "debs", "wheels", "installers", "scripts", "envtool"):
                remove(folder / name)
                if (draft / name).exists():
                    (draft / name).rename(folder / name)
        finally:
            remove(draft)

    @cached_property
    def _tools(self) -> list[object]:
        return [_LAYER_FORMAT, importlib.metadata.version("uv")]

    @cached_property
    def _texts(self) -> dict[str, str]:
        recipe, catalog = self.recipe, self.workspace.catalog
        environment = image_environment(recipe, self.lock.platform, catalog, self.lock)
        snapshot = snapshot_url(recipe.os, self.lock.os_resolved)
        texts = {
            "Dockerfile": dockerfile(recipe, self.lock.platform, catalog, self.lock),
            "envtool/lock.json": replace(self.lock, entries=tuple(self.entries)).dumps(),
            "envtool/constraints.txt": constraints_of(recipe, self.lock, catalog),
            "envtool/environment.sh": render("environment.sh", environment=environment),
            "envtool/sources.list": render("sources.list", url=snapshot, system=recipe.os),
        }
        scripts = ["scripts/install-os.sh", "scripts/install-debs.sh", "scripts/keep-changes.sh"]
        if recipe.device == "npu":
            scripts += [
                "scripts/install-cann.sh",
                "scripts/tidy-cann.sh",
                "envtool/check_cann.py",
                "envtool/entrypoint.sh",
            ]
        return {**texts, **{name: (SCRIPTS / Path(name).name).read_text("utf-8") for name in scripts}}

    def _binaries(self, files: Mapping[Entry, Path], log: Path) -> dict[str, Path]:
        cache, target = self.layers_in or self.workspace.cache, self.lock.target

        def of(kind: str, layer: str) -> dict[Entry, Path]:
            return {entry: path for entry, path in files.items() if (entry.kind, entry.layer) == (kind, layer)}

        def tar(layer: str, inputs: dict[Entry, Path], write: Callable[[list[Path], Path], None]) -> Path:
            key = fingerprint(layer, self._tools, str(target), [entry.sha256 for entry in inputs])
            return cache.derived(key, f"{layer}.tar", lambda output: write(list(inputs.values()), output))

        def write_wheels(wheels: list[Path], output: Path) -> None:
            layers.write_wheels(wheels, target, Places().venv, output, log)

        def uncompressed(entry: Entry) -> Path:
            key = fingerprint("deb", _LAYER_FORMAT, entry.sha256)
            return cache.derived(key, f"{entry.name}.deb", partial(write_uncompressed, files[entry]))

        entries = [entry for entry in files if entry.kind == "deb"]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            debs = dict(zip(entries, pool.map(uncompressed, entries)))
        found = {f"debs/{entry.layer}/{entry.name}.deb": path for entry, path in debs.items()}
        if essential := {entry: path for entry, path in debs.items() if entry.layer == "essential"}:
            found["base.tar"] = tar("essential", essential, layers.write_base)
        if of("wheel", "base"):
            for layer in LAYERS["wheel"][: None if self.recipe.pip else -1]:
                found[f"wheels/{layer}.tar"] = tar(layer, of("wheel", layer), write_wheels)
        for entry, path in of("installer", "cann").items():
            found[f"installers/{entry.name}/{installer_name(entry)}"] = runnable(entry, path, cache)
        return found


def require_exportable(folder: Path) -> None:
    if folder.exists() and not (folder / _MARKER).exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds files that envtool did not write", "Name a new or empty folder.")
