"""Whether an engine can run another platform's programs, found by running one. It needs no download."""

from __future__ import annotations

import struct
import uuid
from pathlib import Path

from envtool.engine.base import BuildRequest, Engine
from envtool.errors import EnvtoolError, StepError
from envtool.platforms import Platform

_EXIT_ZERO = {  # the ELF machine number, and the code for exit(0)
    Platform.AMD64: (62, bytes.fromhex("31ff b83c000000 0f05")),
    Platform.ARM64: (183, struct.pack("<3I", 0xD2800000, 0xD2800BA8, 0xD4000001)),
}


def smallest_program(platform: Platform) -> bytes:
    machine, code = _EXIT_ZERO[platform]
    address, headers = 0x400000, 64 + 56
    size = headers + len(code)
    file_header = struct.pack(
        "<4s3B9x2HI3QI6H", b"\x7fELF", 2, 1, 1, 2, machine, 1, address + headers, 64, 0, 0, 64, 56, 1, 0, 0, 0
    )
    return file_header + struct.pack("<2I6Q", 1, 5, 0, address, address, size, size, 0x10000) + code


def require_platform(engine: Engine, platform: Platform, scratch: Path, log: Path) -> None:
    if platform is engine.platform and not engine.builder:
        return
    unique = uuid.uuid4().hex  # a cached step would prove nothing
    (scratch / "true").write_bytes(smallest_program(platform))
    (scratch / "true").chmod(0o755)
    (scratch / "Dockerfile").write_text(f'FROM scratch\nCOPY true /true\nRUN ["/true", "{unique}"]\n')
    tag = f"envtool/emulation:{unique}"
    try:
        engine.build(BuildRequest(scratch, platform, tag), log)
    except StepError as error:
        if engine.builder:
            raise StepError(
                f"the builder {engine.builder} cannot build for {platform}", error.output, error.log
            ) from None
        raise EnvtoolError(
            f"{engine.name} runs on {engine.platform} and cannot build for {platform} (log: {error.log})",
            f"Install qemu-user-static and register it with binfmt_misc, or build on a {platform} machine.",
        ) from None
    engine.call("rmi", tag)
