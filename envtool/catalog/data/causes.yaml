# The causes that findings name. An id never changes. Root causes come before the faults that they lead to, because
# findings from one log are ranked in this order. `signatures` are regular expressions, each tried on every line;
# a named group fills the {placeholder} of the same name in `summary` and `fix`.
- id: static-tls
  summary: "{library} was loaded too late to get static thread-local storage."
  fix: "Load it first: export LD_PRELOAD={library}"
  signatures: ['(?P<library>[^\s:''"]+\.so[\d.]*): cannot allocate memory in static TLS block']
- id: glibc-glibcxx-too-old
  summary: A binary needs {symbol}, which this system's C or C++ library is too old to have.
  fix: Run it in an image from `envtool build`, or install a build made for this distribution.
  signatures: ['version [`''](?P<symbol>(?:GLIBC|GLIBCXX|CXXABI)_[\d.]+)'' not found']
- id: threads-blocked
  summary: Containers on this engine cannot start threads, because its seccomp profile refuses clone3.
  fix: Upgrade to Docker 20.10.10 or later, build on another machine and `docker load` the image, or use --prefix.
  signatures: ['can''t start new thread', 'pthread_create failed.*Operation not permitted']
- id: driver-not-mounted
  summary: The Ascend driver's libraries or device nodes cannot be seen from here.
  fix: Install the driver on the host. Give a container /dev/davinci*, /dev/devmm_svm, /dev/hisi_hdc and /usr/local/Ascend/driver.
  signatures: ['lib(?:ascend_hal|drvdsmi_host|dcmi)\.so: cannot open shared object', 'npu-smi: error while loading shared libraries']
- id: cann-env-not-sourced
  summary: This process cannot find CANN.
  fix: Run `source /usr/local/Ascend/ascend-toolkit/set_env.sh` first, and only ever add to PYTHONPATH and LD_LIBRARY_PATH.
  signatures:
    - 'lib(?:hccl|ascendcl|acl_op_compiler|acl_tdt_channel|ge_runner|graph|nnopbase)\.so: cannot open shared object'
    - 'No module named ''(?:te|tbe)[.'']'
    - 'ASCEND_(?:OPP|HOME)_PATH (?:environment variable is not set|: .* does not exist)'
- id: nnal-missing
  summary: NNAL's ATB library is not installed, or not on the loader's path.
  fix: "Add `nnal: true` to the recipe, or install NNAL of CANN's release and source nnal/atb/set_env.sh."
  signatures: ['libatb\.so: cannot open shared object']
- id: numpy2-abi
  summary: NumPy 2 is installed beside something that was made for NumPy 1.
  fix: pip install 'numpy<2'
  signatures: ['compiled using NumPy 1\.x cannot be run in', '`np\.float_` was removed in the NumPy 2']
- id: torch-torch-npu-mismatch
  summary: torch_npu was built for another torch than the one beside it.
  fix: Install the torch whose version begins torch_npu's, such as torch 2.1.0 for torch_npu 2.1.0.post10.
  signatures: ['libtorch_npu\.so: undefined symbol: _ZNK?(?:5torch|3c10|2at|4c10d)']
- id: cann-python-deps-missing
  summary: CANN's operator compiler cannot import a Python package that it needs.
  fix: pip install absl-py attrs cffi cloudpickle decorator ml-dtypes psutil pyyaml scipy sympy tornado
  signatures:
    - 'No module named ''(?:decorator|attrs?|sympy|scipy|psutil|cffi|absl|cloudpickle|ml_dtypes|tornado)[.'']'
    - '(?:error code is|result =) 500001'
- id: npu-device-busy
  summary: Another container or process holds the NPU.
  fix: Stop the holder (see `npu-smi info` and `docker ps`), or choose another card with --device npu:N.
  signatures: ['because the device is used', 'ret is -8020', 'get device count failed, runtime result = 507899']
- id: npu-permission
  summary: This user cannot open the NPU's device nodes, or the driver is not loaded.
  fix: Join the group that owns /dev/davinci_manager (usually `sudo usermod -aG HwHiAiUser $USER`), and log in again.
  signatures: ['ret is -8005']
- id: npu-visible-devices
  summary: The device index or ASCEND_RT_VISIBLE_DEVICES names no card that is here.
  fix: Count the visible cards from 0, and list ascending ids with commas and no blanks.
  signatures: ['(?:error code is|runtime result =) 107001']
- id: cann-kernels-missing
  summary: CANN has no kernels for this chip and release.
  fix: Install the kernels (from CANN 8.5, ops) package of this chip and release; `envtool build --chip` chooses it.
  signatures:
    - 'Op \w+ does not has any binary'
    - 'check if the opp_kernel package is installed'
    - 'Parse dynamic kernel config fail'
    - 'errno:\s*561(?:003|112)'
    - 'libopapi\.so: cannot open shared object'
- id: cann-torch-npu-mismatch
  summary: torch_npu calls something that this CANN does not have.
  fix: Install the CANN and torch_npu that were released together, with the kernels package.
  signatures: ['Failed to find function acl\w+', 'aclnn\w+ not in libopapi\.so']
- id: op-cpu-fallback
  summary: "{operator} ran on the CPU, not on the device."
  fix: Upgrade the framework or replace the operator. If it is acceptable, list it under `expected_fallbacks` in the recipe.
  signatures: ['The operator ''(?P<operator>[^'']+)'' is not currently supported on the NPU']
- id: device-out-of-memory
  summary: The device's memory is full.
  fix: End the other work on the card, or choose another card.
  signatures: ['(?:CUDA|NPU) (?:error: )?out of memory', '\bEL0004\b', 'runtime result = 207001']
- id: container-gpu-runtime-missing
  summary: The engine cannot hand a GPU to a container.
  fix: Install the NVIDIA Container Toolkit. For Podman, also run `nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml`.
  signatures: ['could not select device driver', 'unresolvable CDI devices', '[Uu]nknown (?:or invalid )?runtime (?:name:|specified) nvidia']
- id: no-device
  summary: No device of the kind that was asked for can be used here.
  fix: Check that the card is installed, that its driver is loaded (`npu-smi info`, `nvidia-smi`), and that a container was given it.
  signatures: ['Found no NVIDIA driver', 'No CUDA GPUs are available', 'libcuda\.so\.1: cannot open shared object', 'no CUDA-capable device']
- id: torch-cpu-only-build
  summary: This torch was built without CUDA.
  fix: Install a CUDA build of torch, such as the one from `envtool build cuda12-torch-ort`.
  signatures: [Torch not compiled with CUDA enabled]
- id: cuda-driver-too-old
  summary: The NVIDIA driver is too old for this CUDA.
  fix: Upgrade the driver, or use a build for an older CUDA.
  signatures: [The NVIDIA driver on your system is too old, CUDA driver version is insufficient]
- id: cuda-arch-not-built
  summary: The binary has no kernels for this GPU's architecture.
  fix: Install or compile a build that lists this GPU's compute capability.
  signatures: [no kernel image is available, 'with CUDA capability sm_\d+ is not compatible']
- id: cudnn-version-conflict
  summary: Another cuDNN on the loader's path hides the one that this build needs.
  fix: Take that folder out of LD_LIBRARY_PATH.
  signatures: [cuDNN version incompatibility]
- id: ort-cpu-package-shadows-gpu
  summary: The ONNX Runtime that Python imports is the CPU package.
  fix: pip uninstall -y onnxruntime onnxruntime-gpu && pip install onnxruntime-gpu
  signatures: ['''(?:CUDA|Tensorrt)ExecutionProvider'' is not in available provider names']
- id: ort-cuda-libs-missing
  summary: ONNX Runtime cannot load {library}, which its CUDA provider was built for.
  fix: Put that CUDA and cuDNN major on LD_LIBRARY_PATH, or install the onnxruntime-gpu made for the ones you have.
  signatures: ['providers_cuda\.so with error: (?P<library>lib(?!cuda\.so)[\w.]+): cannot open']

- id: ort-tensorrt-libs-missing
  summary: ONNX Runtime cannot load {library}, which its TensorRT provider was built for.
  fix: Install that major of TensorRT, and put its folder on LD_LIBRARY_PATH.
  signatures: ['providers_tensorrt\.so with error: (?P<library>libnv[\w.]+): cannot open']

# envtool observes these itself, or finds them by comparing versions.
- id: version-unknown
  summary: The catalogue says nothing about this version.
  fix: Use a version that it knows, or add rows in a folder of your `catalog_path`.
- id: pairing-unconfirmed
  summary: The pairing is likely, but no source confirms it.
  fix: Run `envtool smoke` to be sure.
- id: chip-name-ambiguous
  summary: The chip's name is easily taken for another's.
  fix: Compare it with the Name column of `npu-smi info`.
- id: python-unsupported
  summary: The package is not made for this Python.
  fix: Use a Python that it supports.
- id: driver-too-old-for-cann
  summary: The NPU's driver does not suit this CANN.
  fix: Upgrade the host's driver and firmware, or use a CANN that suits them; `envtool suggest` lists those.
- id: firmware-driver-mismatch
  summary: The NPU's firmware is not the one that was released with its driver.
  fix: Install the firmware that came with the driver.
- id: soc-version-mismatch
  summary: The software does not support this Ascend chip.
  fix: Use a release that is made for the chip that `npu-smi info` shows.
- id: mindie-version-mismatch
  summary: MindIE was released for another CANN or torch.
  fix: Install the versions that Huawei pairs with this MindIE.
- id: framework-cann-mismatch
  summary: The framework was released for another CANN.
  fix: Install the CANN that it is paired with.
- id: torch-npu-too-old-for-app
  summary: The application is made for another torch_npu.
  fix: Install the very torch_npu that the application's release names.
- id: torch-npu-wheel-unavailable
  summary: There is no torch_npu wheel, or no CPU build of its torch, for this Python and machine.
  fix: Use a Python that torch_npu supports. On x86_64, install torch's +cpu build first.
- id: cxx11-abi-mismatch
  summary: Two libraries were compiled for different C++ ABIs.
  fix: Choose the build whose ABI equals `torch.compiled_with_cxx11_abi()`.
- id: numpy-unsupported
  summary: This NumPy is outside the range that the vendor names.
  fix: Install a NumPy in that range.
- id: torchvision-mismatch
  summary: torchvision was built for another torch.
  fix: Install the torchvision that was released with this torch.
- id: cuda-toolkit-torch-mismatch
  summary: The CUDA toolkit is not the one that torch was built with, which matters when extensions are compiled.
  fix: Point CUDA_HOME at a matching toolkit, or install the torch that is built for this one.
- id: host-compiler-unsupported
  summary: The C++ compiler is missing, or is one that the toolkit refuses.
  fix: Install a supported gcc, and name it in CC, CXX and CUDAHOSTCXX.
- id: framework-missing
  summary: No framework for the device is installed in this Python.
  fix: Build an environment with `envtool build RECIPE` (see `envtool list`), or name one with --python or --image.
- id: wrong-values
  summary: The device's result differs from the reference.
  fix: Try another card. If all are wrong, reinstall the kernels and check that the driver suits this release.
- id: smoke-timeout
  summary: Inference did not end before the deadline.
  fix: Check the card's health. An operator's first run can compile for minutes, so also try a longer --timeout.
- id: smoke-failed
  summary: A check failed for no known cause.
  fix: Read the output shown, and the full log.
- id: package-conflict
  summary: Two locked Python packages do not fit together.
  fix: Run `envtool lock RECIPE --upgrade`.
- id: cann-env-differs
  summary: Huawei's set_env.sh sets something that envtool's own variables lack.
  fix: The entrypoint and the activate script source it. For `docker exec` or Kubernetes, add the values to the recipe's `env`.
- id: os-package-missing
  summary: The machine lacks an OS package that the recipe needs.
  fix: Install it with the system's package manager.
- id: disk-space-low
  summary: The build may run out of disk space.
  fix: Free some space, or move the cache with ENVTOOL_CACHE_DIR.
- id: install-path-permissions
  summary: Huawei's installer may refuse this path.
  fix: As root, use a folder whose parents all belong to root and have mode 755, such as one in /opt.
- id: trusted-on-first-use
  summary: The vendor publishes no digest for this file, so the first copy seen is the reference from now on.
  fix: Compare the digest with that of a copy from another source.
