# "source-ort-tensorrt" for linux/amd64, rendered by envtool.
# It builds with no network and no registry, from the context that `envtool render -o DIR` writes.
# Packages and installers enter throw-away stages only, which works on every engine from Docker 18.09 on.
# Each step gives its files one date, so that the same lock gives the same layers.

FROM nvcr.io/nvidia/tensorrt:25.03-py3 AS os
USER 0

FROM os AS base-wheels
RUN umask 0022 && python3 -B -m venv --clear --without-pip /opt/venv
ADD wheels/base.tar /

FROM base-wheels AS base-bytecode
ADD bytecode/base.tar /
COPY scripts/compile_bytecode.py /tmp/
RUN PYTHONHASHSEED=0 /opt/venv/bin/python -B -S /tmp/compile_bytecode.py 1577836800 /opt/venv/lib /changes

FROM base-wheels AS python
COPY --from=base-bytecode /changes /

FROM python AS stack-wheels
ADD wheels/stack.tar /

FROM stack-wheels AS stack-bytecode
ADD bytecode/stack.tar /
COPY scripts/compile_bytecode.py /tmp/
RUN PYTHONHASHSEED=0 /opt/venv/bin/python -B -S /tmp/compile_bytecode.py 1577836800 /opt/venv/lib /changes

FROM stack-wheels AS stack
COPY --from=stack-bytecode /changes /

FROM stack AS configured
ENV LD_LIBRARY_PATH="/opt/venv/lib/python3.11/site-packages/nvidia/cublas/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cuda_cupti/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cuda_nvrtc/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cuda_runtime/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cudnn/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cufft/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cufile/lib:/opt/venv/lib/python3.11/site-packages/nvidia/curand/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cusolver/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cusparse/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cusparselt/lib:/opt/venv/lib/python3.11/site-packages/nvidia/nccl/lib:/opt/venv/lib/python3.11/site-packages/nvidia/nvjitlink/lib:/opt/venv/lib/python3.11/site-packages/nvidia/nvtx/lib:/opt/venv/lib/python3.11/site-packages/tensorrt_libs"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
ENV PATH="/opt/venv/bin"${PATH:+:$PATH}
ENV NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    VIRTUAL_ENV="/opt/venv" \
    PIP_CONSTRAINT="/etc/envtool/constraints.txt" \
    ORT_DISABLE_TELEMETRY="1"

FROM configured AS own-files
COPY envtool /etc/envtool
RUN umask 0022 && mkdir -p /changes/etc/profile.d \
    && cp -r /etc/envtool /changes/etc/ && chmod -R u=rwX,go=rX /changes \
    && ln -s /etc/envtool/environment.sh /changes/etc/profile.d/envtool.sh \
    && find /changes -exec touch -h -d @1577836800 {} +

FROM configured
COPY --from=own-files /changes /
LABEL org.opencontainers.image.title="source-ort-tensorrt" \
    org.opencontainers.image.description="ONNX Runtime 1.22 for CUDA 12.8 with TensorRT 10.9, compiled in NVIDIA's image" \
    org.opencontainers.image.base.name="nvcr.io/nvidia/tensorrt:25.03-py3" \
    envtool.recipe="source-ort-tensorrt" \
    envtool.device="cuda" \
    envtool.toolkit="cuda=12.8" \
    envtool.suites="onnxruntime onnxruntime-tensorrt"
ENTRYPOINT []
CMD ["/bin/bash"]
