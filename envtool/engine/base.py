"""What Docker and Podman do alike. Both are driven through their commands, which know the user's contexts."""

from __future__ import annotations

import abc
import json
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from envtool import process
from envtool.errors import EnvtoolError, NoEngineError, StepError
from envtool.platforms import Platform

BUILD_TIMEOUT = 6 * 3600


@dataclass(frozen=True)
class Image:
    id: str
    """The digest of its configuration."""
    platform: Platform | None
    labels: Mapping[str, str]
    user: str


@dataclass(frozen=True)
class BuildRequest:
    context: Path
    platform: Platform
    tag: str
    stage: str = ""
    no_cache: bool = False
    layer_cache: str = ""
    """A repository to take layers from, and to keep them in."""
    cache_name: str = ""
    is_cache_insecure: bool = False


@dataclass(frozen=True)
class Engine(abc.ABC):
    name: ClassVar[str]
    version: str
    platform: Platform
    storage: Path
    runtimes: tuple[str, ...] = ()
    builder: str = ""
    is_remote: bool = False

    @property
    @abc.abstractmethod
    def has_stable_digests(self) -> bool: ...

    @property
    @abc.abstractmethod
    def bind_mount(self) -> str:
        """The value of `RUN --mount`, but for source and target. Empty if the builder is too old to rely on."""

    @abc.abstractmethod
    def build_options(self, request: BuildRequest) -> tuple[list[str], Mapping[str, str] | None]:
        """This engine's own options for `build`, and the environment to run it in."""

    @abc.abstractmethod
    def push_options(self, *, insecure: bool) -> list[str]: ...

    @abc.abstractmethod
    def gpu_options(self, gpus: Sequence[str]) -> list[str]:
        """What gives a container the NVIDIA GPUs with those indexes."""

    @abc.abstractmethod
    def run_options(self) -> list[str]: ...

    @abc.abstractmethod
    def own_user_options(self) -> list[str]:
        """What makes the files that a container writes into a mount belong to this user."""

    def build(self, request: BuildRequest, log: Path) -> None:
        self._build(request, log)

    def _build(self, request: BuildRequest, log: Path, *more: str) -> None:
        options, env = self.build_options(request)
        options += more
        # Before 20.10, Docker takes --platform only in experimental mode.
        options += [f"--platform={request.platform}"] if request.platform is not self.platform or self.builder else []
        options += [f"--target={request.stage}"] if request.stage else []
        options += ["--no-cache"] if request.no_cache else []
        command: process.Command = [
            self.name,
            "build",
            "--network=none",
            "--force-rm",
            f"--tag={request.tag}",
            *options,
            request.context,
        ]
        try:
            process.run_logged(f"{self.name} build", command, log=log, timeout=BUILD_TIMEOUT, env=env)
        except StepError as error:
            if not self.call("version").ok:
                hint = "Start it again, and repeat the command. What has been downloaded is kept."
                raise NoEngineError(f"{self.name} stopped answering during the build (log: {log})", hint) from error
            raise

    def push(self, tag: str, log: Path, *, insecure: bool) -> None:
        command = [self.name, "push", *self.push_options(insecure=insecure), tag]
        process.run_logged(f"{self.name} push", command, log=log, timeout=BUILD_TIMEOUT)

    def save(self, image: str, output: Path, log: Path) -> None:
        process.run_logged(
            f"{self.name} save", [self.name, "save", f"--output={output}", image], log=log, timeout=BUILD_TIMEOUT
        )

    def image(self, reference: str) -> Image | None:
        """A local image. Nothing is ever pulled."""
        result = self.call("image", "inspect", "--", reference)
        if not result.ok:
            return None
        found = json.loads(result.stdout)[0]
        config = found.get("Config") or {}
        return Image(
            id=f"sha256:{found['Id'].removeprefix('sha256:')}",
            platform=next((platform for platform in Platform if platform.arch == found.get("Architecture")), None),
            labels=config.get("Labels") or {},
            user=config.get("User") or "",
        )

    def untag(self, tag: str) -> None:
        """The layers stay, for the next build to use."""
        self.call("rmi", "--no-prune", tag)

    @contextmanager
    def container(
        self, image: str, options: Sequence[str], command: Sequence[str], name: str = ""
    ) -> Iterator[list[str]]:
        """Yield the command line that runs a container with no network. It is removed however the block ends.

        With a `name`, so is one that a killed envtool has left running.
        """
        if name:
            self._remove(name)
        name = name or f"envtool-{uuid.uuid4().hex[:12]}"
        try:
            fixed = ("run", "--rm", "--interactive", "--network=none", f"--name={name}", *self.run_options())
            yield [self.name, *fixed, *options, "--", image, *command]
        finally:
            self._remove(name)

    def _remove(self, container: str) -> None:
        with suppress(EnvtoolError):
            self.call("kill", container)  # `podman rm --force` would first wait ten seconds
            self.call("rm", "--force", container)

    def run(self, image: str, command: Sequence[str], options: Sequence[str] = ()) -> process.Completed:
        """Run a short command in an image, past its entrypoint."""
        with self.container(image, [*options, f"--entrypoint={command[0]}"], command[1:]) as line:
            return process.run(line, timeout=300)

    def call(self, *arguments: str) -> process.Completed:
        return process.run([self.name, *arguments], timeout=60)
