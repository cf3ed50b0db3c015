description: PyTorch 2.3 on CANN 8.0.0
extends: cann8.0-torch2.1
torch: 2.3.1
torch_npu: 2.3.1.post4
evidence:
  paired: Huawei released them together (https://github.com/Ascend/pytorch/blob/031eec5ca64b/COMPATIBILITY.md).
