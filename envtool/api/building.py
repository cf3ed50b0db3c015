"""Render and build."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path

from envtool.api.checking import require_compatible
from envtool.api.locking import complete_lock, fetch_all, lock_for_building
from envtool.api.recipes import RecipeLike, opened, platform_for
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
from envtool.lock.fetch import require_licence, selected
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
    settings: Settings | None = None,
) -> BuiltImage | BuiltPrefix:
    """Build an image, or with `prefix` a virtual environment. `cann` names a CANN for the prefix to reuse."""
    workspace, recipe = opened(recipe, chip, settings)
    if prefix is None and (python or cann):
        raise InputError("--python and --cann belong with --prefix")
    if prefix is not None and tag:
        raise InputError("--tag names an image, and --prefix builds none")
    try:
        with workspace.cache.in_use():
            if prefix is None:
                return _image(workspace, recipe, platform, tag, no_cache)
            return _prefix(
                workspace, recipe, platform, _absolute(prefix), python, _absolute(cann) if cann else None, no_cache
            )
    except StepError as error:
        error.findings = ranked([*diagnose_lines(error.output.splitlines(), workspace.catalog), *error.findings])
        raise


def _image(
    workspace: Workspace, recipe: Recipe, wanted: Platform | str | None, tag: str | None, no_cache: bool
) -> BuiltImage:
    require_compatible(workspace, recipe, platform_for(recipe, wanted))  # bad input comes before a missing engine
    if tag:
        require_valid_tag(tag)
    engine = find_engine(workspace.settings.engine)
    platform = platform_for(recipe, wanted, engine.platform)
    workspace = Workspace(replace(workspace.settings, engine=engine.name))  # a base is looked up in this engine
    lock = lock_for_building(workspace, recipe, platform)
    built = build_image(workspace, recipe, lock, engine, tag or default_tag(recipe, platform), no_cache=no_cache)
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
    python: str | None,
    cann: Path | None,
    no_cache: bool,
) -> BuiltPrefix:
    platform = platform_for(recipe, wanted or Platform.host())
    if platform is not Platform.host():
        raise InputError(f"a prefix runs on this machine, which is {Platform.host()}, not {platform}")
    lock = lock_for_building(workspace, recipe, platform)
    built = build_prefix(workspace, recipe, lock, Prefix(path), python=python, existing_cann=cann, no_cache=no_cache)
    complete_lock(workspace, recipe, lock)
    History(workspace.settings.data_dir).remember(PastBuild(recipe.name, recipe.device, prefix=str(path)))
    return built


def _absolute(path: Path | str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))
