description: ONNX Runtime 1.21 for the CPU, compiled from Debian's sources against Debian's libraries
platforms: [linux/amd64, linux/arm64]
os: debian13
onnxruntime: 1.21.0
apt: [libabsl20240722, libcpuinfo0, libonnx1t64, libprotobuf32t64, libre2-11]
compile:
  onnxruntime:
    debian_source: onnxruntime
    outputs: [wheel, shared-library]
    system_libraries: true
    optimisation: 0
    flags: [--disable_ml_ops]
    patches: [patches/onnxruntime-debian.patch]
    defines:
      CMAKE_PROJECT_onnxruntime_INCLUDE: debian.cmake
      FETCHCONTENT_SOURCE_DIR_EIGEN: /usr/include/eigen3
      ONNX_CUSTOM_PROTOC_EXECUTABLE: /usr/bin/protoc
      safeint_SOURCE_DIR: /usr/include/safeint
    build_apt: [
      libabsl-dev, libboost-dev, libcpuinfo-dev, libdlpack-dev, libeigen3-dev, libflatbuffers-dev,
      libhowardhinnant-date-dev, libmsgsl-dev, libonnx-dev, libprotobuf-dev, libre2-dev, libsafeint-dev,
      nlohmann-json3-dev, pkgconf, protobuf-compiler, pybind11-dev, zlib1g-dev,
    ]
evidence:
  built: real
  hardware: x86_64 CPU
  notes:
    - It is compiled without optimisation, to be done soon. For real use, extend it with `optimisation` 2.
