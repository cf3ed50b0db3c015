description: PyTorch 2.8 and ONNX Runtime on one CUDA 12.8 and cuDNN 9
platforms: [linux/amd64]
cuda: "12.8"
cudnn: "9"
torch: 2.8.0
# From 1.27 the wheels need CUDA 13. The range lets --prefix serve Python 3.9 and 3.10; the lock holds the exact one.
onnxruntime: ">=1.19,<1.27"
drivers: ["570.26"]
evidence:
  paired: Both wheels are built for CUDA 12 and cuDNN 9 (PyPI metadata; https://onnxruntime.ai/docs/execution-providers/CUDA-ExecutionProvider.html).
  built: real
  notes:
    - Its inference has passed on the CPU only.
