# "cann8.5-torch2.9" for linux/arm64, chip 910b, rendered by envtool.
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

FROM python AS cann-folders
RUN umask 0022 && mkdir -p /etc/Ascend /usr/local/Ascend \
    && { find / -xdev \( -path /dev -o -path /proc -o -path /sys \) -prune -o -newermt @1577836800 -exec touch -hc -d @1577836800 {} + 2>/dev/null || true; }

FROM cann-folders AS cann-install
ENV PATH=/opt/venv/bin:$PATH
COPY scripts/install-cann.sh scripts/tidy-cann.sh /tmp/
COPY installers/toolkit /tmp/toolkit
RUN bash /tmp/install-cann.sh /usr/local/Ascend /tmp/toolkit/*

COPY installers/kernels /tmp/kernels
RUN bash /tmp/install-cann.sh /usr/local/Ascend /tmp/kernels/*

RUN sh /tmp/tidy-cann.sh /usr/local/Ascend && chmod -R u=rwX,go=rX /etc/Ascend \
    && { find / -xdev \( -path /dev -o -path /proc -o -path /sys \) -prune -o -newermt @1577836800 -exec touch -hc -d @1577836800 {} + 2>/dev/null || true; }

FROM cann-folders AS stack-wheels
COPY --from=cann-install /etc/Ascend /etc/Ascend
COPY --from=cann-install /usr/local/Ascend /usr/local/Ascend
ADD wheels/stack.tar /

FROM stack-wheels AS stack-bytecode
ADD bytecode/stack.tar /
COPY scripts/compile_bytecode.py /tmp/
RUN PYTHONHASHSEED=0 /opt/venv/bin/python -B -S /tmp/compile_bytecode.py 1577836800 /opt/venv/lib /changes

FROM stack-wheels AS stack
COPY --from=stack-bytecode /changes /

FROM stack AS configured
ENV LD_LIBRARY_PATH="/usr/local/Ascend/cann-8.5.0/tools/aml/lib64:/usr/local/Ascend/cann-8.5.0/tools/aml/lib64/plugin:/usr/local/Ascend/cann-8.5.0/lib64:/usr/local/Ascend/cann-8.5.0/lib64/plugin/opskernel:/usr/local/Ascend/cann-8.5.0/lib64/plugin/nnengine:/usr/local/Ascend/cann-8.5.0/opp/built-in/op_impl/ai_core/tbe/op_tiling/lib/linux/aarch64:/usr/local/Ascend/driver/lib64:/usr/local/Ascend/driver/lib64/common:/usr/local/Ascend/driver/lib64/driver"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
ENV PATH="/opt/venv/bin:/usr/local/Ascend/cann-8.5.0/bin:/usr/local/Ascend/cann-8.5.0/compiler/ccec_compiler/bin:/usr/local/Ascend/cann-8.5.0/tools/ccec_compiler/bin"${PATH:+:$PATH}
ENV PYTHONPATH="/usr/local/Ascend/cann-8.5.0/python/site-packages:/usr/local/Ascend/cann-8.5.0/opp/built-in/op_impl/ai_core/tbe"${PYTHONPATH:+:$PYTHONPATH}
ENV VIRTUAL_ENV="/opt/venv" \
    PIP_CONSTRAINT="/etc/envtool/constraints.txt" \
    ORT_DISABLE_TELEMETRY="1" \
    ASCEND_TOOLKIT_HOME="/usr/local/Ascend/cann-8.5.0" \
    ASCEND_HOME_PATH="/usr/local/Ascend/cann-8.5.0" \
    ASCEND_AICPU_PATH="/usr/local/Ascend/cann-8.5.0" \
    ASCEND_OPP_PATH="/usr/local/Ascend/cann-8.5.0/opp" \
    TOOLCHAIN_HOME="/usr/local/Ascend/cann-8.5.0/toolkit"

FROM configured AS own-files
COPY envtool /etc/envtool
RUN umask 0022 && mkdir -p /changes/etc/profile.d \
    && python /etc/envtool/check_cann.py /etc/envtool/findings.json ascend910b /etc/envtool/environment.sh \
    && mkdir /changes/etc/apt && mv /etc/envtool/sources.list /changes/etc/apt/ \
    && cp -r /etc/envtool /changes/etc/ && chmod -R u=rwX,go=rX /changes \
    && ln -s /etc/envtool/environment.sh /changes/etc/profile.d/envtool.sh \
    && find /changes -exec touch -h -d @1577836800 {} +

FROM configured
COPY --from=own-files /changes /
LABEL org.opencontainers.image.title="cann8.5-torch2.9" \
    org.opencontainers.image.description="PyTorch 2.9 on CANN 8.5.0" \
    envtool.recipe="cann8.5-torch2.9" \
    envtool.device="npu" \
    envtool.chip="910b" \
    envtool.toolkit="cann=8.5.0" \
    envtool.drivers="25.5.0" \
    envtool.suites="torch"
ENTRYPOINT ["/bin/bash", "/etc/envtool/entrypoint.sh"]
CMD ["/bin/bash"]
