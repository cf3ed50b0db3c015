"""ONNX Runtime. It falls back to the CPU without raising, so the proof is its profile, node by node."""

from __future__ import annotations

import json
from typing import Any, Iterable, Mapping

from . import onnx_model, reference
from .events import CheckFailed, Events, Job

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider", "npu": "CANNExecutionProvider"}


def run(job: Job, events: Events) -> None:
    cases, provider = reference.cases(), _PROVIDERS[job.device]
    events.plan("import", "provider", "placement", *cases)
    with events.check("import", needed_by_the_rest=True) as details:
        import numpy
        import onnxruntime

        events.facts(onnxruntime=onnxruntime.__version__)
        details.append(f"onnxruntime {onnxruntime.__version__}")
    with events.check("provider", needed_by_the_rest=True) as details:
        session = _session(onnxruntime, onnx_model.model(cases), provider, job)
        details.append(provider)
    with events.check("placement", needed_by_the_rest=True) as details:
        fed = {name: case.inputs[0] for name, case in cases.items()}
        inputs = {f"{name}_input": numpy.array(t.values, "float32").reshape(t.shape) for name, t in fed.items()}
        outputs = session.run(list(cases), inputs)
        with open(session.end_profiling(), encoding="utf-8") as profile:
            details.append(judge_placement(json.load(profile), provider))
    for (name, case), output in zip(cases.items(), outputs):
        with events.check(name) as details:
            details.append(reference.compare(output.shape, output.flatten().tolist(), case.expected))


def _session(onnxruntime: Any, model: bytes, provider: str, job: Job) -> Any:
    built_with = onnxruntime.get_available_providers()
    if provider not in built_with:
        cause = "ort-cpu-package-shadows-gpu" if job.device == "cuda" else "framework-missing"
        raise CheckFailed(f"this ONNX Runtime has no {provider}, only {', '.join(built_with)}", cause)
    options = onnxruntime.SessionOptions()
    options.enable_profiling = True
    options.intra_op_num_threads = 2  # by default it pins a thread to each core, which a container may forbid
    settings = {} if job.device == "cpu" else {"device_id": str(job.card)}
    session = onnxruntime.InferenceSession(model, options, providers=[provider], provider_options=[settings])
    session.disable_fallback()
    if provider not in session.get_providers():
        raise CheckFailed(f"{provider} did not load, and the session fell back to the CPU")
    return session


def judge_placement(profile: Iterable[Mapping[str, Any]], provider: str) -> str:
    nodes = [
        (event["args"]["op_name"], event["args"]["provider"])
        for event in profile
        if event.get("cat") == "Node" and event["name"].endswith("_kernel_time")
    ]
    work = [(operator, place) for operator, place in nodes if not operator.startswith("Memcpy")]
    elsewhere = [f"{operator} on {place}" for operator, place in work if place != provider]
    if elsewhere or not work:
        raise CheckFailed(f"the profile shows {', '.join(elsewhere) or 'no work at all'}", "op-cpu-fallback")
    return f"{len(work)} of {len(work)} nodes on {provider}"
