"""Docker, from 18.09 on. Its features are probed, since distributions patch and split it."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from envtool import process
from envtool.catalog.versions import numbers
from envtool.engine.base import BuildRequest, Engine
from envtool.errors import InputError, NoEngineError
from envtool.files import BUILD_DATE
from envtool.platforms import Platform

_ASK_FOR_THE_ADDRESS = ("context", "inspect", "--format={{.Endpoints.docker.Host}}")


@dataclass(frozen=True)
class Docker(Engine):
    name = "docker"
    cdi_folders: tuple[str, ...] = ()
    is_rootless: bool = False
    has_containerd_store: bool = False

    @classmethod
    def connect(cls) -> Docker:
        result = process.run(["docker", "info", "--format", "{{json .}}"], timeout=30)
        try:
            info = json.loads(result.stdout)
        except ValueError:
            info = {}
        if not info.get("ServerVersion"):
            reason = result.stderr or "; ".join(info.get("ServerErrors") or ["it is not Docker"])
            raise NoEngineError(reason.strip())
        platform = Platform.parse(info["Architecture"])
        runtimes, cdi_folders = (tuple(info.get(key) or ()) for key in ("Runtimes", "CDISpecDirs"))
        is_rootless = "name=rootless" in (info.get("SecurityOptions") or ())
        address = os.environ.get("DOCKER_HOST") or process.run(["docker", *_ASK_FOR_THE_ADDRESS], timeout=30).stdout
        return cls(
            info["ServerVersion"],
            platform,
            Path(info["DockerRootDir"]),
            runtimes,
            is_remote=address.startswith(("tcp:", "ssh:")),
            cdi_folders=cdi_folders,
            is_rootless=is_rootless,
            has_containerd_store="containerd.snapshotter" in str(info.get("DriverStatus")),
        )

    @cached_property
    def has_buildkit(self) -> bool:
        # Without buildx, a newer client refuses BuildKit and an older one has an early BuildKit that is little tried.
        return os.environ.get("DOCKER_BUILDKIT") != "0" and self.call("buildx", "version").ok

    @property
    def has_stable_digests(self) -> bool:
        """BuildKit takes the date of an image from SOURCE_DATE_EPOCH since the one in Docker 24."""
        return self.has_buildkit and (bool(self.builder) or numbers(self.version) >= (24,))

    @property
    def bind_mount(self) -> str:
        return "type=bind" if self.has_stable_digests else ""

    def build_options(self, request: BuildRequest) -> tuple[list[str], Mapping[str, str] | None]:
        env = {**os.environ, "DOCKER_BUILDKIT": str(int(self.has_buildkit))}
        if not self.has_buildkit:
            if self.builder or request.layer_cache:
                raise InputError("--builder and --layer-cache need BuildKit", "Install Docker's buildx plugin.")
            return [], env
        # A provenance record holds the time, and would give each build another id.
        known = process.run(["docker", "build", "--help"], timeout=60, env=env).stdout
        options = [option for option in ("--progress=plain", "--provenance=false") if option.split("=")[0] in known]
        options += [f"--build-arg=SOURCE_DATE_EPOCH={BUILD_DATE}"]
        options += [f"--builder={self.builder}", "--load"] if self.builder else []
        if cache := request.layer_cache and f"type=registry,ref={_cache_tag(request)}":
            options += [f"--cache-from={cache}", *([f"--cache-to={cache},mode=max"] if self._exports_caches else [])]
        return options, env

    def build(self, request: BuildRequest, log: Path) -> None:
        super().build(request, log)
        if request.layer_cache and not self._exports_caches:
            # The only cache that it can write lies inside an image, and changes that image's digest. So it is a copy.
            copy = replace(request, tag=_cache_tag(request), no_cache=False)
            self._build(copy, log, "--cache-to=type=inline")
            self.push(copy.tag, log, insecure=False)
            self.untag(copy.tag)

    @property
    def _exports_caches(self) -> bool:
        return self.has_containerd_store or self.builder not in ("", "default")

    def push_options(self, *, insecure: bool) -> list[str]:
        return []  # its daemon has a list of its own

    def gpu_options(self, gpus: Sequence[str]) -> list[str]:
        if "nvidia" in self.runtimes:  # the only way before 19.03
            return ["--runtime=nvidia", f"--env=NVIDIA_VISIBLE_DEVICES={','.join(gpus)}"]
        if any(any(Path(folder).glob("nvidia*")) for folder in self.cdi_folders):
            return [f"--device=nvidia.com/gpu={gpu}" for gpu in gpus]
        return [f'--gpus="device={",".join(gpus)}"']  # Docker reads the value as CSV, so the quotes are part of it

    def run_options(self) -> list[str]:
        return []

    def own_user_options(self) -> list[str]:
        return ["--user=0:0" if self.is_rootless else f"--user={os.geteuid()}:{os.getegid()}"]


def _cache_tag(request: BuildRequest) -> str:
    """BuildKit keeps one build under a tag, so each recipe, chip and platform has its own."""
    return f"{request.layer_cache}:{request.cache_name}"
