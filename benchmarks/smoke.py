"""`envtool smoke` beside its two probes, run bare in the same Python."""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from envtool import api

PROBES = ("inventory", "onnxruntime_suite")
BARE = """
from envtool_probes import {probe}
from envtool_probes.events import Events, Job
{probe}.run(Job("", "cpu", [0], 60, dict()), Events(print))
"""


def best_time(*command, **options):
    times = []
    for _ in range(7):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True, **options)
        times.append(time.perf_counter() - began)
    return min(times)


def main(folder):
    python = api.build("cpu-ort", prefix=folder / "env").prefix / "bin/python"
    package = Path(api.__file__).parents[1]
    compileall.compile_dir(package, quiet=2)  # as pip does, which an editable install leaves out
    # The probes reach their target as source, so the bare run gets no bytecode either.
    shutil.copytree(package / "smoke/probes", folder / "envtool_probes", ignore=shutil.ignore_patterns("*.pyc"))
    options = {"cwd": folder, "env": {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}}
    bare = sum(best_time(python, "-c", BARE.format(probe=name), **options) for name in PROBES)
    whole = best_time(sys.executable, "-m", "envtool", "smoke", "--python", python, "--device", "cpu")
    print(f"smoke: {whole / bare:.1f} times its probes ({whole:.2f} s beside {bare:.2f} s)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ENVTOOL_DATA_DIR"] = f"{scratch}/data"
        main(Path(scratch))
