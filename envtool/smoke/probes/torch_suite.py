"""torch on an NPU, a GPU or the CPU."""

from __future__ import annotations

import os
from typing import Any

from . import reference
from .events import CheckFailed, Events, Job


def run(job: Job, events: Events) -> None:
    cases = reference.cases()
    events.plan("import", "device", *cases)
    with events.check("import", needed_by_the_rest=True) as details:
        # From 2.5, torch would load torch_npu by itself, and fail without CANN even when asked for the CPU.
        os.environ["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "0"
        import torch

        versions = {"torch": str(torch.__version__)}
        if job.device == "npu":
            import torch_npu

            versions["torch_npu"] = torch_npu.__version__
        events.facts(**versions)
        details.extend(f"{name} {version}" for name, version in versions.items())
    with events.check("device", needed_by_the_rest=True) as details:
        details.append("cpu" if job.device == "cpu" else _open_device(torch, job, events))
    operators = {"add": torch.add, "matmul": torch.mm, "conv": torch.nn.functional.conv2d}
    for name, case in cases.items():
        with events.check(name) as details, torch.no_grad():
            result = _compute(torch, job, operators[name], case)
            details.append(f"on {result.device}")
            details.append(reference.compare(result.shape, result.cpu().flatten().tolist(), case.expected))


def _open_device(torch: Any, job: Job, events: Events) -> str:
    backend = getattr(torch, job.device)
    if job.device == "cuda":
        backend.init()  # raises with the reason, where is_available() only says no
    count = backend.device_count()
    if count == 0:
        raise CheckFailed(f"torch sees no {job.device} device", "no-device")
    if job.card >= count:
        cause = "npu-visible-devices" if job.device == "npu" else "no-device"
        raise CheckFailed(f"there is no {job.device}:{job.card}; torch sees {count}, numbered from 0", cause)
    backend.set_device(job.card)
    if job.device == "npu":
        # Use the prebuilt kernels, as real models do. Compiling operators instead would hide that they are missing.
        backend.set_compile_mode(jit_compile=False)
        backend.config.allow_internal_format = False
    name = str(backend.get_device_name(job.card))
    events.facts(chip=name)
    return name


def _compute(torch: Any, job: Job, operator: Any, case: reference.Case) -> Any:
    device = torch.device("cpu" if job.device == "cpu" else f"{job.device}:{job.card}")
    inputs = [torch.tensor(each.values, dtype=torch.float32).reshape(each.shape).to(device) for each in case.inputs]
    if job.device == "cpu":
        return operator(*inputs)
    backend = getattr(torch, job.device)
    before = backend.memory_allocated(job.card)
    result = operator(*inputs)
    backend.synchronize()  # launches are asynchronous, so their errors come only now
    if result.device != device or backend.memory_allocated(job.card) <= before:
        raise CheckFailed(f"the result is on {result.device}, and took no memory on {device}", "op-cpu-fallback")
    return result
