description: PyTorch 2.6 for the CPU, compiled from Debian's sources against Debian's libraries
platforms: [linux/amd64, linux/arm64]
os: debian13
torch: 2.6.0
numpy: ">=2"
apt: [
  libblas3, libcpp-httplib0.18, libcpuinfo0, libfmt10, liblapack3, libonnx1t64, libprotobuf32t64,
  libpthreadpool0, libsleef3,
]
compile:
  torch:
    debian_source: pytorch
    debian_patches: true
    system_libraries: true
    optimisation: 0
    patches: [patches/torch-debian.patch]
    defines:
      CMAKE_PROJECT_Torch_INCLUDE: cmake/debian.cmake
      CC: clang
      CXX: clang++
      USE_PRECOMPILED_HEADERS: 1
      CCACHE_DEPEND: 1
      CCACHE_SLOPPINESS: pch_defines,time_macros,include_file_mtime,include_file_ctime
      BLAS: Generic
      GENERIC_BLAS_LIBRARIES: blas
      ONNX_NAMESPACE: onnx
      BUILD_FUNCTORCH: 0
      USE_DISTRIBUTED: 0
      USE_FBGEMM: 0
      USE_ITT: 0
      USE_KINETO: 0
      USE_MKLDNN: 0
      USE_NNPACK: 0
      USE_NUMA: 0
      USE_OPENMP: 0
      USE_PYTORCH_QNNPACK: 0
      USE_XNNPACK: 0
    build_apt: [
      clang, flatbuffers-compiler-dev, libblas-dev, libcpp-httplib-dev, libcpuinfo-dev, libeigen3-dev,
      libflatbuffers-dev, libfmt-dev, libfp16-dev, libfxdiv-dev, liblapack-dev, libonnx-dev, libprotobuf-dev,
      libprotoc-dev, libpsimd-dev, libpthreadpool-dev, libsleef-dev, nlohmann-json3-dev, pkgconf, protobuf-compiler,
      pybind11-dev,
    ]
evidence:
  built: real
  hardware: x86_64 CPU
  notes:
    - It is compiled without optimisation and without the optional parts, to be done soon.
