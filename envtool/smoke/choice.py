"""Finds the target that the user means."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from envtool.build.history import History, PastBuild
from envtool.build.image import default_tag
from envtool.build.prefix_folder import Prefix
from envtool.engine.find import find_image
from envtool.errors import InputError, NoEngineError, StepError
from envtool.host.ascend import AscendHost
from envtool.host.pythons import users_python
from envtool.progress import listener
from envtool.recipe.model import Recipe
from envtool.smoke.inventory import Inventory, take_inventory
from envtool.smoke.targets import ImageTarget, PrefixTarget, PythonTarget, Target
from envtool.workspace import Workspace


def python_target(executable: str | Path) -> Target:
    """The Python of one of our prefixes stands for the prefix, with its variables."""
    if not (found := shutil.which(executable)):
        raise InputError(f"there is no Python at {executable}")
    path = Path(os.path.abspath(found))
    prefix = Prefix(path.parent.parent)
    return PrefixTarget(prefix, marker.manifest) if (marker := prefix.marker()) else PythonTarget(path)


def prefix_target(path: Path) -> Target:
    prefix = Prefix(Path(os.path.abspath(path)))
    if not (marker := prefix.marker()):
        raise InputError(f"{path} is not a finished prefix of envtool", "For another environment, use --python.")
    return PrefixTarget(prefix, marker.manifest)


def image_target(workspace: Workspace, name: str, engine: str = "") -> Target:
    if not (found := find_image(name, engine or workspace.settings.engine)):
        raise InputError(f"there is no local image {name}", "Build, load or pull it first.")
    return ImageTarget(found[0], name, found[1], AscendHost(workspace.settings.driver_root))


def recipe_target(workspace: Workspace, recipe: Recipe) -> Target:
    """The recipe's last build, else an image with its default tag, such as one that was loaded from a file."""
    builds = [build for build in History(workspace.settings.data_dir).builds() if build.recipe == recipe.name]
    builds += [PastBuild(recipe.name, recipe.device, default_tag(recipe, platform)) for platform in recipe.platforms]
    if not (target := _first_that_exists(workspace, builds)):
        raise InputError(f"{recipe.name} has not been built here", f"Run `envtool build {recipe.name}` first.")
    return target


def default_target(workspace: Workspace, device: str, log: Path) -> tuple[Target, Inventory | None]:
    """The user's Python if it has a framework for the device, else what was last built for it."""
    own = python_target(python) if (python := users_python()) else None
    try:
        inventory = take_inventory(own, log) if own else None
    except StepError:  # such as a system's Python 3.6
        own = inventory = None
    if own and inventory and inventory.suites_for(device):
        listener().note(f"Testing {own}, which has a framework for {device}.")
        return own, inventory
    builds = History(workspace.settings.data_dir).builds()
    candidates = [build for build in builds if build.device == device] + (builds if device == "cpu" else [])
    if built := _first_that_exists(workspace, candidates):
        listener().note(f"Testing {built}, the last one built for {device}: your Python has no framework for it.")
        return built, None
    if not own:
        raise InputError("there is no Python 3.7 or later here, and nothing was built", "Run `envtool build` first.")
    listener().note(f"Testing {own}: nothing was built here for {device}.")
    return own, inventory


def _first_that_exists(workspace: Workspace, builds: Iterable[PastBuild]) -> Target | None:
    for build in builds:
        if workspace.settings.engine and build.engine not in ("", workspace.settings.engine):
            continue
        try:
            target = (
                prefix_target(Path(build.prefix))
                if build.prefix
                else image_target(workspace, build.image, build.engine)
            )
        except (InputError, NoEngineError):
            continue
        if target.manifest and target.manifest.recipe == build.recipe:
            return target
    return None
