"""A build context: the Dockerfile and every file that it reads."""

from __future__ import annotations

import hashlib
import importlib.metadata
import os
import shutil
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from envtool.build import layers, wheel_layers
from envtool.build.bytecode import write_bytecode
from envtool.build.environment import constraints_of
from envtool.build.inputs import SCRIPTS
from envtool.build.installers import installer_name, runnable, unzipped
from envtool.build.manifest import KEY_LABEL
from envtool.build.render import Mounts, dockerfile, image_environment, render
from envtool.engine.base import Engine
from envtool.errors import EnvtoolError, InputError
from envtool.files import fingerprint, link_or_copy, remove, time_for
from envtool.lock.fetch import selected
from envtool.lock.model import LAYERS, Entry, Lock
from envtool.recipe.model import Recipe
from envtool.store.cache import Cache
from envtool.store.debs import write_uncompressed
from envtool.store.mirrors import snapshot_url
from envtool.store.uv import uv_program
from envtool.workspace import Workspace

_LAYER_FORMAT = 2
"""Raise it when the same packages would give another tar, so that cached ones are not used."""
_COMPILER = "scripts/compile_bytecode.py"
_MARKER = ".envtool-context"


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    recipe: Recipe
    lock: Lock
    entries: list[Entry]
    layers_in: Cache | None = None
    """Where the unpacked layers are kept, if not in the workspace's cache."""
    host_python: Mapping[Entry, Path] = field(default_factory=dict)
    """The packages of a Python that compiles the bytecode beforehand."""
    engine: Engine | None = None
    """The engine that it is made for. With none it suits them all. The image's content and key are the same."""

    @classmethod
    def of(cls, workspace: Workspace, recipe: Recipe, lock: Lock) -> Context:
        return cls(workspace, recipe, lock, selected(workspace, recipe, lock))

    @property
    def key(self) -> str:
        """Only an image with the same key is up to date. Every file that is not a text follows from the entries."""
        return fingerprint(self._texts, self._tools, str(self.lock.platform))

    def unpacked(self) -> set[Entry]:
        """The files whose content is in the cache already in the form that a build takes."""
        has = self._cache.has_derived
        tars = [layer for layer in LAYERS["wheel"] if has(*self._tar("wheel", layer)) and not self.engine_unpacks]
        return {e for e in self.entries if (e.kind == "wheel" and e.layer in tars) or has(*self._derived_from(e))}

    @cached_property
    def engine_unpacks(self) -> bool:
        """Whether the wheels go to the engine as they are."""
        is_native = self.engine and self.engine.platform is self.lock.platform and not self.engine.builder
        return bool(self._mounts and is_native and wheel_layers.uv_runs_in(self.lock.target))

    def write(
        self, folder: Path, files: Mapping[Entry, Path], log: Path, place: Callable[[Path, Path], object] = link_or_copy
    ) -> None:
        """Given only the .deb files, it writes enough for the stage `os`."""
        for name, text in {**self._texts, **self._engines_texts()}.items():
            _write_text(folder / name, text)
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
            for name in ("Dockerfile", "base.tar", "debs", "wheels", "bytecode", "installers", "scripts", "envtool"):
                remove(folder / name)
                if (draft / name).exists():
                    (draft / name).rename(folder / name)
        finally:
            remove(draft)

    @cached_property
    def _tools(self) -> list[object]:
        return [_LAYER_FORMAT, importlib.metadata.version("uv"), wheel_layers.UNPACKER.read_text("utf-8")]

    @cached_property
    def _mounts(self) -> Mounts | None:
        if not (self.engine and self.engine.bind_mount) or self.recipe.base:  # which may lack tar
            return None
        return Mounts(self.engine.bind_mount, {layer: self._tar("wheel", layer)[0] for layer in self._wheel_layers})

    @property
    def _wheel_layers(self) -> tuple[str, ...]:
        return LAYERS["wheel"][: None if self.recipe.pip else -1]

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
        scripts = ["scripts/install-os.sh", "scripts/install-debs.sh", "scripts/keep-changes.sh", _COMPILER]
        if recipe.device == "npu":
            scripts += [
                "scripts/install-cann.sh",
                "scripts/tidy-cann.sh",
                "envtool/check_cann.py",
                "envtool/entrypoint.sh",
            ]
        return {**texts, **{name: (SCRIPTS / Path(name).name).read_text("utf-8") for name in scripts}}

    def _engines_texts(self) -> dict[str, str]:
        if not self.engine:
            return {}
        # Podman's `--label` would also mark the earlier stages, and the digest would then depend on its cache.
        lock_digest = hashlib.sha256(self._texts["envtool/lock.json"].encode()).hexdigest()
        labels = f"LABEL {KEY_LABEL}={self.key} envtool.lock=sha256:{lock_digest}\n"
        steps = dockerfile(self.recipe, self.lock.platform, self.workspace.catalog, self.lock, self._mounts)
        texts = {"Dockerfile": steps + labels}
        for layer in self._wheel_layers if self._mounts else ():
            script = wheel_layers.from_wheels([e.file_name for e in self._of("wheel", layer)], self.lock.target)
            texts[f"wheels/{layer}/unpack.sh"] = script if self.engine_unpacks else wheel_layers.FROM_TAR
            texts[f"unpacker/{wheel_layers.UNPACKER.name}"] = wheel_layers.UNPACKER.read_text("utf-8")
        return texts

    def _binaries(self, files: Mapping[Entry, Path], log: Path) -> dict[str, Path]:
        def uncompressed(entry: Entry) -> Path:
            return self._cache.derived(*self._derived_from(entry), partial(write_uncompressed, files[entry]))

        entries = [entry for entry in files if entry.kind == "deb"]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            debs = dict(zip(entries, pool.map(uncompressed, entries)))
        found = {f"debs/{entry.layer}/{entry.name}.deb": path for entry, path in debs.items()}
        if essential := [path for entry, path in debs.items() if entry.layer == "essential"]:
            found["base.tar"] = self._cache.derived(
                *self._tar("deb", "essential"), partial(layers.write_base, essential)
            )
        if any(entry.kind == "wheel" for entry in files):
            for layer in self._wheel_layers:
                wheels = {entry: files[entry] for entry in self._of("wheel", layer)}
                found.update(self._packed(layer, wheels) if self.engine_unpacks else self._unpacked(layer, wheels, log))
        for entry in (entry for entry in files if entry.kind == "installer"):
            found[f"installers/{entry.name}/{installer_name(entry)}"] = runnable(entry, files[entry], self._cache)
        return found

    def _packed(self, layer: str, wheels: Mapping[Entry, Path]) -> dict[str, Path]:
        uv = self._cache.derived(fingerprint(self._tools, uv_program()), "uv", partial(shutil.copy, uv_program()))
        found = {"unpacker/uv": uv, f"bytecode/{layer}.tar": self._no_bytecode()}
        for entry, path in wheels.items():  # a derived file shows whether it has changed since it was hashed
            link = self._cache.derived(*self._derived_from(entry), partial(link_or_copy, path))
            found[f"wheels/{layer}/{entry.file_name}"] = link
        return found

    def _unpacked(self, layer: str, wheels: Mapping[Entry, Path], log: Path) -> dict[str, Path]:
        write = partial(wheel_layers.write_tar, wheels.values(), self.lock.target, log=log)
        tar = self._cache.derived(*self._tar("wheel", layer), write)
        name = f"wheels/{layer}/unpacked.tar" if self._mounts else f"wheels/{layer}.tar"
        return {name: tar, f"bytecode/{layer}.tar": self._bytecode(tar, log)}

    def _bytecode(self, wheels: Path, log: Path) -> Path:
        if self.host_python:
            key = fingerprint(wheels.parent.name, self._texts[_COMPILER], [e.sha256 for e in self.host_python])
            write = partial(write_bytecode, wheels, self.host_python, self.lock.target.python, log=log)
            with suppress(EnvtoolError):  # as on a kernel that is too old for it; the image's own Python then does it
                return self._cache.derived(key, "bytecode.tar", write)
        return self._no_bytecode()

    def _no_bytecode(self) -> Path:
        return self._cache.derived(
            fingerprint("empty"), "bytecode.tar", lambda tar: layers.write_tree(tar.with_name("none"), tar, "changes")
        )

    @property
    def _cache(self) -> Cache:
        return self.layers_in or self.workspace.cache

    def _of(self, kind: str, layer: str) -> list[Entry]:
        return [entry for entry in self.entries if (entry.kind, entry.layer) == (kind, layer)]

    def _tar(self, kind: str, layer: str) -> tuple[str, str]:
        """Its key and name in the cache."""
        digests = [entry.sha256 for entry in self._of(kind, layer)]
        return fingerprint(layer, self._tools, str(self.lock.target), digests), f"{layer}.tar"

    def _derived_from(self, entry: Entry) -> tuple[str, str]:
        if entry.kind == "deb":
            return fingerprint("deb", _LAYER_FORMAT, entry.sha256), f"{entry.name}.deb"
        return unzipped(entry) if entry.kind == "installer" else (fingerprint("wheel", entry.sha256), entry.file_name)


def _write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o644)
    os.utime(path, ns=(time_for(text), time_for(text)))


def require_exportable(folder: Path) -> None:
    if folder.exists() and not (folder / _MARKER).exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds files that envtool did not write", "Name a new or empty folder.")
