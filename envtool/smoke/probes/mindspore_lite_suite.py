"""MindSpore Lite: from ONNX to MindIR, and then inference. The Pad has a model of its own, so that a hang names it."""

from __future__ import annotations

from pathlib import Path

from . import onnx_model, reference
from .events import Events, Job
from .onnxruntime_suite import as_array, import_runtime
from .runtimes import MindSporeLite

_NETWORKS = {"network": onnx_model.network, "pad": onnx_model.window_partition}


def run(job: Job, events: Events) -> None:
    events.plan("import", *(f"{stage}-{name}" for name in _NETWORKS for stage in ("convert", "load", "run")))
    with events.check("import", needed_by_the_rest=True) as details:
        details.append(import_runtime("mindspore_lite", events))
    for name, make in _NETWORKS.items():
        network = make()
        with events.check(f"convert-{name}", needed_by_the_rest=True):
            Path(f"{name}.onnx").write_bytes(network.model)
            mindir = MindSporeLite.convert(f"{name}.onnx", job.device)
        with events.check(f"load-{name}", needed_by_the_rest=True):
            model = MindSporeLite(mindir, job.device, job.card)
        with events.check(f"run-{name}") as details:
            (output,) = model.run({"input": as_array(network.input)}).values()
            details.append(model.prove(job.device))
            details.append(reference.compare(output.shape, output.flatten().tolist(), network.expected))
