"""Every way to install envtool gives one that does the main job, outside the checkout."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.miniatures import commit, git
from tests.support.commands import call, find_python

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
UV = (sys.executable, "-m", "uv", "--system-certs")


@pytest.fixture(scope="module")
def origins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("origins")
    for name in git(ROOT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        (folder / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / "clone" / name)
    commit(folder / "clone")
    call(*UV, "build", f"--out-dir={folder}", folder / "clone")  # the wheel, by way of the sdist
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{(folder / 'clone').as_uri()}"}


@pytest.fixture(scope="module", params=["3.9", "3.15"])
def python(request, tmp_path_factory):
    if found := find_python(request.param):
        return found
    if not shutil.which("micromamba"):
        pytest.skip(f"needs Python {request.param}, or micromamba")
    folder = tmp_path_factory.mktemp("python") / "env"
    call("micromamba", "create", "--yes", f"--prefix={folder}", "--channel=conda-forge", f"python={request.param}")
    return folder / "bin/python"


def with_pip(python, origin):
    call(python, "-m", "venv", "tools")
    call("tools/bin/pip", "install", origin)


def with_pipx(python, origin):
    places = {"PIPX_HOME": "tools", "PIPX_BIN_DIR": "tools/bin", "PIPX_MAN_DIR": "tools/man"}
    call(sys.executable, "-m", "pipx", "install", "--python", python, origin, env=absolute(places))


def with_uv(python, origin):
    places = {"UV_TOOL_DIR": "tools", "UV_TOOL_BIN_DIR": "tools/bin"}
    call(*UV, "tool", "install", "--python", python, origin, env=absolute(places))


def absolute(places):
    return {name: os.path.abspath(path) for name, path in places.items()}


@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.parametrize("install", [with_pip, with_pipx, with_uv])
def test_the_main_job_runs_and_writes_nothing_into_the_package(origins, python, install, origin, monkeypatch, write):
    def files():
        return {path: path.stat().st_mtime_ns for path in package.rglob("*.*") if "__pycache__" not in path.parts}

    monkeypatch.delenv("PYTHONPATH", raising=False)
    install(python, origins[origin])
    (package,) = {path.resolve() for path in Path("tools").glob("**/site-packages/envtool")}
    before = files()
    assert call("tools/bin/envtool", "build", "cpu-ort", "--prefix=env", "--smoke", "--json").json["status"] == "pass"
    log = write("log", "Op Add does not has any binary.")
    assert call("tools/bin/envtool", "diagnose", log, "--json").causes == ["cann-kernels-missing"]
    assert call("tools/bin/envtool", "show", "cpu-ort", "--json").json["path"].startswith(str(package))
    assert (files(), package / "py.typed" in before) == (before, True)
