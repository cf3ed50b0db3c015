description: PyTorch 2.9 on CANN 8.5.0
extends: cann8.1-torch2.5
cann: 8.5.0
torch: 2.9.0
torch_npu: 2.9.0
drivers: [25.5.0]
evidence:
  paired: Huawei released them together (https://github.com/Ascend/pytorch/blob/031eec5ca64b/COMPATIBILITY.md).
