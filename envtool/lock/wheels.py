"""Python packages: uv resolves them for the target, and tells where they are."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from envtool import process
from envtool.errors import DownloadError, ResolveError
from envtool.lock import vendor
from envtool.lock.model import LAYERS, Entry
from envtool.lock.request import ONNXRUNTIME_PACKAGES, python_requirements, stack_specifiers
from envtool.lock.target import WheelTarget
from envtool.recipe.model import Recipe
from envtool.store.download import Download, Downloader
from envtool.store.index import PackageIndex, parse_toml
from envtool.store.uv import online_variables, uv_command
from envtool.workspace import Workspace

_TIMEOUT = 1800


@dataclass(frozen=True)
class _Offer:
    url: str
    sha256: str | None
    size: int | None


@dataclass(frozen=True)
class _Package:
    version: str
    wheels: Mapping[str, _Offer]


def resolve_wheels(
    workspace: Workspace, recipe: Recipe, target: WheelTarget, *, prefer: Mapping[str, str], hold: Mapping[str, str]
) -> list[Entry]:
    """Versions in `prefer` stay where they can; those in `hold` must."""
    requirements = python_requirements(recipe, workspace.catalog)
    from_vendor = {entry.name: entry for entry in vendor.wheels(recipe, target, workspace.catalog)}
    requirements["stack"] += _pins({name: entry.version for name, entry in from_vendor.items()})
    with workspace.cache.scratch() as folder:
        uv = Resolver(workspace, target, workspace.network.index, folder)
        for entry in from_vendor.values():
            vendor.write_metadata_wheel(entry, uv.links, workspace.catalog)
        wanted = [text for layer in LAYERS["wheel"] for text in requirements[layer]]
        packages = uv.compile(wanted, constraints=[*_pins(hold), *recipe.constraints], prefer=prefer)
        solution = _pins({name: package.version for name, package in packages.items()})
        layers = dict.fromkeys(packages, "pip")
        for layer in ("stack", "base"):
            layers.update(dict.fromkeys(uv.compile(requirements[layer], constraints=solution), layer))
    _refuse_rivals(recipe, layers)
    entries = [
        replace(from_vendor[name], layer=layers[name])
        if name in from_vendor
        else _entry(workspace, name, package, layers[name], target)
        for name, package in packages.items()
    ]
    return sorted(entries, key=lambda entry: (LAYERS["wheel"].index(entry.layer), entry.name))


def locate_wheels(workspace: Workspace, entries: Sequence[Entry], target: WheelTarget) -> dict[Entry, str]:
    """The address of each wheel on the user's index. One that the index lacks is left out."""
    found: dict[Entry, str] = {}
    index = workspace.network.index
    # uv looks at the first index that has a version, which may hold other files of it than the one we locked.
    for attempt in dict.fromkeys((index, index.without_extras())):
        if not (missing := [entry for entry in entries if entry not in found]):
            break
        with workspace.cache.scratch() as folder:
            pins = _pins({entry.name: entry.version for entry in missing})
            try:
                packages = Resolver(workspace, target, attempt, folder).compile(pins, "--no-deps")
            except ResolveError as error:
                if found:
                    break
                raise DownloadError(
                    f"the package index does not give the locked wheels:\n{error.message}",
                    "Check `envtool config`, or add the files with `envtool cache add`.",
                ) from None
        for entry in missing:
            offer = packages[entry.name].wheels.get(entry.file)
            if offer and offer.sha256 in (None, entry.sha256):
                found[entry] = workspace.settings.rewritten(offer.url)
    return found


class Resolver:
    def __init__(self, workspace: Workspace, target: WheelTarget, index: PackageIndex, folder: Path) -> None:
        workspace.network.require("looking up Python packages")
        self.links = folder / "links"
        self.links.mkdir()
        self._folder = folder
        self._options = [*target.uv_options, f"--cache-dir={workspace.cache.root / 'uv'}"]
        self._options += ["--no-index"] if index.no_index else []
        index = replace(index, find_links=(self.links.as_uri(), *index.find_links))
        self._variables = online_variables(workspace.network, index)

    def compile(
        self,
        requirements: Sequence[str],
        *options: str,
        constraints: Iterable[str] = (),
        prefer: Mapping[str, str] | None = None,
    ) -> dict[str, _Package]:
        if not requirements:
            return {}
        (self._folder / "recipe.in").write_text("\n".join(requirements), encoding="utf-8")
        (self._folder / "constraints.txt").write_text("\n".join(constraints), encoding="utf-8")
        # uv keeps the versions that it finds in its output file.
        output = self._folder / "pylock.toml"
        kept = ", ".join(f'{{name = "{name}", version = "{version}"}}' for name, version in (prefer or {}).items())
        output.write_text(f'lock-version = "1.0"\ncreated-by = "envtool"\npackages = [{kept}]\n', encoding="utf-8")
        command = uv_command(
            *("pip", "compile", "recipe.in", "--constraints=constraints.txt", f"--output-file={output.name}"),
            *("--quiet", "--only-binary=:all:", f"--python={sys.executable}", *self._options, *options),
        )
        result = process.run(command, timeout=_TIMEOUT, env=self._variables, cwd=self._folder)
        if not result.ok:
            raise ResolveError(result.complaint)
        return {
            package["name"]: _Package(package["version"], dict(map(self._offer, package.get("wheels", ()))))
            for package in parse_toml(output.read_text(encoding="utf-8")).get("packages", ())
        }

    def _offer(self, wheel: Mapping[str, object]) -> tuple[str, _Offer]:
        url = str(wheel["url"]) if "url" in wheel else (self._folder / str(wheel["path"])).resolve().as_uri()
        name = str(wheel.get("name") or unquote(urlsplit(url).path.rpartition("/")[2]))
        hashes, size = wheel.get("hashes"), wheel.get("size")
        digest = hashes.get("sha256") if isinstance(hashes, dict) else None
        return name, _Offer(url, digest, size if isinstance(size, int) else None)


def _pins(versions: Mapping[str, str]) -> list[str]:
    return [f"{name}=={version}" for name, version in versions.items()]


def _entry(workspace: Workspace, name: str, package: _Package, layer: str, target: WheelTarget) -> Entry:
    if not (file := target.best(package.wheels)):
        raise ResolveError(f"{name} {package.version} has no wheel for {target}")
    offer = package.wheels[file]
    if not offer.sha256:  # a plain folder or web page lists no digests
        download = Download(file, (workspace.settings.rewritten(offer.url),))
        (path,) = Downloader(workspace.cache, workspace.network).fetch([download])
        offer = _Offer(offer.url, path.parent.name, path.stat().st_size)
    return Entry("wheel", layer, name, package.version, file, offer.sha256, offer.size)


def _refuse_rivals(recipe: Recipe, layers: Mapping[str, str]) -> None:
    """Two mistakes that no package declares as a conflict."""
    runtimes = [name for name in ONNXRUNTIME_PACKAGES if name in layers]
    if len(runtimes) > 1:
        intruders = [name for name in runtimes if name not in stack_specifiers(recipe)]
        raise ResolveError(
            f"{' and '.join(runtimes)} write the same files, so one would hide the other",
            f"Remove from `pip:` what brings in {intruders[0]}.",
        )
    if recipe.device == "npu" and any(name.startswith("nvidia-") and layers[name] != "pip" for name in layers):
        raise ResolveError(
            f"the index's torch {recipe.stack.get('torch')} is a CUDA build, which an Ascend recipe must not hold",
            "Add the address of the +cpu wheel to files.yaml in a folder of your `catalog_path`.",
        )
