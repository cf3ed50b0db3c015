"""What a command costs."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import envtool

ENVTOOL = (sys.executable, "-m", "envtool")


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    """Seconds, with those of its children."""
    memory: float
    """The peak of its largest process, in MB."""
    output: str


def cost(*command, status=0, runs=1, **options):
    """Each figure is the least of its runs."""
    found = [_run([str(word) for word in command], status, options) for _ in range(runs)]
    return Cost(*(min(figures) for figures in zip(*found)))


def _run(command, status, options):
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
        _, ending, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(ending)
        output.seek(0)
        text = output.read()
    assert child.returncode == status, f"{command}:\n{text[-3000:]}"
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000, text


@contextmanager
def scratch():
    """A working folder, which also holds envtool's data."""
    compileall.compile_dir(Path(envtool.__file__).parent, quiet=2)  # as pip does, and an editable install does not
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ENVTOOL_DATA_DIR"] = f"{folder}/data"
        os.chdir(folder)
        try:
            yield Path(folder)
        finally:
            os.chdir(before)
