"""What a recipe asks for: the fields that select files, and the packages that follow from them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from envtool.catalog.tables import Catalog
from envtool.recipe.model import Recipe

OS_FIELDS = ("os", "cann", "apt")
PYTHON_PACKAGES = ("torch", "torch_npu", "torchvision", "onnxruntime", "mindspore_lite", "tensorrt", "numpy")
STACK_FIELDS = ("cann", "cuda", "compile", *PYTHON_PACKAGES)
EXTRA_FIELDS = ("pip", "constraints")

_ONNXRUNTIME = {"cpu": "onnxruntime", "cuda": "onnxruntime-gpu", "npu": "onnxruntime-cann"}
ONNXRUNTIME_PACKAGES = tuple(_ONNXRUNTIME.values())


def request_of(recipe: Recipe) -> dict[str, Any]:
    """Empty fields are left out, so that a key added in a later release makes no lock stale."""
    request = {
        "os": "" if recipe.base else recipe.os.name,
        "base": recipe.base,
        "python": recipe.python if recipe.base else recipe.python_version,
        **{name: version for name, version in recipe.stack.items() if name != "cudnn"},
        "chips": sorted(recipe.chips),
        "apt": [] if recipe.base else sorted(recipe.apt),
        "pip": sorted(recipe.pip),
        "constraints": sorted(recipe.constraints),
        "digests": dict(recipe.digests),
        "compile": {name: recipe.version_of(build) for name, build in recipe.compile.items()},
    }
    return {key: value for key, value in request.items() if value}


def changed_fields(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return sorted(key for key in {*old, *new} if old.get(key) != new.get(key))


def distribution(name: str, recipe: Recipe) -> str:
    """The name on the package index of one of the stack's Python packages."""
    if name == "tensorrt":  # ONNX Runtime needs only its libraries
        return f"tensorrt-cu{recipe.stack['cuda'].split('.')[0]}-libs"
    return _ONNXRUNTIME[recipe.device] if name == "onnxruntime" else name.replace("_", "-")


def stack_specifiers(recipe: Recipe) -> dict[str, str]:
    def specifier(name: str, version: str) -> str:
        if not version[0].isdigit():
            return version
        return f"=={version}.*" if name == "tensorrt" else f"=={version}"

    return {
        distribution(name, recipe): specifier(name, v) for name, v in recipe.stack.items() if name in PYTHON_PACKAGES
    }


def python_requirements(recipe: Recipe, catalog: Catalog) -> dict[str, list[str]]:
    """By layer. The recipe's own `numpy` takes the place of CANN's bound."""
    stack = stack_specifiers(recipe)
    base = ["pip"]
    if "cann" in recipe.stack:
        needs = catalog.needs_of_cann(recipe.stack["cann"])
        base = [*needs.pip, "numpy" + stack.get("numpy", needs.numpy)]
    return {
        "base": base,
        "stack": [name + specifier for name, specifier in stack.items()],
        "pip": list(recipe.pip),
    }


def os_packages(recipe: Recipe, catalog: Catalog) -> dict[str, list[str]]:
    """By layer, beside the packages that the OS calls essential."""
    needs = catalog.needs_of_cann(recipe.stack["cann"]).apt if "cann" in recipe.stack else ()
    return {
        "essential": ["apt", *recipe.os.bootstrap],
        "os": ["ca-certificates", "python3", *needs],
        "apt": list(recipe.apt),
    }
