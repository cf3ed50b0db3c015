description: ONNX Runtime with TensorRT 10, and PyTorch 2.8, on CUDA 12.8
extends: cuda12-torch-ort
tensorrt: "10.9"
onnxruntime: 1.22.0
supply: the wheel tensorrt-cu12-libs 10.9, which only NVIDIA's own index has. Add that index to pip's extra-index-url, or the wheel's folder to find-links.
evidence:
  paired: ONNX Runtime's page pairs 1.22 with TensorRT 10.9 (https://onnxruntime.ai/docs/execution-providers/TensorRT-ExecutionProvider.html).
