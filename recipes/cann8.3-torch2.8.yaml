description: PyTorch 2.8 on CANN 8.3.RC1
extends: cann8.1-torch2.5
cann: 8.3.RC1
torch: 2.8.0
torch_npu: 2.8.0
drivers: [25.3.rc1]
evidence:
  paired: Huawei released them together (https://github.com/Ascend/pytorch/blob/031eec5ca64b/COMPATIBILITY.md).
