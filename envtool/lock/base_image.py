"""What a recipe's `base:` image brings. It is looked at once, for the lock."""

from __future__ import annotations

import json

from envtool.catalog.tables import Catalog
from envtool.engine.find import require_image
from envtool.errors import InputError
from envtool.host.pythons import QUERY, Interpreter
from envtool.lock.model import BaseImage
from envtool.lock.target import WheelTarget
from envtool.platforms import Platform
from envtool.recipe.model import Recipe
from envtool.workspace import Workspace

CANN_ROOT = "/usr/local/Ascend"
_LOOK = """
cat "$1"/ascend-toolkit/latest/*-linux/ascend_toolkit_install.info "$1"/cann/*-linux/ascend_toolkit_install.info
for path in "$1"/ascend-toolkit/latest/opp/built-in/op_impl/ai_core/tbe/kernel/* "$1"/nnal/atb/latest; do
    [ -e "$path" ] && echo "has=${path##*/}"
done
"""


def inspect_base(workspace: Workspace, recipe: Recipe, platform: Platform) -> tuple[BaseImage, WheelTarget]:
    engine, image = require_image(recipe.base, workspace.settings.engine)
    if image.platform is not platform:
        raise InputError(f"{recipe.base} is for {image.platform}, not {platform}", "Choose that with --platform.")
    for name in dict.fromkeys((f"python{recipe.python or 3}", "python3", "python")):
        if (answer := engine.run(image.id, [name, "-c", QUERY])).ok:
            python = Interpreter(**json.loads(answer.stdout))
            if python.standard and python.minor >= 7 and recipe.python in ("", python.version):
                break
    else:
        wanted = f"Python {recipe.python}" if recipe.python else "Python 3.7 or later"
        raise InputError(f"{recipe.base} has no {wanted} on its PATH", "envtool installs no OS package into a base.")
    facts = engine.run(image.id, ["sh", "-c", _LOOK, "-", CANN_ROOT]).stdout if recipe.device == "npu" else ""
    base = BaseImage(image.id, python.executable, image.user, _kept(recipe, facts.splitlines(), workspace.catalog))
    return base, WheelTarget(platform, python.version, python.glibc)


def _kept(recipe: Recipe, facts: list[str], catalog: Catalog) -> tuple[str, ...]:
    if not (versions := [line.removeprefix("version=") for line in facts if line.startswith("version=")]):
        return ()
    if versions[0].lower() != recipe.stack["cann"].lower():
        raise InputError(
            f"{recipe.base} has CANN {versions[0]}, and {recipe.name} needs {recipe.stack['cann']}",
            "Extend a recipe for that release, or use a base without CANN.",
        )
    chips = [chip.name for chip in catalog.chips if f"has={chip.kernel_folder}" in facts]
    return ("toolkit", *(f"kernels:{chip}" for chip in chips), *(["nnal"] if "has=latest" in facts else []))
