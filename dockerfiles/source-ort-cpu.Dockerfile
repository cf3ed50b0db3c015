# "source-ort-cpu" for linux/amd64, rendered by envtool.
# It builds with no network and no registry, from the context that `envtool render -o DIR` writes.
# Packages and installers enter throw-away stages only, which works on every engine from Docker 18.09 on.
# Each step gives its files one date, so that the same lock gives the same layers.

FROM scratch AS os-install
ADD base.tar /
COPY scripts/install-os.sh scripts/install-debs.sh /tmp/os/
COPY debs/essential /tmp/os/essential
COPY debs/os /tmp/os/os
RUN sh /tmp/os/install-os.sh /tmp/os \
    && { find / -xdev \( -path /dev -o -path /proc -o -path /sys \) -prune -o -newermt @1577836800 -exec touch -hc -d @1577836800 {} + 2>/dev/null || true; }

FROM scratch AS os
COPY --from=os-install / /
ENV LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

FROM os AS base-wheels
RUN umask 0022 && python3 -B -m venv --without-pip /opt/venv \
    && { find / -xdev \( -path /dev -o -path /proc -o -path /sys \) -prune -o -newermt @1577836800 -exec touch -hc -d @1577836800 {} + 2>/dev/null || true; }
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
ENV PATH="/opt/venv/bin"${PATH:+:$PATH}
ENV VIRTUAL_ENV="/opt/venv" \
    PIP_CONSTRAINT="/etc/envtool/constraints.txt" \
    ORT_DISABLE_TELEMETRY="1"

FROM configured AS own-files
COPY envtool /etc/envtool
RUN umask 0022 && mkdir -p /changes/etc/profile.d \
    && mkdir /changes/etc/apt && mv /etc/envtool/sources.list /changes/etc/apt/ \
    && cp -r /etc/envtool /changes/etc/ && chmod -R u=rwX,go=rX /changes \
    && ln -s /etc/envtool/environment.sh /changes/etc/profile.d/envtool.sh \
    && find /changes -exec touch -h -d @1577836800 {} +

FROM configured
COPY --from=own-files /changes /
LABEL org.opencontainers.image.title="source-ort-cpu" \
    org.opencontainers.image.description="ONNX Runtime 1.22 for the CPU, compiled from its repository" \
    envtool.recipe="source-ort-cpu" \
    envtool.device="cpu" \
    envtool.suites="onnxruntime"
CMD ["/bin/bash"]
