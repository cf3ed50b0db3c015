"""The user's own model, on the device and beside the CPU."""

from __future__ import annotations

import importlib.util
import io
import statistics
import time
import traceback
from pathlib import Path
from typing import Any, Mapping

from . import placement
from .events import CheckFailed, CheckSkipped, Events, Job
from .model_inputs import CAUSE, arrays_for, describe
from .onnx_graph import Graph, Input
from .onnxruntime_suite import import_runtime
from .runtimes import Arrays, MindSporeLite, OnnxRuntime, TorchScript
from .torch_device import import_torch

_WARM_RUNS, _WARM_SECONDS = 20, 3


def run(job: Job, events: Events) -> None:
    probe = _Probe(job, events)
    events.plan("import", "inputs", "cpu", "load", "run", "placement", "values", "latency")
    with events.check("import", needed_by_the_rest=True) as details:
        probe.import_runtime(details)
    with events.check("inputs", needed_by_the_rest=True) as details:
        probe.prepare()
        details.extend(describe(probe.arrays))
    expected: Arrays = {}
    times: dict[str, float] = {}
    with events.check("cpu", needed_by_the_rest=True):
        expected, times = probe.on_the_cpu()
    with events.check("load", needed_by_the_rest=True):
        model = probe.load(probe.path, probe.runtime, job.device)
    with events.check("run", needed_by_the_rest=True):
        outputs, times["first_ms"] = _timed(model, probe.arrays)
    with events.check("placement") as details:
        details.append(probe.prove(model))
    with events.check("values") as details:
        details.append(_compare(outputs, expected, job.options["tolerance"], events))
    with events.check("latency") as details:
        if "cut" in job.options:
            raise CheckSkipped("only a part of the model ran")
        times["warm_ms"] = _warm_time(model, probe.arrays)
        events.measure(**times)
        details.append("first {first_ms:.1f} ms, warm {warm_ms:.1f} ms".format(**times))
        if expected:
            details.append("on the CPU {cpu_first_ms:.1f} and {cpu_warm_ms:.1f} ms".format(**times))


class _Probe:
    def __init__(self, job: Job, events: Events) -> None:
        self._job, self._events = job, events
        self.path: str = job.options["path"]
        self.runtime: str = job.options["runtime"]
        self._is_onnx = job.options["format"] == "onnx"
        self.arrays: dict[str, Any] = {}

    def import_runtime(self, details: list[str]) -> None:
        if self.runtime == "torch":
            self._torch = import_torch(self._job.device, self._events, details)
        else:
            details.append(import_runtime(self.runtime.replace("-", "_"), self._events))

    def prepare(self) -> None:
        given = self._job.options["inputs"]
        if self._is_onnx:
            graph = Graph(Path(self.path))
            self.arrays = arrays_for(graph.inputs, given)
            if "cut" in self._job.options:
                self._cut(graph, *self._job.options["cut"])
        elif self.runtime == "torch":
            names = self.load(self.path, "torch", "cpu").names
            self.arrays = arrays_for([Input(name, [], "") for name in names[: len(given) or 1]], given)
        else:
            self.arrays = arrays_for(self.load(self.path, self.runtime, self._job.device).inputs, given)

    def load(self, path: str, runtime: str, device: str, provider: str = "") -> Any:
        if runtime == "torch":
            return TorchScript(path, self._torch, device, self._job.card, self._events)
        if runtime == "onnxruntime":
            return OnnxRuntime(path, provider or placement.provider_for(self._job), self._job)
        if self._is_onnx:
            shapes = {each.name: self.arrays[each.name].shape for each in Graph(Path(path)).inputs}
            path = MindSporeLite.convert(path, device, {name: shape for name, shape in shapes.items() if shape})
        return MindSporeLite(path, device, self._job.card)

    def on_the_cpu(self) -> tuple[Arrays, dict[str, float]]:
        """It comes first, so that a fault of the model or of its inputs is not blamed on the device."""
        if self._job.device == "cpu" and self._job.options.get("provider", placement.CPU) == placement.CPU:
            raise CheckSkipped("the CPU is the device")
        if self._job.options["format"] == "mindir" and self._job.device == "npu":
            raise CheckSkipped("a MindIR for Ascend does not run there; give its ONNX model to compare")
        try:
            model = self._cpu_model(self.path)
            outputs, first = _timed(model, self.arrays)
        except Exception as error:
            traceback.print_exc()
            reason = str(error).strip().splitlines()[-1:]
            raise CheckFailed(f"it fails on the CPU too: {''.join(reason)[:300]}", CAUSE) from None
        if isinstance(model, OnnxRuntime):
            model.profile()
        warm = 0.0 if "cut" in self._job.options else _warm_time(model, self.arrays)
        return outputs, {"cpu_first_ms": first, "cpu_warm_ms": warm}

    def prove(self, model: Any) -> str:
        if isinstance(model, MindSporeLite):
            return model.prove(self._job.device)
        if isinstance(model, TorchScript):
            return f"the results are on {self._job.device}"  # its run has checked that; fallbacks show in the log
        profile, provider = model.profile(), placement.provider_for(self._job)
        self._events.measure(cpu_operators={} if provider == placement.CPU else placement.on_cpu(profile))
        return placement.judge_placement(profile, provider, self._job.options["expected_fallbacks"], strict=False)

    def _cpu_model(self, path: str) -> Any:
        has_other = self._is_onnx and importlib.util.find_spec("onnxruntime")
        return self.load(path, "onnxruntime" if has_other else self.runtime, "cpu", placement.CPU)

    def _cut(self, graph: Graph, kind: str, index: int) -> None:
        """Go on with the `first` nodes through that one, with that one `alone`, or with it and its `ancestors`."""
        import numpy

        feeding, names = graph.feeding(index) if kind == "alone" else (None, [])
        values = {}
        if feeding:
            Path("feeding.onnx").write_bytes(feeding)
            values = dict(zip(names, _in_order(self._cpu_model("feeding.onnx").run(self.arrays), names)))
        self.arrays.update(values)
        model = graph.first(index + 1) if kind == "first" else graph.up_to(index, values)
        self.path = "cut.onnx"
        Path(self.path).write_bytes(model)
        self.arrays = {each.name: self.arrays[each.name] for each in Graph(Path(self.path)).inputs}
        if kind != "first":
            content = io.BytesIO()
            numpy.savez_compressed(content, **self.arrays)
            self._events.file("onnx", model)
            self._events.file("npz", content.getvalue())


def _timed(model: Any, arrays: Arrays) -> tuple[Arrays, float]:
    began = time.perf_counter()
    outputs = model.run(arrays)
    return outputs, (time.perf_counter() - began) * 1000


def _warm_time(model: Any, arrays: Arrays) -> float:
    times = [_timed(model, arrays)[1]]
    while len(times) < _WARM_RUNS and sum(times) < _WARM_SECONDS * 1000:
        times.append(_timed(model, arrays)[1])
    return statistics.median(times)


def _in_order(outputs: Mapping[str, Any], names: list[str]) -> list[Any]:
    """A converter may rename the outputs, and then keeps their order."""
    return [outputs[name] for name in names] if set(names) <= set(outputs) else list(outputs.values())


def _compare(outputs: Arrays, expected: Arrays, tolerance: float, events: Events) -> str:
    import numpy

    if not expected:
        if not all(numpy.isfinite(each).all() for each in outputs.values() if getattr(each, "dtype", "O") != "O"):
            raise CheckFailed("the result holds NaN or infinity", "wrong-values")
        raise CheckSkipped("they are finite, and there is nothing to compare them with")
    if len(outputs) != len(expected):
        raise CheckFailed(f"there are {len(outputs)} outputs, and {len(expected)} on the CPU", "wrong-values")
    errors = {"": 0.0}
    for (name, right), found in zip(expected.items(), _in_order(outputs, list(expected))):
        if isinstance(right, numpy.ndarray) and right.size + found.size:
            if found.size != right.size:
                raise CheckFailed(f"{name} has the shape {found.shape}, and {right.shape} on the CPU", "wrong-values")
            errors[name] = _error(found.reshape(right.shape), right, numpy)
    name = max(errors, key=errors.__getitem__)
    events.measure(error=min(errors[name], 1e30))
    if errors[name] > tolerance:
        raise CheckFailed(f"{name} is off by {errors[name]:.1%}, and {tolerance:.1%} is allowed", "wrong-values")
    return f"error {errors[name]:.0e} against the CPU"


def _error(found: Any, right: Any, numpy: Any) -> float:
    """Of the largest value; for labels and indexes, the share that differs."""
    if right.dtype.kind != "f":
        return float((found != right).mean())
    finite = numpy.isfinite(right)
    if (numpy.isfinite(found) != finite).any():
        return float("inf")
    found, right = found[finite].astype("float64"), right[finite].astype("float64")
    return float(abs(found - right).max(initial=0) / (abs(right).max(initial=0) or 1))
