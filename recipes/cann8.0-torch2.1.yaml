description: PyTorch 2.1 on CANN 8.0.0
platforms: [linux/arm64, linux/amd64]
cann: 8.0.0
torch: 2.1.0
torch_npu: 2.1.0.post10
chip: 910b
chips: [910b, "910", 310p]
drivers: [24.1.0, 24.1.rc2]
evidence:
  paired: Huawei released them together (https://github.com/Ascend/pytorch/blob/031eec5ca64b/COMPATIBILITY.md).
  built: stand-in CANN
  notes:
    - The real torch and torch_npu have run on a simulated NPU. Huawei's own installers have not been run.
    - CANN 8.0.0 admits Debian 12's Python, but no statement by Huawei covers Debian 12. `os:` and `base:` choose another system.
