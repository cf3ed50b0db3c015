description: PyTorch 2.5 on CANN 8.1.RC1
platforms: [linux/arm64, linux/amd64]
cann: 8.1.RC1
torch: 2.5.1
torch_npu: 2.5.1
chips: [910b, "910", 310p, a3]
drivers: [25.0.rc1.1, 24.1.rc2]
evidence:
  paired: Huawei released them together (https://github.com/Ascend/pytorch/blob/031eec5ca64b/COMPATIBILITY.md).
