description: Huawei's patched PyTorch 1.8.1 of the branch 2.0.3.tr5, for CANN 5.0.3
platforms: [linux/arm64, linux/amd64]
base: ascend-build:5.0.3
supply: Huawei's checkout with upstream torch inside it, for --source. Extend it with a `base` image of your own that has gcc 7.3, Python 3.7.5, dos2unix and OpenBLAS.
python: "3.7"
cann: 5.0.3
chip: "910"
torch: 1.8.1
compile:
  torch:
evidence:
  notes:
    - envtool checks the tree and runs the vendor's own steps. It has done so only on a miniature of that tree.
