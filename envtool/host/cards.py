"""Accelerator cards, whoever made them, and the choice of one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from envtool.recipe.model import DeviceKind
from envtool.text import unknown

_KINDS: dict[str, DeviceKind] = {"npu": "npu", "cuda": "cuda", "cpu": "cpu"}


@dataclass(frozen=True)
class Card:
    id: str
    """The N of /dev/davinciN, or nvidia-smi's index."""
    name: str = ""
    health: str = ""
    busy: bool = False
    holders: tuple[int, ...] = ()

    @property
    def healthy(self) -> bool:
        return self.health in ("", "OK", "Warning")


@dataclass(frozen=True)
class Survey:
    """The cards that a process started now would see, in the order in which a framework numbers them."""

    cards: tuple[Card, ...] = ()
    driver: str = ""
    complaint: str = ""
    """What the vendor's tool said when it failed. That alone fails nothing."""


@dataclass(frozen=True)
class DeviceRequest:
    kind: DeviceKind
    index: int | None = None
    is_all: bool = False

    def __str__(self) -> str:
        if self.is_all:
            return f"{self.kind}:all"
        return self.kind if self.index is None else f"{self.kind}:{self.index}"

    @classmethod
    def parse(cls, text: str) -> DeviceRequest:
        kind, colon, index = text.strip().lower().partition(":")
        if kind not in _KINDS:
            raise ValueError(unknown("device", kind, _KINDS) if kind != "gpu" else "an NVIDIA GPU is called `cuda`")
        if index == "all":
            return cls(_KINDS[kind], is_all=kind != "cpu")
        if colon and not re.fullmatch("[0-9]{1,4}", index):
            raise ValueError(f"{text!r} must be {kind}, {kind}:all or one card such as {kind}:0")
        return cls(_KINDS[kind], int(index) if colon and kind != "cpu" else None)


def first_free(cards: Sequence[Card]) -> int:
    """The index of the first healthy card that no process uses, else of the best there is."""
    return min(range(len(cards)), key=lambda index: (not cards[index].healthy, cards[index].busy), default=0)
