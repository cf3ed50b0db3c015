# "source-ort-tensorrt" for linux/amd64, rendered by envtool.
# It builds with no network and no registry, from the context that `envtool render -o DIR` writes.
# Packages and installers enter throw-away stages only, which works on every engine from Docker 18.09 on.

FROM nvcr.io/nvidia/tensorrt:25.03-py3 AS os
USER 0

FROM os AS python
RUN umask 0022 && python3 -m venv --clear --without-pip /opt/venv
ADD wheels/base.tar /
RUN umask 0022 && /opt/venv/bin/python -m compileall -qq --invalidation-mode timestamp /opt/venv/lib || true

FROM python AS stack
ADD wheels/stack.tar /
RUN umask 0022 && /opt/venv/bin/python -m compileall -qq --invalidation-mode timestamp /opt/venv/lib || true

ENV LD_LIBRARY_PATH="/opt/venv/lib/python3.11/site-packages/nvidia/cublas/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cuda_cupti/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cuda_nvrtc/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cuda_runtime/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cudnn/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cufft/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cufile/lib:/opt/venv/lib/python3.11/site-packages/nvidia/curand/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cusolver/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cusparse/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cusparselt/lib:/opt/venv/lib/python3.11/site-packages/nvidia/nccl/lib:/opt/venv/lib/python3.11/site-packages/nvidia/nvjitlink/lib:/opt/venv/lib/python3.11/site-packages/nvidia/nvtx/lib:/opt/venv/lib/python3.11/site-packages/tensorrt_libs"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
ENV PATH="/opt/venv/bin"${PATH:+:$PATH}
ENV NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    VIRTUAL_ENV="/opt/venv" \
    PIP_CONSTRAINT="/etc/envtool/constraints.txt" \
    ORT_DISABLE_TELEMETRY="1"
COPY envtool /etc/envtool
RUN umask 0022 && chmod -R u=rwX,go=rX /etc/envtool \
    && mkdir -p /etc/profile.d && ln -sf /etc/envtool/environment.sh /etc/profile.d/envtool.sh
LABEL envtool.recipe="source-ort-tensorrt" \
    envtool.device="cuda" \
    envtool.toolkit="cuda=12.8" \
    envtool.suites="onnxruntime onnxruntime-tensorrt"
ENTRYPOINT []
CMD ["/bin/bash"]
