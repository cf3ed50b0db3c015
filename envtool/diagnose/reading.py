"""Logs of any size and encoding, as blocks of whole UTF-8 lines without colour codes."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from envtool.errors import InputError
from envtool.text import wide_encoding

BLOCK = 1 << 20
_OVERLAP = 4096
_COLOUR_CODE = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")


def log_files(path: Path) -> list[Path]:
    """A folder's files come from the oldest to the newest, since the first error tends to be the cause."""
    if not path.is_dir():
        return [path]
    files = [Path(parent, name) for parent, _, names in os.walk(path) for name in names]
    if not (files := sorted(filter(Path.is_file, files), key=lambda file: (file.stat().st_mtime, file))):
        raise InputError(f"{path}: holds no files")
    return files


def read_blocks(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            if not file.peek(2).startswith(b"\x1f\x8b"):
                yield from _blocks(file)
                return
            # A log that was cut off while it was being packed is still worth what there is of it.
            with gzip.GzipFile(fileobj=file) as unpacked, suppress(EOFError, zlib.error, gzip.BadGzipFile):
                yield from _blocks(unpacked)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def _blocks(file: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    rest = b""
    for data in _as_utf8(file):
        block = rest + data
        if b"\x1b" in block:
            block = _COLOUR_CODE.sub(b"", block)
        if b"\r" in block:  # progress bars end their lines with it alone
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"\xc2" in block:  # text that was pasted from a web page
            block = block.replace("\N{NO-BREAK SPACE}".encode(), b" ")
        end = block.rfind(b"\n") + 1
        # A line that is longer than a block is cut, and a little of it is read twice.
        block, rest = (block[:end], block[end:]) if len(block) - end < BLOCK else (block, block[-_OVERLAP:])
        yield block
    yield rest


def _as_utf8(file: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    """GBK needs no conversion here: the signatures are ASCII, and a line is decoded once it has matched."""
    data = file.read(4)
    decoder = codecs.getincrementaldecoder(encoding)("replace") if (encoding := wide_encoding(data)) else None
    while data:
        yield decoder.decode(data).encode() if decoder else data
        data = file.read1(BLOCK) if isinstance(file, io.BufferedIOBase) else file.read(BLOCK)
