"""The inputs of a user's model: given as files or as shapes, or else made up from what the model declares."""

from __future__ import annotations

from typing import Any, Mapping, Sequence

from .events import CheckFailed
from .onnx_graph import Input

CAUSE = "model-inputs-wrong"


def arrays_for(declared: Sequence[Input], given: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Each of `given` has a `file`, or a `shape` and perhaps a `dtype`. One without a `name` is the next input."""
    import numpy

    names = [each.name for each in declared]
    specs: dict[str, Mapping[str, Any]] = {}
    for spec in given:
        if spec.get("file", "").endswith(".npz"):
            specs.update((name, {"array": array}) for name, array in numpy.load(spec["file"]).items())
            continue
        name = spec.get("name") or next((name for name in names if name not in specs), "")
        if name not in names:
            raise CheckFailed(f"the model has no input {name or 'left'}; its inputs are {', '.join(names)}", CAUSE)
        specs[name] = {"array": numpy.load(spec["file"])} if "file" in spec else spec
    random = numpy.random.RandomState(0)
    arrays = {}
    for each in declared:
        spec = specs.get(each.name, {})
        dtype = spec.get("dtype") or each.dtype
        shape = spec.get("shape") or [size or 1 for size in each.shape]
        if "array" in spec:
            arrays[each.name] = spec["array"].astype(each.dtype or spec["array"].dtype)
        elif not dtype and not spec:
            raise CheckFailed(
                f"the model does not say what {each.name} is; give --input {each.name}=1x3x224x224", CAUSE
            )
        elif (dtype or "float").startswith("float"):
            arrays[each.name] = numpy.asarray(random.random_sample(shape)).astype(dtype or "float32")
        else:
            arrays[each.name] = numpy.ones(shape, dtype)  # a valid token, index, length and mask
    return arrays


def describe(arrays: Mapping[str, Any]) -> list[str]:
    return [f"{name} {'x'.join(map(str, array.shape))} {array.dtype}" for name, array in arrays.items()]
