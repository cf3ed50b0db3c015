"""A stand-in for MindSpore Lite's Ascend backend, as a `sitecustomize`: the real converter and CPU kernels do the work.

It loads the library in RIG_RUNTIME, and hangs on a model that has the operator in RIG_HANGS_ON until it is interrupted.
"""

import ctypes
import os
import time

import mindspore_lite as lite

convert, build, predict = lite.Converter.convert, lite.Model.build_from_file, lite.Model.predict


def convert_for_the_cpu(converter, *arguments):
    plain = lite.Converter()
    plain.save_type, plain.input_shape = converter.save_type, converter.input_shape
    convert(plain, *arguments)
    with open(arguments[1], "rb") as source, open(f"{arguments[2]}.mindir.source", "wb") as copy:
        copy.write(source.read())


def build_on_the_cpu(model, path, kind, context):
    if context.target == ["ascend"]:
        ctypes.CDLL(os.environ.get("RIG_RUNTIME"))
        with open(f"{path}.source", "rb") as source:
            operator = os.environ.get("RIG_HANGS_ON", "no operator").encode()
            model.hangs = b'"' + bytes([len(operator)]) + operator in source.read()  # a node's op_type field
        context.target = ["cpu"]
    build(model, path, kind, context)


def predict_or_hang(model, inputs):
    try:
        time.sleep(3600 if getattr(model, "hangs", False) else 0)
    except KeyboardInterrupt:
        raise RuntimeError("Aicore kernel execute failed, fault kernel_name=te_padv3, result = 507011") from None
    return predict(model, inputs)


lite.Converter.convert, lite.Model.build_from_file, lite.Model.predict = (
    convert_for_the_cpu,
    build_on_the_cpu,
    predict_or_hang,
)
