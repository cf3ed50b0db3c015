description: Huawei's patched PyTorch 1.5.0 of the branch 2.0.3.tr5, for CANN 5.0.3
extends: source-ascend-torch1.8
torch: 1.5.0
