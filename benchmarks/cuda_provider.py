"""Compiles ONNX Runtime's CUDA provider from Debian's sources, on a base with conda-forge's CUDA 12 and cuDNN."""

import subprocess
import sys

import yaml

from envtool import api
from envtool.cli.display import new_display
from envtool.engine.find import find_engine
from envtool.progress import reporting_to
from envtool.settings import load_settings

BASE = "envtool/cuda-provider-base:12.8"
TOOLKIT = (
    "cuda-version=12.8 cuda-nvcc-impl cuda-nvrtc-dev cudnn=9 libcublas-dev libcufft-dev libcurand-dev libcusparse-dev"
)
DOCKERFILE = """\
FROM {image}
RUN rm -r /opt/venv /etc/envtool
COPY toolkit /usr/local/cuda
COPY cudnn-frontend /opt/cudnn-frontend
# glibc 2.41 declares these functions too, and as noexcept.
RUN sed -Ei 's/^(extern .* (sin|cos)pif?[(].*[)]);/\\1 noexcept;/' /usr/local/cuda/*/*/include/crt/math_functions.h
"""
FRONTEND = """\
add_library(cudnn_frontend INTERFACE)
target_include_directories(cudnn_frontend INTERFACE include)
"""


def build_base(folder, packages):
    (folder / "tools.yaml").write_text(yaml.safe_dump({"extends": "cpu-ort", "os": "debian13", "apt": packages}))
    image, context = api.build(folder / "tools.yaml").image, folder / "context"
    conda = ["micromamba", "create", "--quiet", "--yes", "--channel=conda-forge", f"--prefix={context / 'toolkit'}"]
    subprocess.run([*conda, *TOOLKIT.split()], check=True)
    pip = ["install", "--quiet", "--no-deps", f"--target={context / 'cudnn-frontend'}", "nvidia-cudnn-frontend==1.7.0"]
    subprocess.run([sys.executable, "-m", "pip", *pip], check=True)
    (context / "cudnn-frontend/CMakeLists.txt").write_text(FRONTEND)
    (context / "Dockerfile").write_text(DOCKERFILE.format(image=image))
    subprocess.run([find_engine(load_settings().engine).name, "build", f"--tag={BASE}", context], check=True)


def main(folder):
    parent = api.load("source-ort-debian")
    build = parent.compile["onnxruntime"]
    if not find_engine(load_settings().engine).image(BASE):
        build_base(folder, ["ccache", "g++", "git", "make", "patch", "python3-dev", *build.build_apt])
    api.fetch(parent)
    (source,) = load_settings().cache_dir.glob("files/*/onnxruntime_1.21.0*.orig.tar.*")
    provider = {
        "archive": source.as_uri(),
        "sha256": source.parent.name,
        "outputs": "cuda-provider",
        "cuda_architectures": "8.6",
        "flags": ["--disable_contrib_ops"],
        "defines": {"FETCHCONTENT_SOURCE_DIR_CUDNN_FRONTEND": "/opt/cudnn-frontend"},
    }
    recipe = {"extends": parent.name, "base": BASE, "cuda": "12.8", "cudnn": "9", "compile": {"onnxruntime": provider}}
    (folder / "cuda-provider.yaml").write_text(yaml.safe_dump(recipe))
    (built,) = api.compile(folder / "cuda-provider.yaml")
    library = built.folder / "lib/libonnxruntime_providers_cuda.so"
    inspection = api.inspect(library, ["provider=cuda", "sm=86", "cuda=12", "cudnn=9", "unresolved=0"])
    assert inspection.passed, inspection.findings
    assert not api.inspect(library, ["sm=90"]).passed
    print(f"the CUDA provider for sm_86: {built.record['seconds']} s, {library.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    work = load_settings().cache_dir / "benchmarks"  # a lasting place, so that a compile that was stopped goes on
    work.mkdir(parents=True, exist_ok=True)
    with reporting_to(new_display()):
        main(work)
