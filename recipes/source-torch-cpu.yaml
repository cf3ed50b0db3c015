description: PyTorch 2.10 for the CPU, compiled from its repository
platforms: [linux/amd64, linux/arm64]
torch: 2.10.0
apt: [libgomp1, libopenblas0]
compile:
  torch:
    git: https://github.com/pytorch/pytorch
    ref: v2.10.0
    defines: {BLAS: OpenBLAS}
    build_apt: [libopenblas-dev]
