"""Where a compile runs: in an image with no network, or on the host beside a prefix. Both come from a recipe."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import Protocol

from envtool import process
from envtool.build.prefix_folder import Prefix
from envtool.engine.base import Engine
from envtool.engine.seccomp import thread_friendly_options
from envtool.errors import EnvtoolError
from envtool.files import fingerprint
from envtool.lock.compiled import needs_of
from envtool.platforms import Platform
from envtool.recipe.model import PROJECTS, Evidence, Recipe
from envtool.source.toolchain import Toolchain
from envtool.workspace import Workspace

_TOOLS = ("ccache", "g++", "git", "make", "patch", "python3-dev")
_READ_BY_BUILDS = re.compile(r"(USE|BUILD|CMAKE|PIP)_\w*|(C|CXX|CPP|LD)FLAGS|DEBUG|MAX_JOBS|PYTHON(HOME|PATH)")
_ENTER = 'cd "$0" && exec env "$@"'


def builder_recipe(workspace: Workspace, recipe: Recipe, platform: Platform) -> Recipe:
    """The recipe without what is to be compiled, and with the tools for compiling it."""
    builds = recipe.compile.values()
    stack = {name: version for name, version in recipe.stack.items() if name not in recipe.compile}
    if all(build.name in PROJECTS for build in builds):
        needed = {"cuda", "cudnn", "numpy"}
        needed |= {"torch"} if "torch_npu" in recipe.compile else set()
        needed |= {"cann"} if "onnxruntime" in recipe.compile else set()
        stack = {name: version for name, version in stack.items() if name in needed}
    if "torch" in stack and recipe.device == "npu" and platform is Platform.AMD64:
        stack["torch"] = f"{stack['torch'].partition('+')[0]}+cpu"
    needs = [needs_of(workspace, recipe, build) for build in builds]
    pip = [text for need in needs for text in (*need.to_run, *need.to_build) if not _is_compiled(text, recipe)]
    has_cann = "cann" in stack
    return replace(
        recipe,
        name=f"{recipe.name}.builder",
        parent=recipe,
        stack=stack,
        compile={},
        nnal=recipe.nnal and has_cann,
        chip=recipe.chip if has_cann else "",
        chips=recipe.chips if has_cann else (),
        pip=tuple(dict.fromkeys(_with_overrides(pip, [text for build in builds for text in build.build_pip]))),
        apt=tuple(dict.fromkeys((*_TOOLS, *(name for build in builds for name in build.build_apt)))),
        env={},
        suites=(),
        evidence=Evidence(),
    )


def _name_in(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement, maxsplit=1)[0].lower())


def _is_compiled(requirement: str, recipe: Recipe) -> bool:
    return _name_in(requirement) in map(_name_in, recipe.compile)


def _with_overrides(ours: Sequence[str], users: Sequence[str]) -> list[str]:
    return [*(text for text in ours if _name_in(text) not in map(_name_in, users)), *users]


class Builder(Protocol):
    @property
    def work(self) -> PurePath:
        """The work folder, as a build sees it."""

    def command(
        self, words: Sequence[str], folder: PurePath, variables: Mapping[str, str]
    ) -> AbstractContextManager[tuple[list[str], Mapping[str, str] | None]]:
        """The command line that runs these words there, and the environment to start it in."""


@dataclass(frozen=True)
class ImageBuilder:
    engine: Engine
    image: str
    folder: Path
    ccache: Path

    @property
    def work(self) -> PurePath:
        return PurePath("/work")  # the same for every build, so that ccache's entries are too

    @contextmanager
    def command(
        self, words: Sequence[str], folder: PurePath, variables: Mapping[str, str]
    ) -> Iterator[tuple[list[str], None]]:
        options = [f"--volume={self.folder}:{self.work}", f"--volume={self.ccache}:/ccache"]
        options += ["--security-opt=label=disable", "--init" if self.engine.name == "docker" else "--http-proxy=false"]
        options += [*self.engine.own_user_options(), *thread_friendly_options(self.folder)]
        settings = _settings({"CCACHE_DIR": "/ccache", "HOME": str(self.work), **variables})
        command = ["sh", "-c", _ENTER, str(folder), *settings, *words]
        with self.engine.container(
            self.image, options, command, f"envtool-{fingerprint(str(self.folder))[:12]}"
        ) as line:
            yield line, None


@dataclass(frozen=True)
class HostBuilder:
    prefix: Prefix
    work: Path
    ccache: Path

    @contextmanager
    def command(
        self, words: Sequence[str], folder: PurePath, variables: Mapping[str, str]
    ) -> Iterator[tuple[list[str], Mapping[str, str]]]:
        # torch hands every USE_* and BUILD_* of the user's shell to CMake.
        env = {name: value for name, value in os.environ.items() if not _READ_BY_BUILDS.fullmatch(name)}
        settings = _settings({"CCACHE_DIR": str(self.ccache), "CCACHE_BASEDIR": str(self.work), **variables})
        yield [*self.prefix.activated, "sh", "-c", _ENTER, str(folder), *settings, *words], env


def _settings(variables: Mapping[str, str]) -> list[str]:
    fixed = {"PIP_NO_INDEX": "1", "PYTHONUNBUFFERED": "1", "LC_ALL": "C.UTF-8", "CCACHE_MAXSIZE": "20G"}
    return [f"{name}={value}" for name, value in {**fixed, **variables}.items()]


def read_toolchain(builder: Builder) -> Toolchain:
    script = (Path(__file__).parent / "scripts/toolchain.py").read_text("utf-8")
    with builder.command(["python", "-c", script, str(builder.work / "cuda")], builder.work, {}) as (line, env):
        result = process.run(line, timeout=600, env=env)
    if not result.ok:
        raise EnvtoolError(f"the builder does not start:\n{result.complaint}")
    return Toolchain(**json.loads(result.stdout.splitlines()[-1]))
