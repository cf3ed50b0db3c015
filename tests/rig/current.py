"""A current torch_npu with the real MindIE-SD, in a plain virtual environment beside a CANN of the rig's."""

import shutil

from envtool.platforms import Platform
from tests.rig.runtime import compile_runtime
from tests.support.environments import environment

PACKAGES = ("torch==2.13.0", "numpy", "pyyaml", "setuptools<80", "einops", "safetensors", "strenum", "wcmatch", "pyzmq")
WITHOUT_THEIR_NEEDS = ("torch-npu==2.13.0", "mindiesd==3.1.0")
KERNELS = "mindiesd/ops/vendors/aie_ascendc/op_api/lib/libcust_opapi.so"


class CurrentStack:
    def __init__(self, folder):
        self.python = environment(PACKAGES, no_deps=WITHOUT_THEIR_NEEDS)
        (self.site,) = self.python.parents[1].glob("lib/python*/site-packages")
        self.cann = folder / "cann"
        compile_runtime(self.site, Platform.host(), self.cann / "lib64")
        self.hal = (self.cann / "lib64/libascend_hal.so").rename(folder / "libascend_hal.so")
        for name in ("runtime", "compiler", "python", "opp/built-in/op_impl/ai_core/tbe/kernel/ascend910b"):
            (self.cann / name).mkdir(parents=True)
        (self.cann / "python/tbe.py").write_text("def start(): pass")
        # MindIE-SD's kernels are the one part of it that needs the real CANN.
        self.mindie = folder / "mindie"
        shutil.copytree(self.site / "mindiesd", self.mindie / "mindiesd", ignore=shutil.ignore_patterns("*.o"))
        shutil.copy(self.cann / "lib64/libmindie_kernels.so", self.mindie / KERNELS)

    def variables(self, driver_root):
        return {
            "ASCEND_HOME_PATH": self.cann,
            "ASCEND_OPP_PATH": self.cann / "opp",
            "LD_LIBRARY_PATH": f"{self.cann}/lib64:{driver_root}/usr/local/Ascend/driver/lib64/driver",
            "PYTHONPATH": f"{self.cann}/python:{self.mindie}",
        }
