description: PyTorch 2.10 on CANN 9.1.0
extends: cann9.0-torch2.10
cann: 9.1.0
torch_npu: 2.10.0.post4
chips: [910b]
drivers: [26.1.0]
evidence:
  paired: Huawei released them together, by a table read from a fork (https://gitcode.com/wzyly/pytorch/blob/master/COMPATIBILITY.md).
  notes:
    - torch 2.11 and 2.12 are paired too, but no CPU wheel of them is known.
    - The installers have no published digest, and are trusted on first use.
