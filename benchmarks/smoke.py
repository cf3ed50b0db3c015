"""`envtool smoke` beside its two probes, run bare in the same Python."""

import os
import shutil
from pathlib import Path

from benchmarks.measuring import ENVTOOL, cost, scratch
from envtool import api

PROBES = ("inventory", "onnxruntime_suite")
BARE = """
from envtool_probes import {probe}
from envtool_probes.events import Events, Job
{probe}.run(Job("", "cpu", [0], 60, dict()), Events(print))
"""


def main(folder):
    python = api.build("cpu-ort", prefix=folder / "env").prefix / "bin/python"
    package = Path(api.__file__).parents[1]
    # The probes reach their target as source, so the bare run gets no bytecode either.
    shutil.copytree(package / "smoke/probes", folder / "envtool_probes", ignore=shutil.ignore_patterns("*.pyc"))
    options = {"cwd": folder, "env": {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}}
    bare = sum(cost(python, "-c", BARE.format(probe=name), runs=7, **options).seconds for name in PROBES)
    whole = cost(*ENVTOOL, "smoke", "--python", python, "--device", "cpu", runs=7).seconds
    print(f"smoke: {whole / bare:.1f} times its probes ({whole:.2f} s beside {bare:.2f} s)")


if __name__ == "__main__":
    with scratch() as work:
        main(work)
