"""A machine's hardware as NAME=VERSION facts, and the host file that carries them to another machine."""

from __future__ import annotations

from pathlib import Path

from envtool.errors import InputError
from envtool.files import read_versioned
from envtool.host import nvidia
from envtool.host.ascend import AscendHost, read_info
from envtool.platforms import Platform
from envtool.settings import Settings

FORMAT = 1


def hardware_of(settings: Settings) -> dict[str, str]:
    ascend = AscendHost(settings.driver_root)
    npus = ascend.survey()
    if npus.cards or npus.driver:
        firmware = read_info(ascend.driver_home.with_name("firmware") / "version.info").get("version", "")
        facts = {"soc": npus.cards[0].name if npus.cards else "", "driver": npus.driver, "firmware": firmware}
    else:
        gpus = nvidia.survey()
        facts = {"gpu": gpus.cards[0].name if gpus.cards else "", "driver": gpus.driver}
    return {name: value for name, value in {**facts, "arch": Platform.host().machine}.items() if value}


def read_host_file(path: Path) -> dict[str, str]:
    """Its hardware. The software on that machine limits no recipe."""
    hardware = read_versioned(path, "host file", FORMAT).get("hardware")
    if not isinstance(hardware, dict) or not all(isinstance(value, str) for value in hardware.values()):
        raise InputError(f"{path}: is not a host file", "Write one with `envtool doctor --json > FILE`.")
    return hardware
