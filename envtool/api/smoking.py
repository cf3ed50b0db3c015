"""Smoke."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from envtool.api.recipes import RecipeLike, load
from envtool.errors import InputError
from envtool.host.cards import DeviceRequest
from envtool.recipe import values
from envtool.settings import Settings, load_settings
from envtool.smoke import choice
from envtool.smoke.inventory import take_inventory
from envtool.smoke.report import SmokeReport
from envtool.smoke.runner import DEFAULT_TIMEOUT, run_smoke
from envtool.smoke.targets import Target
from envtool.workspace import Workspace


def smoke(
    recipe: RecipeLike | None = None,
    *,
    device: str | None = None,
    image: str | None = None,
    python: Path | str | None = None,
    prefix: Path | str | None = None,
    suites: Sequence[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    settings: Settings | None = None,
) -> SmokeReport:
    """Run inference in one target, or in the default one. `device` may be left out for a build of envtool."""
    workspace = Workspace(settings or load_settings())
    try:
        request = DeviceRequest.parse(device) if device else None
        suites = [values.suite(name) for name in suites]
    except ValueError as error:
        raise InputError(str(error)) from None
    if sum(given is not None for given in (recipe, image, python, prefix)) > 1:
        raise InputError("name one target: a recipe, --image, --prefix or --python")
    target: Target | None = None
    if recipe is not None:
        recipe = load(recipe, settings=workspace.settings)
        target, suites = choice.recipe_target(workspace, recipe), suites or recipe.required_suites
    elif image is not None:
        target = choice.image_target(workspace, image)
    elif prefix is not None:
        target = choice.prefix_target(Path(prefix))
    elif python is not None:
        target = choice.python_target(python)
    if not request:
        if not (target and target.manifest):
            raise InputError("say where inference must run: --device npu, cuda or cpu")
        request = DeviceRequest.parse(target.manifest.device)
    with workspace.cache.in_use():
        log, inventory = workspace.cache.new_log("smoke"), None
        if not target:
            target, inventory = choice.default_target(workspace, request.kind, log)
        inventory = inventory or take_inventory(target, log)
        return run_smoke(workspace, target, inventory, request, log, suites=suites, timeout=timeout)
