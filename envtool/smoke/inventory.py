"""Which suites a target can run on a kind of device."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from envtool.errors import StepError
from envtool.smoke.probe import run_probe
from envtool.smoke.targets import Placement, Target

_TIMEOUT = 300


@dataclass(frozen=True)
class Inventory:
    packages: Mapping[str, str]
    torch_has_cuda: bool
    can_start_threads: bool
    facts: Mapping[str, str]

    def installed_suites(self) -> list[str]:
        runtimes = [name for name in self.packages if name.split("-")[0] == "onnxruntime"]
        has_runtime = bool(set(runtimes) - {"onnxruntime-extensions", "onnxruntime-genai", "onnxruntime-tools"})
        return [suite for suite, there in (("torch", "torch" in self.packages), ("onnxruntime", has_runtime)) if there]

    def suites_for(self, device: str) -> list[str]:
        made_for_it = {
            "npu": {"torch": "torch-npu" in self.packages, "onnxruntime": "onnxruntime-cann" in self.packages},
            "cuda": {"torch": self.torch_has_cuda, "onnxruntime": "onnxruntime-gpu" in self.packages},
        }
        return [suite for suite in self.installed_suites() if device == "cpu" or made_for_it[device][suite]]


def take_inventory(target: Target, log: Path) -> Inventory:
    run = run_probe(target, "inventory", Placement("cpu"), _TIMEOUT, log)
    if not (events := run.of_kind("inventory")):
        raise StepError(f"{target} does not run as Python 3.7 or later", "\n".join(list(run.output)[-20:]), log)
    return Inventory(events[0]["packages"], events[0]["torch_cuda"], events[0]["threads"], run.facts())
