"""The GPU architectures in a library's `.nv_fatbin` section, which is a row of containers that each hold images.

NVIDIA does not document the layout. A test compares the result with what nvcc was asked for.
"""

from __future__ import annotations

import mmap
import struct

_MAGIC = struct.pack("<I", 0xBA55ED50)
_CONTAINER = struct.Struct("<6xHQ")  # the size of this header, and of the images after it
_IMAGE = struct.Struct("<H2xIQ12xI8xQ")  # kind, header size, payload size, architecture, flags
_PTX, _MACHINE_CODE = 1, 2
_SUFFIXES = {1 << 20: "a", 1 << 21: "f"}


def architectures(data: bytes | mmap.mmap, start: int, end: int) -> tuple[set[str], set[str]]:
    """Those with machine code, and those with PTX."""
    found: dict[int, set[str]] = {_MACHINE_CODE: set(), _PTX: set()}
    end = min(end, len(data))
    while 0 <= (start := data.find(_MAGIC, start, end)) <= end - _CONTAINER.size:
        header, size = _CONTAINER.unpack_from(data, start)
        at = start + max(header, _CONTAINER.size)
        start = min(at + size, end)
        while at + _IMAGE.size <= start:
            kind, header, size, number, flags = _IMAGE.unpack_from(data, at)
            if kind in found:
                found[kind].add(str(number) + "".join(suffix for bit, suffix in _SUFFIXES.items() if flags & bit))
            at += max(header + size, _IMAGE.size)
    return found[_MACHINE_CODE], found[_PTX]
