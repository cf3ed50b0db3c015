description: ONNX Runtime 1.22 with its CANN provider, compiled against CANN 8.2.RC1
extends: cann8.2-ort
compile:
  onnxruntime:
    git: https://github.com/microsoft/onnxruntime
    ref: v1.22.1
    outputs: [wheel, shared-library]
