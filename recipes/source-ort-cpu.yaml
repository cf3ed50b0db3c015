description: ONNX Runtime 1.22 for the CPU, compiled from its repository
platforms: [linux/amd64, linux/arm64]
onnxruntime: 1.22.0
compile:
  onnxruntime:
    git: https://github.com/microsoft/onnxruntime
    ref: v1.22.0
    outputs: [wheel, shared-library]
