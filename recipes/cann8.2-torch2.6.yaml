description: PyTorch 2.6 on CANN 8.2.RC1
extends: cann8.1-torch2.5
cann: 8.2.RC1
torch: 2.6.0
torch_npu: 2.6.0
drivers: [25.2.0, 25.0.rc1.1]
evidence:
  paired: Huawei released them together (https://github.com/Ascend/pytorch/blob/031eec5ca64b/COMPATIBILITY.md).
