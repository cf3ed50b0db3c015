"""Running envtool and other programs as a user would."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ENVTOOL = (sys.executable, "-m", "envtool")
NOT_ROOT = ("unshare", "--user", "--map-user=1000", "--map-group=1000") if os.geteuid() == 0 else ()
"""In front of a command, it gives that command no rights beyond those of a file's owner."""


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def findings(self):
        """Without the one that depends on the machine that runs the tests."""
        return [finding for finding in self.json["findings"] if finding["cause"] != "disk-space-low"]

    @property
    def causes(self):
        return [finding["cause"] for finding in self.findings]

    @property
    def checks(self):
        return {check["name"]: check["status"] for check in self.json["checks"]}

    def expect(self, status):
        assert status in (None, self.status), f"{self.stdout}\n{self.stderr}"
        assert "Traceback" not in self.stderr
        return self


def call(*command, status=0, **options):
    return _run(command, **options).expect(status)


def interrupted(ending, step, *arguments, after=2, **options):
    """An envtool command that gets the signal `ending` in that step, unless it has ended by then."""
    script = Path(__file__).with_name("interrupt.py")
    return call(sys.executable, script, int(ending), step, after, *arguments, status=None, **options)


def failure_log(*command, **options):
    """All that another program prints as it fails."""
    result = _run(command, **options)
    assert result.status != 0
    return result.stdout + result.stderr


def _run(command, env=None, timeout=3000, **options):
    done = subprocess.run(
        [str(word) for word in command],
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        capture_output=True,
        text=True,
        timeout=timeout,
        stdin=subprocess.DEVNULL,
        **options,
    )
    return Result(done.returncode, done.stdout, done.stderr)


def find_python(version):
    """On PATH, or among pyenv's. None if there is none."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    for candidate in filter(None, (shutil.which(f"python{version}"), *pyenv.glob(f"versions/{version}.*/bin/python"))):
        answer = subprocess.run([candidate, "-c", "import sys; print(sys.executable)"], capture_output=True, text=True)
        if answer.returncode == 0:
            return Path(answer.stdout.strip()).resolve()
    return None


def path_without(folder, *hidden, extra=None):
    """Fill `folder` with links to the system's programs, less those whose names begin with one of `hidden`."""
    folder.mkdir()
    programs = {
        path.name: path for parent in ("/sbin", "/usr/sbin", "/bin", "/usr/bin") for path in Path(parent).iterdir()
    }
    for name, path in {**{n: p for n, p in programs.items() if not n.startswith(hidden)}, **(extra or {})}.items():
        (folder / name).symlink_to(path)
    return str(folder)
