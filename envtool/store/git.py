"""A git commit with its submodules, as one tar in the cache."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from envtool import process
from envtool.errors import DownloadError, StepError
from envtool.files import sha256_of
from envtool.progress import listener
from envtool.settings import Settings
from envtool.store import archives
from envtool.store.cache import Cache
from envtool.store.network import Network

_TIMEOUT = 6 * 3600
_HINT = "Set `url_rewrites` to a mirror of it, or clone it elsewhere and give it to --source."


def snapshot(url: str, ref: str, name: str, settings: Settings, cache: Cache, network: Network) -> tuple[str, Path]:
    """The commit that `ref` names now, and its tar."""
    network.require(f"cloning {url}")
    if not shutil.which("git"):
        raise DownloadError(f"cloning {url} needs git, which is not installed", "Install it, or use --source.")
    log = cache.new_log(f"clone-{name}")
    with cache.scratch() as folder, listener().step(f"Clone {url} at {ref}"):
        checkout, options = folder / "checkout", _options(url, settings)
        checkout.mkdir()
        env = {**_variables(network), "GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}

        def git(*arguments: str) -> None:
            command = ["git", *options, *arguments]
            process.run_logged(f"git {arguments[0]}", command, log=log, timeout=_TIMEOUT, env=env, cwd=checkout)

        try:
            git("init", "--quiet")
            git("remote", "add", "origin", url)
            try:
                git("fetch", "--depth=1", "origin", ref)
                git("checkout", "--quiet", "FETCH_HEAD")
                git("submodule", "update", "--init", "--recursive", "--depth=1")
            except StepError:  # old servers and plain web servers give only whole histories
                git("fetch", "--tags", "origin")
                is_branch = (checkout / ".git/refs/remotes/origin" / ref).exists()
                git("checkout", "--quiet", f"origin/{ref}" if is_branch else ref, "--")
                git("submodule", "update", "--init", "--recursive", "--force")
        except StepError as error:
            reason = "\n".join(error.output.splitlines()[-3:])
            raise DownloadError(f"{url} cannot be cloned at {ref}:\n{reason}", _HINT) from None
        commit = process.run(["git", "rev-parse", "HEAD"], timeout=60, env=env, cwd=checkout).stdout.strip()
        archives.pack(checkout, folder / "tar")
        return commit, cache.adopt(folder / "tar", sha256_of(folder / "tar"), f"{name}-{commit[:12]}.tar")


def _options(url: str, settings: Settings) -> list[str]:
    # The user's own conversions of line ends would change the digest.
    config = ["core.autocrlf=false", "core.eol=lf", "core.symlinks=true"]
    config += ["http.lowSpeedLimit=1", f"http.lowSpeedTime={10 * settings.download_timeout}"]
    config += [f"url.{to.rstrip('/')}.insteadOf={prefix.rstrip('/')}" for prefix, to in settings.url_rewrites.items()]
    # Only a repository that is itself on this machine may take its submodules from here.
    config += ["protocol.file.allow=always"] if settings.rewritten(url).startswith("file:") else []
    return [word for setting in config for word in ("-c", setting)]


def _variables(network: Network) -> dict[str, str]:
    """Without those that a git hook sets, which would lead to the user's own repository."""
    kept = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")}
    certificates = {"GIT_SSL_CAINFO": network.ca_bundle} if network.ca_bundle else {}
    return {**kept, **network.variables(), **certificates}
