"""A stand-in for CANN's operator compiler. It needs what the real one needs."""

import importlib
import os

import numpy

for name in ("absl", "attr", "cloudpickle", "decorator", "ml_dtypes", "psutil", "scipy", "sympy", "tornado", "yaml"):
    importlib.import_module(name)

FLOAT = numpy.float_  # gone in NumPy 2


def start():
    os.makedirs("kernel_meta", exist_ok=True)
