- major: "11"
  folders: [nvidia/cublas/lib, nvidia/cuda_cupti/lib, nvidia/cuda_nvrtc/lib, nvidia/cuda_runtime/lib, nvidia/cudnn/lib, nvidia/cufft/lib, nvidia/curand/lib, nvidia/cusolver/lib, nvidia/cusparse/lib, nvidia/nccl/lib, nvidia/nvtx/lib, tensorrt_libs]
  source: the file lists of PyPI:nvidia-*-cu11
- major: "12"
  folders: [nvidia/cublas/lib, nvidia/cuda_cupti/lib, nvidia/cuda_nvrtc/lib, nvidia/cuda_runtime/lib, nvidia/cudnn/lib, nvidia/cufft/lib, nvidia/cufile/lib, nvidia/curand/lib, nvidia/cusolver/lib, nvidia/cusparse/lib, nvidia/cusparselt/lib, nvidia/nccl/lib, nvidia/nvjitlink/lib, nvidia/nvtx/lib, tensorrt_libs]
  source: the file lists of PyPI:nvidia-*-cu12
- major: "13"
  folders: [nvidia/cu13/lib, nvidia/cudnn/lib, nvidia/cusparselt/lib, nvidia/nccl/lib, nvidia/nvshmem/lib, tensorrt_libs]
  source: the file lists of PyPI:nvidia-cublas and PyPI:nvidia-cudnn-cu13
