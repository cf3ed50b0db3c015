"""Makes a lock, resolving only the parts that no earlier lock already answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from envtool.errors import ResolveError
from envtool.lock import vendor
from envtool.lock.debs import now, resolve_debs
from envtool.lock.model import BaseImage, Entry, Lock
from envtool.lock.request import (
    EXTRA_FIELDS,
    OS_FIELDS,
    STACK_FIELDS,
    changed_fields,
    os_packages,
    request_of,
    stack_specifiers,
)
from envtool.lock.target import WheelTarget
from envtool.lock.wheels import resolve_wheels
from envtool.progress import listener
from envtool.recipe.model import Recipe
from envtool.workspace import Workspace


def resolve(
    workspace: Workspace,
    recipe: Recipe,
    target: WheelTarget,
    earlier: Sequence[Lock],
    *,
    refresh_os: bool = False,
    base: BaseImage | None = None,
) -> Lock:
    """`earlier` holds the locks to start from, the nearest first."""
    installers = vendor.installers(recipe, target.platform, workspace.catalog, base.kept if base else ())
    first_used = {entry.url: entry for lock in reversed(earlier) for entry in lock.entries if entry.trust}
    from_vendors = [*_wheels(workspace, recipe, target, earlier), *(first_used.get(e.url, e) for e in installers)]
    lock = _with_debs(workspace, recipe, Lock(target, request_of(recipe), (), base=base), earlier, refresh_os)
    return replace(lock, entries=(*lock.entries, *vendor.with_digests(from_vendors, recipe, workspace.catalog)))


def derive(workspace: Workspace, recipe: Recipe, lock: Lock, target: WheelTarget) -> Lock:
    """The same recipe for another Python or glibc, with as many of the same versions as have wheels there."""
    entries = [*_wheels(workspace, recipe, target, [lock]), *lock.of_kind("installer")]
    return Lock(target, lock.request, tuple(vendor.with_digests(entries, recipe, workspace.catalog)))


def _answers(lock: Lock, recipe: Recipe, fields: Sequence[str]) -> bool:
    return not set(changed_fields(lock.request, request_of(recipe))) & set(fields)


def _wheels(workspace: Workspace, recipe: Recipe, target: WheelTarget, earlier: Sequence[Lock]) -> list[Entry]:
    same_target = [lock for lock in earlier if lock.target == target]
    for lock in same_target:
        if _answers(lock, recipe, (*STACK_FIELDS, *EXTRA_FIELDS)):
            return list(lock.of_kind("wheel"))
    prefer = {name: version for lock in reversed(earlier) for name, version in lock.versions().items()}
    # What `pip:` adds may move a helper package, but never the stack, even one that the recipe gives as a range.
    same_stack = [lock for lock in same_target if _answers(lock, recipe, STACK_FIELDS)]
    pinned = same_stack[0].versions() if same_stack else {}
    hold = {name: pinned[name] for name in stack_specifiers(recipe) if name in pinned}
    with listener().step(f"Resolve packages for {target}"):
        try:
            return resolve_wheels(workspace, recipe, target, prefer=prefer, hold=hold)
        except ResolveError as error:
            hint = "`pip:` cannot change the stack's own versions, and one with no wheel goes under `compile:`."
            raise ResolveError(
                f"the Python packages of {recipe.name} cannot be resolved for {target}:\n{error.message}",
                error.hint
                or (recipe.supply and f"You must supply {recipe.supply}")
                or (hint if recipe.pip and "No solution" in error.message else ""),
            ) from None


def _with_debs(workspace: Workspace, recipe: Recipe, lock: Lock, earlier: Sequence[Lock], refresh: bool) -> Lock:
    if recipe.base:
        return lock
    for old in () if refresh else earlier:
        if _answers(old, recipe, OS_FIELDS):
            return replace(lock, entries=old.of_kind("deb"), os_resolved=old.os_resolved, os_security=old.os_security)
    security = refresh or any(old.os_security for old in earlier[:1])
    with listener().step(f"Resolve {recipe.os.name} packages for {lock.platform}"):
        wanted = os_packages(recipe, workspace.catalog)
        debs = resolve_debs(workspace, recipe.os, lock.platform, wanted, security=security)
    return replace(lock, entries=tuple(debs), os_resolved=now(), os_security=security)
