description: ONNX Runtime 1.22 for CUDA 12.8 with TensorRT 10.9, compiled in NVIDIA's image
extends: source-ort-cpu
platforms: [linux/amd64]
base: nvcr.io/nvidia/tensorrt:25.03-py3
supply: the base image, or another one with nvcc, cuDNN and TensorRT's headers.
cuda: "12.8"
cudnn: "9"
tensorrt: "10.9"
compile:
  onnxruntime:
    cuda_architectures: [8.0, 8.6, 9.0]
