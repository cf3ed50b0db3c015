"""Where locks are kept: beside the recipe, except that a shipped recipe's new locks go to the data folder."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from envtool.errors import InputError, StaleLockError
from envtool.files import write_atomically
from envtool.lock.model import Lock, read_lock
from envtool.lock.request import changed_fields, request_of
from envtool.platforms import Platform
from envtool.recipe.model import Recipe
from envtool.workspace import Workspace


def writable_path(workspace: Workspace, recipe: Recipe, platform: Platform) -> Path:
    folder = own_folder(workspace) if recipe.is_shipped else recipe.path.parent
    return folder / f"{recipe.name}.{platform.arch}.lock"


def own_folder(workspace: Workspace) -> Path:
    return workspace.settings.data_dir / "locks"


def _existing_paths(workspace: Workspace, recipe: Recipe, platform: Platform) -> list[Path]:
    writable = writable_path(workspace, recipe, platform)
    return [path for path in dict.fromkeys((writable, recipe.path.with_name(writable.name))) if path.exists()]


def exists(workspace: Workspace, recipe: Recipe, platform: Platform) -> bool:
    return bool(_existing_paths(workspace, recipe, platform))


def find(workspace: Workspace, recipe: Recipe, platform: Platform) -> tuple[Path, Lock] | None:
    """The recipe's lock, stale or not. A refreshed copy hides the shipped lock for as long as it fits the recipe."""
    found = [(path, read_lock(path)) for path in _existing_paths(workspace, recipe, platform)]
    for path, lock in found:
        if lock.platform is not platform:
            raise InputError(f"{path}: is a lock for {lock.platform}", "Remove it, and run `envtool lock` again.")
    return min(found, key=lambda pair: is_stale(pair[1], recipe), default=None)


def is_stale(lock: Lock, recipe: Recipe) -> bool:
    return bool(changed_fields(lock.request, request_of(recipe)))


def refuse_stale(path: Path, lock: Lock, recipe: Recipe) -> None:
    if changed := changed_fields(lock.request, request_of(recipe)):
        raise StaleLockError(
            f"{path} is stale: the recipe has changed in {', '.join(changed)}",
            f"Run `envtool lock {recipe.name if recipe.is_shipped else recipe.path} --platform {lock.platform}`.",
        )


def of_lineage(workspace: Workspace, recipe: Recipe | None, platform: Platform) -> Iterator[Lock]:
    """The recipe's own lock, and then those of its ancestors."""
    while recipe:
        if found := find(workspace, recipe, platform):
            yield found[1]
        recipe = recipe.parent


def save(workspace: Workspace, recipe: Recipe, lock: Lock) -> Path:
    path = writable_path(workspace, recipe, lock.platform)
    write_atomically(path, lock.dumps())
    return path
