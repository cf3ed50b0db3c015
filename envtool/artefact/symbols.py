"""What the symbols of some libraries say together: their C++ ABI, and what nothing defines."""

from __future__ import annotations

import re
from collections.abc import Sequence

from envtool.artefact.elf import Library

_VERSIONED = re.compile(r"(lib(c|m|dl|rt|util|pthread|stdc\+\+|gcc_s|gomp|atomic|mvec)\.so|ld-linux).*")
_PYTHONS = ("Py", "_Py")
_HOMES = {"libtorch_cpu": "2at|5torch", "libtorch_npu": "6at_npu|9op_plugin|6op_api|6acl_op"}
"""A library, and the namespaces that must be complete wherever it is."""


def cxx11_abi(libraries: Sequence[Library]) -> str | None:
    """By which std::string most symbols use. A static libstdc++ brings a few of both."""
    names = [name for library in libraries for name in (*library.defined, *library.undefined) if name[:2] == "_Z"]
    new = sum("7__cxx11" in name or "B5cxx11" in name for name in names)
    old = sum(bool(re.search(r"^_ZNK?Ss|[KER]Ss", name)) for name in names)
    return None if not (new or old) else str(int(new > old))


def unresolved(libraries: Sequence[Library]) -> list[str]:
    """Only what is certain. If a needed library is not at hand, it may define anything outside our own namespaces."""
    defined = {name for library in libraries for name in library.defined}
    present = {name for library in libraries for name in (library.name, library.soname)}
    all_at_hand = all(name in present or _VERSIONED.fullmatch(name) for library in libraries for name in library.needed)
    spaces = [spaces for home, spaces in _HOMES.items() if f"{home}.so" in present]
    is_own = re.compile(f"_ZNK?({'|'.join([*spaces, '11onnxruntime'])})").match
    missing = {name for library in libraries for name in library.unversioned} - defined
    return sorted({readable(n) for n in missing if is_own(n) or (all_at_hand and not n.startswith(_PYTHONS))})


def readable(symbol: str) -> str:
    """The qualified name in a mangled one, without its arguments."""
    parts, rest = [], re.sub(r"^_ZN?K?", "", symbol)
    while symbol.startswith("_Z") and (match := re.match("[0-9]+", rest)):
        end = match.end() + int(match[0])
        parts.append(rest[match.end() : end])
        rest = rest[end:] if symbol.startswith("_ZN") else ""
    return "::".join(parts) or symbol
