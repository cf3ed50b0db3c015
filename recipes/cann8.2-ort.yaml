description: ONNX Runtime 1.22 with its CANN provider on CANN 8.2.RC1
platforms: [linux/arm64, linux/amd64]
cann: 8.2.RC1
onnxruntime: 1.22.1
chips: [910b, "910", 310p, a3]
drivers: [25.2.0, 25.0.rc1.1]
evidence:
  paired: ONNX Runtime's page pairs it with CANN 8.2 (https://onnxruntime.ai/docs/execution-providers/community-maintained/CANN-ExecutionProvider.html).
