"""The rows of the catalogue. Each class is one table in data/, and each field one key of a row."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from packaging.requirements import Requirement
from packaging.version import Version

from envtool.catalog.versions import huawei_version


def _checked(check: Callable[[str], object], **options: Any) -> Any:
    """A field whose text, or each of whose texts, must pass `check` when the table is read."""
    return field(metadata={"check": check}, **options)


def _pattern(text: str) -> None:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"{text!r} is not a regular expression: {error}") from None


def sha256_digest(text: str) -> str:
    digest = text.strip().lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise ValueError(f"{text!r} is not a sha256 digest of 64 hexadecimal digits")
    return digest


@dataclass(frozen=True)
class Cause:
    id: str
    summary: str
    fix: str
    signatures: tuple[str, ...] = _checked(_pattern, default=())


@dataclass(frozen=True)
class Chip:
    name: str
    products: str
    kernel_folder: str
    source: str
    models: str = _checked(_pattern)


@dataclass(frozen=True)
class System:
    """An OS release that envtool can assemble from its packages."""

    name: str
    family: str
    suite: str
    components: tuple[str, ...]
    python: str
    glibc: str
    source: str
    bootstrap: tuple[str, ...] = ()


@dataclass(frozen=True)
class VendorFile:
    """A file that no package index serves."""

    component: str
    version: str
    arch: str
    url: str
    source: str
    chip: str = ""
    sha256: str = _checked(sha256_digest, default="")

    @property
    def file_name(self) -> str:
        return unquote(self.url.rpartition("/")[2])


@dataclass(frozen=True)
class VendorWheel:
    """What a wheel among the vendor files requires, so that it can be resolved without being downloaded."""

    name: str
    source: str
    version: str = _checked(Version)
    requires: tuple[str, ...] = _checked(Requirement, default=())


@dataclass(frozen=True)
class CannNeeds:
    """What CANN needs beside it, from release `since` on."""

    source: str
    since: str = _checked(huawei_version)
    pip: tuple[str, ...] = _checked(Requirement)
    apt: tuple[str, ...] = ()


@dataclass(frozen=True)
class Layout:
    """Where a Huawei component installs itself and what its script sets, from release `since` on."""

    component: str
    home: str
    script: str
    source: str
    since: str = _checked(huawei_version)
    script_arguments: tuple[str, ...] = ()
    variables: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CudaLibraries:
    """The folders under site-packages in which NVIDIA's wheels put their libraries."""

    major: str
    folders: tuple[str, ...]
    source: str


@dataclass(frozen=True)
class TorchRelease:
    source: str
    version: str = _checked(Version)
    torchvision: str = _checked(Version)
    python: tuple[str, ...] = _checked(Version)
    """The oldest and the newest."""
    cuda: str = _checked(Version)
    cuda_builds: tuple[str, ...] = _checked(Version)
    cudnn: str = _checked(Version)
    architectures: tuple[str, ...] = ()
    abi_x86_64: str = "1"
    abi_aarch64: str = "1"
    numpy2: bool = True
    unconfirmed: tuple[str, ...] = ()
    """The keys that no source confirms. They may warn, and never fail."""
