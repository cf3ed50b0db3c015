"""Doctor and diagnose."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from envtool import process
from envtool.build.manifest import Manifest
from envtool.build.prefix_folder import Prefix
from envtool.diagnose.doctor import HostReport, examine
from envtool.diagnose.engine_host import look_at_engine
from envtool.diagnose.logs import Diagnosis, Scanner
from envtool.diagnose.reading import log_files, read_blocks
from envtool.engine.find import require_image
from envtool.errors import EnvtoolError, InputError
from envtool.host import facts, software
from envtool.host.pythons import find_executable, users_python
from envtool.settings import Settings, load_settings
from envtool.workspace import Workspace


def diagnose(log: Path | str, *, settings: Settings | None = None) -> Diagnosis:
    """The causes behind a log file, a .gz or a folder of logs."""
    scanner = Scanner(Workspace(settings or load_settings()).catalog)
    for path in log_files(Path(log)):
        scanner.read(read_blocks(path))
    return scanner.diagnosis()


def doctor(
    *,
    root: Path | None = None,
    python: Path | str | None = None,
    image: str | None = None,
    settings: Settings | None = None,
) -> HostReport:
    """Examine this machine with one of its Pythons or images, or else a file tree."""
    workspace = Workspace(settings or load_settings())
    if sum(given is not None for given in (root, python, image)) > 1:
        raise InputError("name one of --root, --python and --image")
    if root is not None:
        if not root.is_dir():
            raise InputError(f"--root: {root} is not a folder")
        hardware = facts.of_tree(root.absolute(), workspace.catalog)
        return examine(f"the files in {root}", hardware, software.of_tree(root.absolute()), None, workspace.catalog)
    target, found = _of_image(workspace, image) if image else _of_python(python)
    hardware = facts.of_machine(workspace.settings.driver_root, workspace.catalog)
    return examine(target, hardware, found, look_at_engine(workspace.settings.engine), workspace.catalog)


def _of_python(named: Path | str | None) -> tuple[str, software.Software]:
    if python := find_executable(named) if named else users_python():
        prefix = Prefix(python.parent.parent)
        command = prefix.activated_python if prefix.marker() else [str(python)]
        try:
            found = software.of_python(lambda arguments: process.run([*command, *arguments], timeout=60), str(python))
            return f"Python {python}", found
        except EnvtoolError:
            if named:
                raise
    return "this machine's files", software.of_tree(Path("/"))


def _of_image(workspace: Workspace, name: str) -> tuple[str, software.Software]:
    engine, image = require_image(name, workspace.settings.engine)

    def run(arguments: Sequence[str]) -> process.Completed:
        if not Manifest.from_labels(image.labels):
            return engine.run(image.id, ["python3", *arguments])
        with engine.container(image.id, [], ["python3", *arguments]) as command:  # through our own entrypoint
            return process.run(command, timeout=300)

    return f"image {name}", software.of_python(run, f"python3 in {name}")
