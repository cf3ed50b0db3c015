"""The suites, and which of them a target can run on a kind of device."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from envtool.errors import StepError
from envtool.smoke.probe import Probe, run_probe
from envtool.smoke.request import SmokeRequest
from envtool.smoke.targets import Mount, Placement, Target

_TIMEOUT = 300
_PACKAGES = {
    "torch": "torch",
    "onnxruntime": "onnxruntime(-(?!extensions|genai|tools).+)?",
    "onnxruntime-tensorrt": "tensorrt.*",
    "mindspore-lite": "mindspore-lite",
    "mindie": "mindie(-llm|torch)?",
    "mindie-sd": "mindiesd",
}
ONLY_FOR = {"onnxruntime-tensorrt": "cuda", "mindie": "npu", "mindie-sd": "npu"}


@dataclass(frozen=True)
class Inventory:
    packages: Mapping[str, str]
    torch_has_cuda: bool
    can_start_threads: bool
    facts: Mapping[str, str]

    def installed_suites(self) -> list[str]:
        found = [
            suite for suite, names in _PACKAGES.items() if any(re.fullmatch(names, each) for each in self.packages)
        ]
        return [suite for suite in found if suite != "onnxruntime-tensorrt" or "onnxruntime-gpu" in self.packages]

    def suites_for(self, device: str) -> list[str]:
        made_for_it = {
            "npu": {"torch": "torch-npu" in self.packages, "onnxruntime": "onnxruntime-cann" in self.packages},
            "cuda": {
                "torch": self.torch_has_cuda,
                "onnxruntime": "onnxruntime-gpu" in self.packages,
                "mindspore-lite": False,
            },
            "cpu": {},
        }[device]
        return [s for s in self.installed_suites() if made_for_it.get(s, ONLY_FOR.get(s, device) == device)]


def take_inventory(target: Target, log: Path) -> Inventory:
    run = run_probe(target, Probe("inventory"), Placement("cpu"), _TIMEOUT, log)
    if not (events := run.of_kind("inventory")):
        raise StepError(f"{target} does not run as Python 3.7 or later", "\n".join(run.output[-20:]), log)
    return Inventory(events[0]["packages"], events[0]["torch_cuda"], events[0]["threads"], run.facts())


def probe_of(suite: str, request: SmokeRequest) -> Probe:
    if suite == "onnxruntime-tensorrt":
        return Probe("onnxruntime_suite", {"provider": "TensorrtExecutionProvider"})
    options: dict[str, object] = {"provider": request.provider} if request.provider else {}
    if suite != "onnxruntime-cpp":
        return Probe(f"{suite.replace('-', '_')}_suite", options)
    sources = [request.cpp_source] if request.cpp_source else []
    options.update(homes=list(map(str, request.onnxruntime)), source="".join(map(str, sources)))
    # A folder that is not on this machine may be the image's own.
    return Probe("onnxruntime_cpp_suite", options, [Mount(p) for p in (*request.onnxruntime, *sources) if p.exists()])
