"""torch+cpu for x86_64 is on no index that the tests may use, so the rig serves PyPI's CUDA build under its name."""

import shutil
import zipfile
from dataclasses import replace

from envtool.lock.fetch import fetch
from envtool.lock.model import Lock
from envtool.lock.wheels import resolve_wheels


def relabelled_torch(workspace, entry, target):
    """Return the wheel, and the NVIDIA packages that it needs and that a test recipe must therefore add."""
    version = entry.version.removesuffix("+cpu")
    recipe = replace(workspace.recipes.load("cpu-ort"), stack={"torch": version})
    entries = resolve_wheels(workspace, recipe, target, prefer={}, hold={})
    (original,) = fetch(workspace, Lock(target, {}, ()), [each for each in entries if each.name == "torch"]).values()

    def relabel(output):
        with zipfile.ZipFile(original) as source, zipfile.ZipFile(output, "w") as wheel:
            for member in source.infolist():
                copy = zipfile.ZipInfo(member.filename.replace(f"-{version}.d", f"-{entry.version}.d"))
                copy.external_attr = member.external_attr
                if member.filename.endswith((".dist-info/METADATA", ".dist-info/RECORD")):
                    text = (
                        source.read(member).decode().replace(f"\nVersion: {version}\n", f"\nVersion: {entry.version}\n")
                    )
                    wheel.writestr(copy, text.replace(f"torch-{version}.d", f"torch-{entry.version}.d"))
                else:
                    with source.open(member) as content, wheel.open(copy, "w") as written:
                        shutil.copyfileobj(content, written, 1 << 20)

    extras = [f"{e.name}=={e.version}" for e in entries if e.name.startswith(("nvidia-", "triton"))]
    return workspace.cache.derived(f"relabelled-{original.parent.name}", entry.file, relabel), extras
