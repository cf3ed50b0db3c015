"""Podman, with the buildah inside it."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from envtool import process
from envtool.catalog.versions import numbers
from envtool.engine.base import BuildRequest, Engine
from envtool.errors import InputError, NoEngineError
from envtool.files import BUILD_DATE
from envtool.platforms import Platform


@dataclass(frozen=True)
class Podman(Engine):
    name = "podman"

    @classmethod
    def connect(cls) -> Podman:
        result = process.run(["podman", "info", "--format", "json"], timeout=30)
        if not result.ok:
            raise NoEngineError(result.complaint)
        info = json.loads(result.stdout)
        platform, storage = Platform.parse(info["host"]["arch"]), Path(info["store"]["graphRoot"])
        return cls(info["version"]["Version"], platform, storage, is_remote=bool(info["host"].get("serviceIsRemote")))

    @property
    def has_stable_digests(self) -> bool:
        return True

    @property
    def bind_mount(self) -> str:
        return "type=bind,z" if numbers(self.version) >= (4, 3) else ""  # without z, SELinux refuses the files

    def build_options(self, request: BuildRequest) -> tuple[list[str], Mapping[str, str] | None]:
        if self.builder:
            raise InputError("--builder names a buildx builder", "For a remote Podman, set CONTAINER_HOST.")
        # Podman would hand the proxy variables, password included, to every step.
        options = ["--layers", "--http-proxy=false", f"--timestamp={BUILD_DATE}"]
        options += ["--identity-label=false"] if "--identity-label" in self.call("build", "--help").stdout else []
        if request.layer_cache:
            options += [f"--cache-from={request.layer_cache}", f"--cache-to={request.layer_cache}"]
            options += self.push_options(insecure=request.is_cache_insecure)
        # Newer releases refuse --timestamp beside this variable.
        return options, {name: value for name, value in os.environ.items() if name != "SOURCE_DATE_EPOCH"}

    def push_options(self, *, insecure: bool) -> list[str]:
        return ["--tls-verify=false"] if insecure else []

    def gpu_options(self, gpus: Sequence[str]) -> list[str]:
        # Podman 4 accepts --gpus and ignores it: https://github.com/containers/podman/issues/19330
        return [*(f"--device=nvidia.com/gpu={gpu}" for gpu in gpus), "--security-opt=label=disable"]

    def run_options(self) -> list[str]:
        # Without root, a device that belongs to a group opens only if the user's groups come along.
        return ["--pull=never", *([] if os.geteuid() == 0 else ["--annotation=run.oci.keep_original_groups=1"])]

    def own_user_options(self) -> list[str]:
        return ["--user=0:0"]  # without root, the container's root is the user
