description: ONNX Runtime on the CPU, for anyone without a card
# A range, because no one release has wheels for every Python that --prefix may meet. The lock holds the exact one.
onnxruntime: ">=1.19"
evidence:
  built: real
  hardware: x86_64 CPU
