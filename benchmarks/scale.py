"""How CPU time and memory grow when the input is ten times the usual one."""

import hashlib
import json
import os
from dataclasses import replace
from pathlib import Path

from benchmarks.measuring import ENVTOOL, cost, scratch
from envtool import api
from envtool.lock.model import Entry
from envtool.smoke.report import Card, Check, SmokeReport
from tests.support.mirror import Mirror


def recipes(count, mirror):
    Path("recipes").mkdir()
    for number in range(count):
        Path(f"recipes/team{number}.yaml").write_text(f"extends: cann8.0-torch2.1\nenv: {{NUMBER: {number}}}")
    os.environ["ENVTOOL_RECIPE_PATH"] = str(Path("recipes").absolute())
    yield ["list"], {}
    yield ["suggest", "soc=910B4", "driver=24.1.0"], {}
    del os.environ["ENVTOOL_RECIPE_PATH"]


def files_in_a_lock(count, mirror):
    Path("app.yaml").write_text("extends: cpu-ort")
    locked, entries = api.lock("app.yaml"), []
    for number in range(count):
        content = mirror.files[f"/{number}"] = b"file %d" % number
        digest, url = hashlib.sha256(content).hexdigest(), f"{mirror.url}/{number}"
        entries.append(Entry("wheel", "pip", f"p{number}", "1", f"p{number}-1.whl", digest, len(content), url=url))
    locked.path.write_text(replace(locked.lock, entries=tuple(entries)).dumps())
    Path("other.lock").write_text(replace(locked.lock, entries=tuple(entries[::2])).dumps())
    yield ["fetch", "app.yaml"], {"runs": 1}
    yield ["diff", locked.path, "other.lock"], {"status": 1}
    yield ["export", "sbom", "app.yaml"], {}


def cards(count, mirror):
    Path("reports").mkdir()
    eight = tuple(Card(f"npu:{number}", str(number), "910B4", "pass") for number in range(8))
    checks = tuple(Check(f"{card.device}/torch/{number}", "pass") for card in eight for number in range(10))
    for node in range(count // 8):
        report = SmokeReport("image", "npu:all", checks, (), {"driver": f"24.{node % 3}"}, "", eight, node=f"n{node}")
        Path(f"reports/{node}.json").write_text(json.dumps(report.as_json()))
    yield ["report", "reports"], {}


def measure(case, count, mirror):
    with scratch() as folder:
        os.environ["ENVTOOL_CACHE_DIR"] = str(folder / "cache")
        return {words[0]: cost(*ENVTOOL, *words, **{"runs": 3, **more}) for words, more in case(count, mirror)}


def main(mirror):
    for case, usual in ((recipes, 30), (files_in_a_lock, 300), (cards, 16)):
        small, large = (measure(case, count, mirror) for count in (usual, 10 * usual))
        for name, one in small.items():
            growth = f"{large[name].cpu / one.cpu:.1f} times the CPU, {large[name].memory / one.memory:.1f} the memory"
            print(f"{name}, from {usual} to {10 * usual} {case.__name__.replace('_', ' ')}: {growth}")


if __name__ == "__main__":
    with Mirror() as server:
        main(server)
