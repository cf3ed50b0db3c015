# "source-ort-cuda" for linux/amd64, rendered by envtool.
# It builds with no network and no registry, from the context that `envtool render -o DIR` writes.
# Packages and installers enter throw-away stages only, which works on every engine from Docker 18.09 on.

FROM scratch AS os-install
ADD base.tar /
COPY scripts/install-os.sh scripts/install-debs.sh /tmp/os/
COPY debs/essential /tmp/os/essential
COPY debs/os /tmp/os/os
RUN ["/bin/sh", "/tmp/os/install-os.sh", "/tmp/os"]

FROM scratch AS os
COPY --from=os-install / /
ENV LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

FROM os AS python
RUN umask 0022 && python3 -m venv --without-pip /opt/venv
ADD wheels/base.tar /
RUN umask 0022 && find /opt/venv/lib -name '*.py' -print0 | sort -z \
    | xargs -0 -r -n 500 -P "$(nproc)" /opt/venv/bin/python -m compileall -qq --invalidation-mode timestamp || true

FROM python AS stack
ADD wheels/stack.tar /
RUN umask 0022 && find /opt/venv/lib -name '*.py' -print0 | sort -z \
    | xargs -0 -r -n 500 -P "$(nproc)" /opt/venv/bin/python -m compileall -qq --invalidation-mode timestamp || true

ENV LD_LIBRARY_PATH="/opt/venv/lib/python3.11/site-packages/nvidia/cu13/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cudnn/lib:/opt/venv/lib/python3.11/site-packages/nvidia/cusparselt/lib:/opt/venv/lib/python3.11/site-packages/nvidia/nccl/lib:/opt/venv/lib/python3.11/site-packages/nvidia/nvshmem/lib:/opt/venv/lib/python3.11/site-packages/tensorrt_libs"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
ENV PATH="/opt/venv/bin"${PATH:+:$PATH}
ENV NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    VIRTUAL_ENV="/opt/venv" \
    PIP_CONSTRAINT="/etc/envtool/constraints.txt" \
    ORT_DISABLE_TELEMETRY="1"
COPY envtool /etc/envtool
RUN umask 0022 && chmod -R u=rwX,go=rX /etc/envtool \
    && mv /etc/envtool/sources.list /etc/apt/sources.list \
    && mkdir -p /etc/profile.d && ln -sf /etc/envtool/environment.sh /etc/profile.d/envtool.sh
LABEL envtool.recipe="source-ort-cuda" \
    envtool.device="cuda" \
    envtool.toolkit="cuda=13.0" \
    envtool.suites="onnxruntime"
CMD ["/bin/bash"]
