"""ONNX Runtime in Python, on one provider."""

from __future__ import annotations

from typing import Any

from . import onnx_model, reference
from .events import Events, Job
from .placement import judge_placement, provider_for
from .runtimes import OnnxRuntime


def run(job: Job, events: Events) -> None:
    cases, provider = reference.cases(), provider_for(job)
    events.plan("import", "provider", "placement", *cases)
    with events.check("import", needed_by_the_rest=True) as details:
        details.append(import_runtime("onnxruntime", events))
    with events.check("provider", needed_by_the_rest=True) as details:
        session = OnnxRuntime(onnx_model.side_by_side(cases), provider, job)
        details.append(provider)
    with events.check("placement", needed_by_the_rest=True) as details:
        outputs = session.run({f"{name}_input": as_array(case.inputs[0]) for name, case in cases.items()})
        details.append(judge_placement(session.profile(), provider))
    for name, case in cases.items():
        with events.check(name) as details:
            details.append(reference.compare(outputs[name].shape, outputs[name].flatten().tolist(), case.expected))


def import_runtime(name: str, events: Events) -> str:
    version = str(__import__(name).__version__)
    events.facts(**{name: version})
    return f"{name} {version}"


def as_array(tensor: reference.Tensor) -> Any:
    import numpy

    return numpy.array(tensor.values, "float32").reshape(tensor.shape)
