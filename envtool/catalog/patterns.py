"""The plain text that every match of a signature must hold, so that a log can be searched for all of them at once."""

from __future__ import annotations

import re

SHORTEST_ANCHOR = 4
_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|\{[0-9,]+\}|.", re.DOTALL)


def anchor_of(pattern: str) -> str:
    """The longest run of plain characters outside any group. Raises ValueError for a pattern without one."""
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    runs, depth = [""], 0
    for token in _TOKEN.findall(pattern):
        depth += (token == "(") - (token == ")")
        is_escaped = token[0] == "\\" and not token[1].isalnum()
        if depth == 0 and token == "|":
            raise ValueError(f"{pattern!r} must have its alternatives in a group")
        if depth == 0 and (is_escaped or (len(token) == 1 and token not in ".^$*+?)")):
            runs[-1] += token[-1]
            continue
        if depth == 0 and token[0] in "*?{":  # the character before it may be absent
            runs[-1] = runs[-1][:-1]
        runs.append("")
    if len(anchor := max(runs, key=len)) < SHORTEST_ANCHOR:
        raise ValueError(f"{pattern!r} needs {SHORTEST_ANCHOR} plain characters in a row, outside its groups")
    return anchor
