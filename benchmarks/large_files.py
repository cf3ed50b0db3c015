"""Fetching, bundling and diffing a file of 5 GB, beside `sha256sum` on it. It needs 25 GB of disk."""

import json
import os
import random
import tarfile
from dataclasses import replace
from pathlib import Path

from benchmarks.measuring import ENVTOOL, cost, scratch
from envtool import api
from envtool.lock.model import Entry
from envtool.platforms import Platform
from tests.support.mirror import Mirror

SIZE = 5 * 10**9
FILE = "large-1-py3-none-any.whl"


def image(name, file):
    with tarfile.open("layer.tar", "w") as layer:
        layer.add(file, "file")
    Path("config").write_text('{"architecture": "arm64"}')
    Path("manifest.json").write_text(json.dumps([{"Config": "config", "Layers": ["layer.tar"]}]))
    with tarfile.open(name, "w") as archive:
        for member in ("layer.tar", "config", "manifest.json"):
            archive.add(member)
            os.unlink(member)
    return name


def main(mirror):
    block = random.Random(0).randbytes(10**7)
    with open(FILE, "wb") as file:
        file.writelines([block] * (SIZE // len(block)))
    os.sync()
    baseline = cost("sha256sum", FILE)

    def show(name, *arguments, status=0):
        ours = cost(*ENVTOOL, name, *arguments, status=status)
        times = f"{ours.seconds:.0f} s beside {baseline.seconds:.0f} s"
        print(f"{name}: {ours.seconds / baseline.seconds:.2f} times sha256sum ({times}), {ours.memory:.0f} MB")
        os.sync()

    Path("app.yaml").write_text("extends: cpu-ort")
    bundle = ("app.yaml", "-o", "app.tar", "--platform", Platform.host())
    cost(*ENVTOOL, "bundle", *bundle)  # brings the small files
    locked, mirror.files[f"/{FILE}"] = api.lock("app.yaml"), Path(FILE)
    large = Entry("wheel", "pip", "large", "1", FILE, baseline.output[:64], SIZE, url=f"{mirror.url}/{FILE}")
    locked.path.write_text(replace(locked.lock, entries=(*locked.lock.entries, large)).dumps())
    show("fetch", "app.yaml")
    show("bundle", *bundle)
    os.unlink("app.tar")
    images = image("large.tar", FILE), image("small.tar", "app.yaml")
    os.sync()
    show("diff", *images, status=1)


if __name__ == "__main__":
    with scratch() as folder, Mirror() as server:
        os.environ["ENVTOOL_CACHE_DIR"] = str(folder / "cache")
        main(server)
