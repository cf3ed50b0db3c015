"""Docker, from 18.09 on. Its features are probed, since distributions patch and split it."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from envtool import process
from envtool.engine.base import Engine
from envtool.errors import NoEngineError
from envtool.platforms import Platform


@dataclass(frozen=True)
class Docker(Engine):
    name = "docker"
    cdi_folders: tuple[str, ...] = ()
    is_rootless: bool = False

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
        return cls(info["ServerVersion"], platform, Path(info["DockerRootDir"]), runtimes, cdi_folders, is_rootless)

    def build_options(self) -> tuple[list[str], Mapping[str, str] | None]:
        # Without buildx, a newer client refuses BuildKit and an older one has an early BuildKit that is little tried.
        buildkit = os.environ.get("DOCKER_BUILDKIT") != "0" and self.call("buildx", "version").ok
        env = {**os.environ, "DOCKER_BUILDKIT": str(int(buildkit))}
        if not buildkit:
            return [], env
        # A provenance record holds the time, and would give each build another id.
        known = process.run(["docker", "build", "--help"], timeout=60, env=env).stdout
        return [option for option in ("--progress=plain", "--provenance=false") if option.split("=")[0] in known], env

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
