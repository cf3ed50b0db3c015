"""A recipe's Python packages, as entries of its lock."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from envtool.errors import ResolveError
from envtool.lock import vendor
from envtool.lock.compiled import needs_of
from envtool.lock.model import LAYERS, Entry
from envtool.lock.request import ONNXRUNTIME_PACKAGES, distribution, python_requirements, stack_specifiers
from envtool.lock.resolver import Offer, Package, Resolver, pins
from envtool.lock.target import WheelTarget
from envtool.recipe.model import Recipe
from envtool.store.download import Download, Downloader
from envtool.workspace import Workspace


def resolve_wheels(
    workspace: Workspace, recipe: Recipe, target: WheelTarget, *, prefer: Mapping[str, str], hold: Mapping[str, str]
) -> list[Entry]:
    """Versions in `prefer` stay where they can; those in `hold` must."""
    requirements = python_requirements(recipe, workspace.catalog)
    from_vendor = {entry.name: entry for entry in vendor.wheels(recipe, target, workspace.catalog)}
    compiled = {distribution(name, recipe): build for name, build in recipe.compile.items()}
    placeholders = {name: f"{recipe.version_of(build)}+source" for name, build in compiled.items()}
    requirements["stack"] += pins({**placeholders, **{name: entry.version for name, entry in from_vendor.items()}})
    with workspace.cache.scratch() as folder:
        uv = Resolver(workspace, target, workspace.network.index, folder)
        for entry in from_vendor.values():
            uv.pretend(entry.name, entry.version, vendor.requirements_of(entry, workspace.catalog))
        for name, build in compiled.items():
            uv.pretend(name, placeholders[name], needs_of(workspace, recipe, build).to_run)
        wanted = [text for layer in LAYERS["wheel"] for text in requirements[layer]]
        packages = uv.compile(wanted, constraints=[*pins(hold), *recipe.constraints], prefer=prefer)
        solution = pins({name: package.version for name, package in packages.items()})
        layers = dict.fromkeys(packages, "pip")
        for layer in ("stack", "base"):
            layers.update(dict.fromkeys(uv.compile(requirements[layer], constraints=solution), layer))
    _refuse_rivals(recipe, layers)
    entries = [
        replace(from_vendor[name], layer=layers[name])
        if name in from_vendor
        else entry_of(workspace, name, package, layers[name], target)
        for name, package in packages.items()
        if name not in compiled
    ]
    return sorted(entries, key=lambda entry: (LAYERS["wheel"].index(entry.layer), entry.name))


def entry_of(workspace: Workspace, name: str, package: Package, layer: str, target: WheelTarget) -> Entry:
    if not (file := target.best(package.wheels)):
        raise ResolveError(f"{name} {package.version} has no wheel for {target}")
    offer = package.wheels[file]
    if not offer.sha256:  # a plain folder or web page lists no digests
        download = Download(file, (workspace.settings.rewritten(offer.url),))
        (path,) = Downloader(workspace.cache, workspace.network).fetch([download])
        offer = Offer(offer.url, path.parent.name, path.stat().st_size)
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
