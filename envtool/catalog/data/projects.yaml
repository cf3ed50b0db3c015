# What the projects that envtool can compile need, from release `since` on. `requires` is what their wheels will ask
# for. The least cmake is read from the source tree; `disk` is an estimate in GB, and so only warns.
- name: onnxruntime
  since: "1.0"
  requires: [numpy, protobuf, flatbuffers]
  build_pip: ["cmake<4", ninja, packaging, setuptools, wheel]
  disk: 8
  source: &ort https://onnxruntime.ai/docs/build/inferencing.html
- name: onnxruntime
  since: "1.12"
  requires: &ort-requires [coloredlogs, flatbuffers, numpy, packaging, protobuf, sympy]
  build_pip: &ort-tools ["cmake<4", ninja, psutil, setuptools, wheel]
  gcc: 7
  disk: 8
  source: *ort
- {name: onnxruntime, since: "1.19", requires: *ort-requires, build_pip: *ort-tools, gcc: 9, disk: 8, source: *ort}
- {name: onnxruntime, since: "1.22", requires: *ort-requires, build_pip: *ort-tools, gcc: 11, disk: 8, source: *ort}
- name: torch
  since: "1.0"
  requires: [future, numpy, typing-extensions]
  build_pip: &torch-tools ["cmake<4", ninja, packaging, pyyaml, requests, "setuptools<80", six, typing-extensions, wheel]
  disk: 20
  source: &torch https://github.com/spack/spack-packages
- name: torch
  since: "2.0"
  requires: &torch-requires [filelock, fsspec, jinja2, networkx, numpy, setuptools, sympy, typing-extensions]
  build_pip: *torch-tools
  disk: 20
  source: *torch
- {name: torch, since: "2.2", requires: *torch-requires, build_pip: *torch-tools, gcc: 9, disk: 20, source: *torch}
- name: torch
  since: "2.14"
  requires: *torch-requires
  build_pip: [build, "cmake<4", ninja, packaging, pyyaml, requests, "scikit-build-core>=1", six]
  gcc: 11
  disk: 20
  source: https://github.com/pytorch/pytorch/issues/180248
- name: torch_npu
  since: "1.8"
  requires: [numpy, pyyaml]
  build_pip: ["cmake<4", ninja, packaging, patchelf, "setuptools<80", wheel]
  disk: 10
  source: https://github.com/Ascend/pytorch/blob/0296ffac1f04/ci/docker/ARM/Dockerfile
