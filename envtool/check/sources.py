"""Stacks from recipes and from lists of Python packages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from envtool.catalog.tables import Catalog
from envtool.check.stack import Stack
from envtool.platforms import Platform
from envtool.recipe.model import Recipe

_PACKAGES = {
    "torch|torch-npu|torchvision|numpy|mindspore-lite|vllm-ascend|onnxruntime-gpu|onnxruntime-cann|onnxruntime": "",
    r"nvidia-cuda-runtime(-cu[0-9]+)?": "cuda",
    r"nvidia-cudnn-cu[0-9]+": "cudnn",
    r"tensorrt(-cu[0-9]+)?(-libs)?": "tensorrt",
}


def _name_of(package: str) -> str | None:
    return next((name or package for pattern, name in _PACKAGES.items() if re.fullmatch(pattern, package)), None)


def with_packages(stack: Stack, packages: Mapping[str, str]) -> Stack:
    """`packages` maps names on the package index to versions. Those that no rule is about are passed over."""
    # Where both ONNX Runtimes are installed, the one for a device sorts last and is the one to judge.
    for package, version in sorted((str(canonicalize_name(name)), version) for name, version in packages.items()):
        if name := _name_of(package):
            with suppress(ValueError):
                stack = stack.with_version(name, version)
                stack = replace(stack, onnxruntime_device="cpu") if package == "onnxruntime" else stack
    return stack


def with_requirements(stack: Stack, requirements: Iterable[Requirement]) -> Stack:
    exact, ranges = {}, []
    for requirement in requirements:
        pins = [each.version for each in requirement.specifier if each.operator in ("==", "===")]
        if pins:
            exact[requirement.name] = pins[0].removesuffix(".*")
        elif _name_of(canonicalize_name(requirement.name)):
            ranges.append(f"{requirement.name}{requirement.specifier} (not one version)")
    return replace(with_packages(stack, exact), left_out=(*stack.left_out, *ranges))


def of_recipe(recipe: Recipe, catalog: Catalog, platform: Platform, locked: Mapping[str, str]) -> Stack:
    """`locked` holds the versions that the recipe's ranges and dependencies came to, if it has a lock."""
    stack = with_packages(with_requirements(Stack(catalog), map(Requirement, recipe.pip)), locked)
    versions = {**stack.versions, **{name: text for name, text in recipe.stack.items() if text[0].isdigit()}}
    if recipe.python or not recipe.base:
        versions["python"] = recipe.python_version
    versions.update({"soc": recipe.chip} if recipe.chip else {}, arch=platform.machine)
    ranges = [f"{name}{text} (not locked yet)" for name, text in recipe.stack.items() if name not in versions]
    device = recipe.device if "onnxruntime" in recipe.stack else stack.onnxruntime_device
    return Stack(catalog, versions, device, recipe.chip, (*(() if locked else stack.left_out), *ranges))


def with_facts(stack: Stack, facts: Mapping[str, str]) -> Stack:
    """What a machine reported. A name that we cannot read, such as a new chip's, is left out and not an error."""
    for name, text in facts.items():
        try:
            stack = stack.with_version(name, text)
        except ValueError:
            stack = replace(stack, left_out=(*stack.left_out, f"{name} {text} (not known)"))
    return stack
