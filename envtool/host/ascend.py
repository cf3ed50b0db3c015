"""The Ascend driver of this machine: its files, its cards, and what a container needs of them."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from envtool import process
from envtool.errors import EnvtoolError
from envtool.host.cards import Card, Survey
from envtool.host.npu_smi import parse_board, parse_info, parse_mapping
from envtool.text import decode

DRIVER_HOME = Path("/usr/local/Ascend/driver")
_SHARED_NODES = ("davinci_manager", "devmm_svm", "hisi_hdc")
_NPU_SMI_TIMEOUT = 10


def read_info(path: Path) -> dict[str, str]:
    """One of Huawei's key=value files, with its keys in lower case. Empty if it cannot be read."""
    try:
        text = decode(path.read_bytes())
    except OSError:
        return {}
    pairs = re.findall(r"(?m)^\s*([^#=\s][^=\n]*?)\s*=(.*)$", text)
    return {key.lower(): value.strip().strip('"') for key, value in pairs}


def library_folders(driver_home: Path) -> list[Path]:
    """Always listed, because a set_env.sh that was written without a driver may leave them out."""
    return [driver_home / "lib64", driver_home / "lib64/common", driver_home / "lib64/driver"]


@dataclass(frozen=True)
class AscendHost:
    root: Path

    @property
    def driver_home(self) -> Path:
        installed_in = read_info(self.root / "etc/ascend_install.info").get("driver_install_path_param")
        home = Path(installed_in, "driver") if installed_in else DRIVER_HOME
        return self.root / str(home).lstrip("/")

    @property
    def npu_smi(self) -> Path | None:
        usual = [self.root / "usr/local/bin/npu-smi", self.root / "usr/local/sbin/npu-smi"]
        found = next((path for path in usual if os.path.isfile(path)), None) or shutil.which("npu-smi")
        return Path(found) if found else None

    def device_numbers(self) -> list[int]:
        names = (re.fullmatch("davinci([0-9]+)", node.name) for node in self.root.glob("dev/davinci*"))
        return sorted(int(match[1]) for match in names if match)

    def closed_nodes(self) -> list[Path]:
        """The device nodes that this user may not open."""
        return [node for node in sorted(self.root.glob("dev/davinci*")) if not os.access(node, os.R_OK | os.W_OK)]

    def survey(self, *, only_visible: bool = True) -> Survey:
        output = self._ask("info")
        # A table in a layout that we do not know still leaves the plain list of chips.
        found = parse_info(output) or (parse_mapping(self._ask("info", "-m")) if "|" in output else [])
        npus = {npu.device: npu for npu in found}
        cards = [
            Card(str(number), npu.name, npu.health, bool(npu.processes), npu.processes)
            if (npu := npus.get(number))
            else Card(str(number))
            for number in self.device_numbers() or sorted(npus)
        ]
        driver = read_info(self.driver_home / "version.info").get("version", "")
        driver = driver or "".join(re.findall(r"Version: (\S+)", output)[:1])
        return Survey(_visible(cards) if only_visible else tuple(cards), driver, "" if npus else output)

    def board(self, card: Card) -> dict[str, str]:
        """`soc` and `firmware`, where npu-smi tells. Only this names an A3's chip in full."""
        return parse_board(self._ask("info", "-t", "board", "-i", card.id, "-c", "0"))

    def group_options(self, cards: Sequence[Card]) -> list[str]:
        return [f"--group-add={group}" for group in sorted({node.stat().st_gid for node in self._nodes(cards)} - {0})]

    def _nodes(self, cards: Sequence[Card]) -> list[Path]:
        nodes = [self.root / "dev" / name for name in (*(f"davinci{card.id}" for card in cards), *_SHARED_NODES)]
        return [node for node in nodes if os.path.exists(node)]

    def container_options(self, cards: Sequence[Card]) -> list[str]:
        """Only what exists, because an engine makes an empty folder for a missing source."""
        mounts = {
            # Never all of /usr/local/Ascend, which would hide the image's CANN.
            DRIVER_HOME / "lib64": self.driver_home / "lib64",
            DRIVER_HOME / "version.info": self.driver_home / "version.info",
            Path("/etc/ascend_install.info"): self.root / "etc/ascend_install.info",
            Path("/usr/local/dcmi"): self.root / "usr/local/dcmi",
            Path("/usr/local/bin/npu-smi"): self.npu_smi,
        }
        return [
            *(f"--device={node.resolve()}:/dev/{node.name}" for node in self._nodes(cards)),
            *(
                f"--volume={source}:{inside}:ro"
                for inside, source in mounts.items()
                if source and os.path.exists(source)
            ),
            *self.group_options(cards),
        ]

    def _ask(self, *arguments: str) -> str:
        if not self.npu_smi:
            return ""
        folders = [*map(str, library_folders(self.driver_home)), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        env = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(folders)}
        try:
            result = process.run([self.npu_smi, *arguments], timeout=_NPU_SMI_TIMEOUT, env=env)
        except EnvtoolError as error:
            return error.message
        return f"{result.stdout}\n{result.stderr}".strip()


def _visible(cards: list[Card]) -> tuple[Card, ...]:
    """CANN reads ASCEND_RT_VISIBLE_DEVICES up to the first thing that it does not like, and says nothing."""
    if not (setting := os.environ.get("ASCEND_RT_VISIBLE_DEVICES")):
        return tuple(cards)
    chosen: list[int] = []
    for word in setting.split(","):
        if not re.fullmatch("[0-9]+", word) or int(word) >= len(cards) or int(word) <= max(chosen, default=-1):
            break
        chosen.append(int(word))
    return tuple(cards[index] for index in chosen)
