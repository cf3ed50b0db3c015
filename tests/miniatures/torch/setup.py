import os
from pathlib import Path

from build_tools import cmake, from_environment, write_wheel

cmake(".", "build", {**from_environment(), "ABI": os.environ.get("_GLIBCXX_USE_CXX11_ABI", "1")})
files = {f"torch/lib/{path.name}": path for path in Path("build").glob("*.so")}
files[f"torch/share/cmake/Caffe2/Caffe2Targets-{from_environment()['CMAKE_BUILD_TYPE'].lower()}.cmake"] = ""
write_wheel(
    "dist", "torch", os.environ["PYTORCH_BUILD_VERSION"], {**files, "torch/__init__.py": Path("torch/__init__.py")}
)
