"""Where a probe runs: a Python, a prefix or an image."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from envtool.build.manifest import Manifest
from envtool.build.prefix_folder import Prefix
from envtool.engine.base import Engine, Image
from envtool.engine.seccomp import thread_friendly_options
from envtool.files import remove
from envtool.host.ascend import AscendHost
from envtool.host.cards import Card
from envtool.host.devices import container_options


@dataclass(frozen=True)
class Placement:
    """The device that a probe is to use."""

    kind: str
    index: int = 0
    card: Card | None = None
    """None when the host shows no such card. The probe runs anyway: the framework has the last word."""


@dataclass(frozen=True)
class Launch:
    command: list[str]
    cwd: Path | None
    index: int
    """The card's index as the probe will see it."""


class Target(Protocol):
    @property
    def manifest(self) -> Manifest | None: ...

    def launch(self, arguments: Sequence[str], placement: Placement) -> AbstractContextManager[Launch]:
        """The command that runs Python with these arguments, in a folder that it may write to."""


@contextmanager
def _scratch() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="envtool-smoke-"))
    try:
        yield folder
    finally:
        remove(folder)


@dataclass(frozen=True)
class PythonTarget:
    """A Python with the variables of the user's shell, since those are part of what is tested."""

    executable: Path
    manifest: Manifest | None = None

    def __str__(self) -> str:
        return f"Python {self.executable}"

    @contextmanager
    def launch(self, arguments: Sequence[str], placement: Placement) -> Iterator[Launch]:
        with _scratch() as folder:
            yield Launch([os.path.abspath(self.executable), *arguments], folder, placement.index)


@dataclass(frozen=True)
class PrefixTarget:
    prefix: Prefix
    manifest: Manifest | None

    def __str__(self) -> str:
        return f"prefix {self.prefix.path}"

    @contextmanager
    def launch(self, arguments: Sequence[str], placement: Placement) -> Iterator[Launch]:
        with _scratch() as folder:
            yield Launch([*self.prefix.activated_python, *arguments], folder, placement.index)


@dataclass(frozen=True)
class ImageTarget:
    engine: Engine
    name: str
    image: Image
    ascend: AscendHost = field(compare=False)
    allow_threads: bool = False

    def __str__(self) -> str:
        return f"image {self.name} ({self.engine.name})"

    @property
    def manifest(self) -> Manifest | None:
        return Manifest.from_labels(self.image.labels)

    @contextmanager
    def launch(self, arguments: Sequence[str], placement: Placement) -> Iterator[Launch]:
        # Our own entrypoint runs, as it does for users. A stranger's may start a server and ignore the command.
        options, command = ([], ["python3", *arguments]) if self.manifest else (["--entrypoint=python3"], arguments)
        cards = [placement.card] if placement.card else []
        options += ["--workdir=/tmp", *container_options(self.engine, placement.kind, cards, self.ascend)]
        with _scratch() as folder:
            options += thread_friendly_options(folder) if self.allow_threads else []
            with self.engine.container(self.image.id, options, command) as line:
                yield Launch(line, None, 0)  # a container numbers its one card 0
