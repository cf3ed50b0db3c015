description: ONNX Runtime 1.32 for CUDA 13.0, compiled with the toolkit from NVIDIA's wheels
extends: source-ort-cpu
platforms: [linux/amd64]
cuda: "13.0"
cudnn: "9"
onnxruntime: 1.32.0
drivers: [580.65.06]
compile:
  onnxruntime:
    ref: v1.32.0
    cuda_architectures: [8.0, 8.6, 9.0]
