"""The options of `envtool run`, as a Compose service and as a dev container."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

_LISTS = {"device": "devices", "volume": "volumes", "group-add": "group_add", "env": "environment"}
_LISTS.update({"security-opt": "security_opt", "annotation": "annotations"})
_SINGLES = {"runtime": "runtime", "shm-size": "shm_size", "pull": "pull_policy"}


def compose(name: str, image: str, options: Sequence[str]) -> dict[str, Any]:
    service: dict[str, Any] = {"image": image, "stdin_open": True, "tty": True}
    for option in options:
        key, _, value = option.removeprefix("--").partition("=")
        value = value.replace("$", "$$")  # Compose would expand it
        if key == "gpus":
            gpus = {
                "driver": "nvidia",
                "device_ids": value.strip('"').removeprefix("device=").split(","),
                "capabilities": ["gpu"],
            }
            service["deploy"] = {"resources": {"reservations": {"devices": [gpus]}}}
        elif key in _SINGLES:
            service[_SINGLES[key]] = value
        else:
            service.setdefault(_LISTS[key], []).append(value)
    return {"services": {name: service}}


def devcontainer(name: str, image: str, options: Sequence[str]) -> dict[str, Any]:
    return {
        "name": name,
        "image": image,
        "runArgs": list(options),
        "userEnvProbe": "loginShell",  # which sources Huawei's scripts, as the entrypoint would
        "customizations": {"vscode": {"settings": {"python.defaultInterpreterPath": "/opt/venv/bin/python"}}},
    }
