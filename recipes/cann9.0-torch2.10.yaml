description: PyTorch 2.10 on CANN 9.0.0
platforms: [linux/arm64, linux/amd64]
cann: 9.0.0
torch: 2.10.0
torch_npu: 2.10.0
chips: [910b, "910", 310p, a3, "950"]
drivers: [26.0.rc1]
evidence:
  paired: Huawei released them together (https://gitcode.com/Ascend/pytorch/blob/v2.12.0/README.zh.md).
