description: PyTorch 2.14 and ONNX Runtime on one CUDA 13.0 and cuDNN 9
platforms: [linux/amd64]
cuda: "13.0"
cudnn: "9"
torch: 2.14.1
onnxruntime: 1.32.0
drivers: [580.65.06]
evidence:
  paired: Both wheels are built for CUDA 13.0 and cuDNN 9 (PyPI metadata).
  notes:
    - This ONNX Runtime has no code for a B200, and CUDA 13 has none for a V100.
