"""Known-good Ascend and CUDA environments: locked, built offline and proven on the device."""

__version__ = "0.1.0"
