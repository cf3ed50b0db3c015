"""The CPU time of the quick commands, beside that of NVIDIA's hpccm and Huawei's msprechecker. None has a network."""

import sys
import venv
from pathlib import Path

from benchmarks.measuring import cost, scratch

OFFLINE = ("unshare", "--map-root-user", "--net")
TWO_STAGES = """
Stage0 += baseimage(image="debian:12", _distro="ubuntu22", _as="build")
Stage0 += gnu()
Stage0 += python(devel=True, python2=False)
Stage0 += pip(packages=["torch==2.1.0", "torch_npu==2.1.0.post10"], pip="pip3")
Stage1 += baseimage(image="debian:12", _distro="ubuntu22")
Stage1 += Stage0.runtime(_from="build")
"""


def peer(name, version):
    venv.create(name, with_pip=True)
    cost(f"{name}/bin/pip", "install", f"{name}=={version}")
    return f"{name}/bin/{name}"


def compare(name, command, other):
    turns = [(cost(*OFFLINE, *command), cost(*OFFLINE, *other.split())) for _ in range(11)]
    ours, theirs = (min(each.cpu for each in costs) * 1000 for costs in zip(*turns))
    print(f"{name}: {ours / theirs:.2f} times `{other.split('/')[-1]}` ({ours:.0f} ms beside {theirs:.0f} ms)")


def main():
    hpccm, msprechecker = peer("hpccm", "26.5.0"), peer("msprechecker", "0.4.0")
    Path("recipe.py").write_text(TWO_STAGES)
    pairs = {
        "--help": f"{hpccm} --version",
        "list": f"{hpccm} --version",
        "check cann8.0-torch2.1": f"{hpccm} --version",
        "render cann8.0-torch2.1": f"{hpccm} --recipe recipe.py",
        "doctor --engine docker": f"{msprechecker} precheck",
        "doctor --engine podman": f"{msprechecker} precheck",
    }
    envtool = Path(sys.executable).with_name("envtool")
    for arguments, other in pairs.items():
        compare(arguments, (envtool, *arguments.split()), other)
    for libraries in ("click, yaml, packaging.requirements", "click, yaml, packaging.requirements, jinja2"):
        script = f"import gc, os; gc.disable(); import {libraries}; os._exit(0)"
        compare(f"only importing {libraries}", (sys.executable, "-c", script), f"{hpccm} --version")


if __name__ == "__main__":
    with scratch():
        main()
