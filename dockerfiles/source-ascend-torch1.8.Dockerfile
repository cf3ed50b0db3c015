# "source-ascend-torch1.8" for linux/arm64, chip 910, rendered by envtool.
# It builds with no network and no registry, from the context that `envtool render -o DIR` writes.
# Packages and installers enter throw-away stages only, which works on every engine from Docker 18.09 on.
# Each step gives its files one date, so that the same lock gives the same layers.

FROM ascend-build:5.0.3 AS os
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

FROM python AS cann-folders
RUN umask 0022 && mkdir -p /etc/Ascend /usr/local/Ascend

FROM cann-folders AS cann-install
ENV PATH=/opt/venv/bin:$PATH
COPY scripts/install-cann.sh scripts/tidy-cann.sh /tmp/
COPY installers/toolkit /tmp/toolkit
RUN bash /tmp/install-cann.sh /usr/local/Ascend /tmp/toolkit/*

COPY installers/kernels /tmp/kernels
RUN bash /tmp/install-cann.sh /usr/local/Ascend /tmp/kernels/*

RUN sh /tmp/tidy-cann.sh /usr/local/Ascend && chmod -R u=rwX,go=rX /etc/Ascend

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
ENV LD_LIBRARY_PATH="/usr/local/Ascend/ascend-toolkit/latest/tools/aml/lib64:/usr/local/Ascend/ascend-toolkit/latest/tools/aml/lib64/plugin:/usr/local/Ascend/ascend-toolkit/latest/lib64:/usr/local/Ascend/ascend-toolkit/latest/lib64/plugin/opskernel:/usr/local/Ascend/ascend-toolkit/latest/lib64/plugin/nnengine:/usr/local/Ascend/ascend-toolkit/latest/opp/built-in/op_impl/ai_core/tbe/op_tiling/lib/linux/aarch64:/usr/local/Ascend/driver/lib64:/usr/local/Ascend/driver/lib64/common:/usr/local/Ascend/driver/lib64/driver"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
ENV PATH="/opt/venv/bin:/usr/local/Ascend/ascend-toolkit/latest/bin:/usr/local/Ascend/ascend-toolkit/latest/compiler/ccec_compiler/bin:/usr/local/Ascend/ascend-toolkit/latest/tools/ccec_compiler/bin"${PATH:+:$PATH}
ENV PYTHONPATH="/usr/local/Ascend/ascend-toolkit/latest/python/site-packages:/usr/local/Ascend/ascend-toolkit/latest/opp/built-in/op_impl/ai_core/tbe"${PYTHONPATH:+:$PYTHONPATH}
ENV VIRTUAL_ENV="/opt/venv" \
    PIP_CONSTRAINT="/etc/envtool/constraints.txt" \
    ORT_DISABLE_TELEMETRY="1" \
    ASCEND_TOOLKIT_HOME="/usr/local/Ascend/ascend-toolkit/latest" \
    ASCEND_HOME_PATH="/usr/local/Ascend/ascend-toolkit/latest" \
    ASCEND_AICPU_PATH="/usr/local/Ascend/ascend-toolkit/latest" \
    ASCEND_OPP_PATH="/usr/local/Ascend/ascend-toolkit/latest/opp" \
    TOOLCHAIN_HOME="/usr/local/Ascend/ascend-toolkit/latest/toolkit"

FROM configured AS own-files
COPY envtool /etc/envtool
RUN umask 0022 && mkdir -p /changes/etc/profile.d \
    && python /etc/envtool/check_cann.py /etc/envtool/findings.json ascend910 /etc/envtool/environment.sh \
    && cp -r /etc/envtool /changes/etc/ && chmod -R u=rwX,go=rX /changes \
    && ln -s /etc/envtool/environment.sh /changes/etc/profile.d/envtool.sh \
    && find /changes -exec touch -h -d @1577836800 {} +

FROM configured
COPY --from=own-files /changes /
LABEL org.opencontainers.image.title="source-ascend-torch1.8" \
    org.opencontainers.image.description="Huawei's patched PyTorch 1.8.1 of the branch 2.0.3.tr5, for CANN 5.0.3" \
    org.opencontainers.image.base.name="ascend-build:5.0.3" \
    envtool.recipe="source-ascend-torch1.8" \
    envtool.device="npu" \
    envtool.chip="910" \
    envtool.toolkit="cann=5.0.3" \
    envtool.suites="torch"
ENTRYPOINT ["/bin/bash", "/etc/envtool/entrypoint.sh"]
CMD ["/bin/bash"]
