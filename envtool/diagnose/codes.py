"""Explains the error codes of CANN and torch_npu."""

from __future__ import annotations

import re
from collections.abc import Iterator

from envtool.catalog.rows import ErrorCode
from envtool.catalog.tables import Catalog

__all__ = ["CODE_ANCHORS", "ErrorCode", "explain_codes"]

CODE_ANCHORS = frozenset(
    [
        *(b"code is ", b"errno:", b"result = ", b"ErrCode=", b"ret = ", b"failed: ", b"ERR0", b"ERR9"),
        *(b"E%c%c" % (module, digit) for module in b"EHIJLZCK" for digit in b"0139"),
        *(b"E%c%c" % (module, digit) for module in b"1234" for digit in b"0369"),
    ]
)
_CODE = re.compile(
    r"(?:code is |errno: ?|result = |ErrCode=|ret = |failed: )([0-9]{6})\b|\b(ERR[0-9]{5}|E[0-9A-Z][0-9]{4})\b"
)


def explain_codes(line: str, catalog: Catalog) -> Iterator[ErrorCode]:
    for number, name in _CODE.findall(line):
        code = number or name
        if rows := [row for row in catalog.error_codes if code.startswith(row.code)]:
            row = max(rows, key=lambda row: len(row.code))
            # In a six-character code, 9000 and above are internal, and the others are about the caller's input.
            origin = (" (internal)" if code[2] == "9" else " (about its input)") if len(row.code) == 2 else ""
            yield ErrorCode(code, row.meaning + origin, row.source)
