"""Asks uv which versions fit a target, and where their files are."""

from __future__ import annotations

import sys
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from envtool import process
from envtool.errors import DownloadError, ResolveError
from envtool.lock.model import Entry
from envtool.lock.target import WheelTarget
from envtool.platforms import Platform
from envtool.store.index import PackageIndex, parse_toml
from envtool.store.uv import online_variables, uv_command
from envtool.workspace import Workspace

_TIMEOUT = 1800


@dataclass(frozen=True)
class Offer:
    url: str
    sha256: str | None
    size: int | None


@dataclass(frozen=True)
class Package:
    version: str
    wheels: Mapping[str, Offer]
    sdist: Offer | None = None


def locate_wheels(workspace: Workspace, entries: Sequence[Entry], target: WheelTarget) -> dict[Entry, str]:
    """The address of each wheel on the user's index. One that the index lacks is left out."""
    found: dict[Entry, str] = {}
    index = workspace.network.index
    # uv looks at the first index that has a version, which may hold other files of it than the one we locked.
    for attempt in dict.fromkeys((index, index.without_extras())):
        if not (missing := [entry for entry in entries if entry not in found]):
            break
        with workspace.cache.scratch() as folder:
            wanted = pins({entry.name: entry.version for entry in missing})
            try:
                packages = Resolver(workspace, target, attempt, folder).compile(wanted, "--no-deps")
            except ResolveError as error:
                if found:
                    break
                raise DownloadError(
                    f"the package index does not give the locked wheels:\n{error.message}",
                    "Check `envtool config`, or add the files with `envtool cache add`.",
                ) from None
        for entry in missing:
            offer = packages[entry.name].wheels.get(entry.file)
            if offer and offer.sha256 in (None, entry.sha256):
                found[entry] = workspace.settings.rewritten(offer.url)
    return found


def locate_sdist(workspace: Workspace, pin: str) -> tuple[str, str | None]:
    """The address of NAME==VERSION's source archive, and its digest if the index gives one."""
    target = WheelTarget(Platform.host(), f"3.{sys.version_info.minor}", "2.28")
    with workspace.cache.scratch() as folder:
        # Without its dependencies to find, uv has no reason to run the archive's code.
        resolver = Resolver(workspace, target, workspace.network.index, folder)
        (package,) = resolver.compile([pin], "--no-deps", only_wheels=False).values()
    if not package.sdist:
        raise ResolveError(f"the package index has no source archive of {pin}")
    return package.sdist.url, package.sdist.sha256


class Resolver:
    def __init__(self, workspace: Workspace, target: WheelTarget, index: PackageIndex, folder: Path) -> None:
        workspace.network.require("looking up Python packages")
        self._links = folder / "links"
        self._links.mkdir()
        self._folder = folder
        self._options = [*target.uv_options, f"--cache-dir={workspace.cache.root / 'uv'}"]
        self._options += ["--no-index"] if index.no_index else []
        index = replace(index, find_links=(self._links.as_uri(), *index.find_links))
        self._variables = online_variables(workspace.network, index)

    def pretend(self, name: str, version: str, requires: Iterable[str]) -> None:
        """Lets uv resolve against a wheel that is not at hand. Leaving torch out would lock a wrong torchvision."""
        stem = f"{name.replace('-', '_')}-{version}"
        metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        members = {"METADATA": metadata + [f"Requires-Dist: {text}" for text in requires]}
        members["WHEEL"] = ["Wheel-Version: 1.0"]
        members["RECORD"] = [f"{stem}.dist-info/{member},," for member in (*members, "RECORD")]
        with zipfile.ZipFile(self._links / f"{stem}-py3-none-any.whl", "w") as wheel:
            for member, lines in members.items():
                wheel.writestr(f"{stem}.dist-info/{member}", "\n".join(lines) + "\n")

    def compile(
        self,
        requirements: Sequence[str],
        *options: str,
        constraints: Iterable[str] = (),
        prefer: Mapping[str, str] | None = None,
        only_wheels: bool = True,
    ) -> dict[str, Package]:
        if not requirements:
            return {}
        (self._folder / "recipe.in").write_text("\n".join(requirements), encoding="utf-8")
        (self._folder / "constraints.txt").write_text("\n".join(constraints), encoding="utf-8")
        # uv keeps the versions that it finds in its output file.
        output = self._folder / "pylock.toml"
        kept = ", ".join(f'{{name = "{name}", version = "{version}"}}' for name, version in (prefer or {}).items())
        output.write_text(f'lock-version = "1.0"\ncreated-by = "envtool"\npackages = [{kept}]\n', encoding="utf-8")
        command = uv_command(
            *("pip", "compile", "recipe.in", "--constraints=constraints.txt", f"--output-file={output.name}"),
            *("--quiet", f"--python={sys.executable}", *self._options, *options),
            "--only-binary=:all:" if only_wheels else "--no-binary=:all:",
        )
        result = process.run(command, timeout=_TIMEOUT, env=self._variables, cwd=self._folder)
        if not result.ok:
            raise ResolveError(result.complaint)
        return {
            package["name"]: Package(
                package["version"],
                dict(map(self._offer, package.get("wheels", ()))),
                self._offer(package["sdist"])[1] if "sdist" in package else None,
            )
            for package in parse_toml(output.read_text(encoding="utf-8")).get("packages", ())
        }

    def _offer(self, wheel: Mapping[str, object]) -> tuple[str, Offer]:
        url = str(wheel["url"]) if "url" in wheel else (self._folder / str(wheel["path"])).resolve().as_uri()
        name = str(wheel.get("name") or unquote(urlsplit(url).path.rpartition("/")[2]))
        hashes, size = wheel.get("hashes"), wheel.get("size")
        digest = hashes.get("sha256") if isinstance(hashes, dict) else None
        return name, Offer(url, digest, size if isinstance(size, int) else None)


def pins(versions: Mapping[str, str]) -> list[str]:
    return [f"{name}=={version}" for name, version in versions.items()]
