"""Render and build."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from packaging.utils import parse_wheel_filename

from envtool.api.checking import require_compatible
from envtool.api.compiling import CompileOptions, SourceFolders, compile_all
from envtool.api.locking import complete_lock, fetch_all, lock_for_building
from envtool.api.recipes import RecipeLike, absolute, opened, platform_for
from envtool.build.context import Context, require_exportable
from envtool.build.history import History, PastBuild
from envtool.build.image import BuiltImage, build_image, default_tag, require_valid_tag
from envtool.build.inputs import require_no_conflicts
from envtool.build.prefix import BuiltPrefix, build_prefix
from envtool.build.prefix_folder import Prefix
from envtool.build.render import dockerfile
from envtool.diagnose.logs import diagnose_lines
from envtool.engine.find import find_engine
from envtool.errors import InputError, StepError
from envtool.findings import ranked
from envtool.lock import places
from envtool.lock.fetch import fetch, require_licence, selected
from envtool.lock.model import Entry
from envtool.platforms import Platform
from envtool.progress import listener
from envtool.recipe.model import Recipe
from envtool.settings import Settings
from envtool.workspace import Workspace


def render(
    recipe: RecipeLike,
    *,
    platform: Platform | str | None = None,
    chip: str | None = None,
    settings: Settings | None = None,
) -> str:
    """The Dockerfile. It takes no lock and no network."""
    workspace, recipe = opened(recipe, chip, settings)
    platform = platform_for(recipe, platform)
    # What a base image brings is known only from the lock. Without one, it is taken to bring a Python and no CANN.
    found = places.find(workspace, recipe, platform) if recipe.base else None
    return dockerfile(recipe, platform, workspace.catalog, found[1] if found else None)


def render_context(
    recipe: RecipeLike,
    folder: Path,
    *,
    platform: Platform | str | None = None,
    chip: str | None = None,
    settings: Settings | None = None,
) -> None:
    """Write a whole build context, for `docker build FOLDER`."""
    workspace, recipe = opened(recipe, chip, settings)
    platform = platform_for(recipe, platform)
    require_exportable(folder)
    with workspace.cache.in_use():
        require_licence(workspace, selected(workspace, recipe, lock_for_building(workspace, recipe, platform)))
        lock, files = fetch_all(workspace, recipe, platform)
        files.update(fetch(workspace, lock, _compiled(workspace, recipe, platform, CompileOptions())))
        require_no_conflicts(files, lock, workspace.catalog)
        with listener().step(f"Write {folder}"):
            context = Context(workspace, recipe, lock, list(files))
            context.export(folder, files, workspace.cache.new_log(f"render-{recipe.name}"))


def build(
    recipe: RecipeLike,
    *,
    platform: Platform | str | None = None,
    chip: str | None = None,
    tag: str | None = None,
    prefix: Path | str | None = None,
    python: str | None = None,
    cann: Path | str | None = None,
    no_cache: bool = False,
    sources: SourceFolders = (),
    jobs: int | None = None,
    settings: Settings | None = None,
) -> BuiltImage | BuiltPrefix:
    """Build an image, or with `prefix` a virtual environment. `cann` names a CANN for the prefix to reuse."""
    workspace, recipe = opened(recipe, chip, settings)
    if prefix is None and (python or cann):
        raise InputError("--python and --cann belong with --prefix")
    if prefix is not None and tag:
        raise InputError("--tag names an image, and --prefix builds none")
    options = CompileOptions(sources, jobs, on_host=prefix is not None, python=python)
    try:
        with workspace.cache.in_use():
            if prefix is None:
                return _image(workspace, recipe, platform, tag, no_cache, options)
            existing_cann = absolute(cann) if cann else None
            return _prefix(workspace, recipe, platform, absolute(prefix), existing_cann, no_cache, options)
    except StepError as error:
        error.findings = ranked([*diagnose_lines(error.output.splitlines(), workspace.catalog), *error.findings])
        raise


def _image(
    workspace: Workspace,
    recipe: Recipe,
    wanted: Platform | str | None,
    tag: str | None,
    no_cache: bool,
    options: CompileOptions,
) -> BuiltImage:
    require_compatible(workspace, recipe, platform_for(recipe, wanted))  # bad input comes before a missing engine
    if tag:
        require_valid_tag(tag)
    engine = find_engine(workspace.settings.engine)
    platform = platform_for(recipe, wanted, engine.platform)
    workspace = Workspace(replace(workspace.settings, engine=engine.name))  # a base is looked up in this engine
    lock = lock_for_building(workspace, recipe, platform)
    whole = replace(lock, entries=(*lock.entries, *_compiled(workspace, recipe, platform, options)))
    built = build_image(workspace, recipe, whole, engine, tag or default_tag(recipe, platform), no_cache=no_cache)
    complete_lock(workspace, recipe, lock)
    History(workspace.settings.data_dir).remember(PastBuild(recipe.name, recipe.device, built.image, built.engine))
    if not (lock.os_security or recipe.base) and not built.up_to_date:
        listener().note("Its OS packages lack later security updates; `envtool lock RECIPE --refresh-os` adds them.")
    return built


def _prefix(
    workspace: Workspace,
    recipe: Recipe,
    wanted: Platform | str | None,
    path: Path,
    cann: Path | None,
    no_cache: bool,
    options: CompileOptions,
) -> BuiltPrefix:
    platform = platform_for(recipe, wanted or Platform.host())
    if platform is not Platform.host():
        raise InputError(f"a prefix runs on this machine, which is {Platform.host()}, not {platform}")
    lock = lock_for_building(workspace, recipe, platform)
    (prefix := Prefix(path)).require_usable()
    compiled = _compiled(workspace, recipe, platform, options)
    built = build_prefix(
        workspace, recipe, lock, prefix, python=options.python, existing_cann=cann, no_cache=no_cache, compiled=compiled
    )
    complete_lock(workspace, recipe, lock)
    History(workspace.settings.data_dir).remember(PastBuild(recipe.name, recipe.device, prefix=str(path)))
    return built


def _compiled(workspace: Workspace, recipe: Recipe, platform: Platform, options: CompileOptions) -> list[Entry]:
    """The wheels of the recipe's source builds, in the cache and hashed like every other input."""
    if not (recipe.compile or options.sources):
        return []
    if lacking := [name for name, build in recipe.compile.items() if "wheel" not in build.outputs]:
        raise InputError(f"{recipe.name} makes no wheel of {lacking[0]} to install", "Add `wheel` to its `outputs:`.")
    entries = []
    for result in compile_all(workspace, recipe, platform, options):
        for wheel in filter(None, [result.wheel]):
            digest, (name, version, _, _) = result.record["files"][wheel.name], parse_wheel_filename(wheel.name)
            if not workspace.cache.has(digest):
                workspace.cache.add(wheel, lambda _: None)
            entries.append(Entry("wheel", "stack", name, str(version), wheel.name, digest, wheel.stat().st_size))
    return entries
