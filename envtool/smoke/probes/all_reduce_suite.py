"""The cards together: each adds its own numbers, and each must get the sum."""

from __future__ import annotations

import os
import socket

from . import reference
from .events import Events, Job
from .torch_device import Device, import_torch
from .workers import run_workers

_BACKENDS = {"npu": "hccl", "cuda": "nccl", "cpu": "gloo"}


def run(job: Job, events: Events) -> None:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT=str(listener.getsockname()[1]))
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    run_workers(_work, job, events)


def _work(job: Job, events: Events, rank: int) -> None:
    ranks = len(job.cards)
    with events.check("device", needed_by_the_rest=True) as details:
        torch = import_torch(job.device, events, [])
        device = Device(torch, job.device, job.cards[rank], events)
        details.append(str(device.device))
    with events.check("connect", needed_by_the_rest=True) as details:
        torch.distributed.init_process_group(_BACKENDS[job.device], rank=rank, world_size=ranks)
        details.append(f"{_BACKENDS[job.device]}, {ranks} ranks")
    with events.check("sum") as details:
        parts = [reference.generator(each)(4096) for each in range(ranks)]
        tensor = device.tensor(parts[rank])
        torch.distributed.all_reduce(tensor)
        device.synchronize()
        sums = [sum(column) for column in zip(*(part.values for part in parts))]
        details.append(device.verify(tensor, reference.Tensor((4096,), sums)))
    torch.distributed.destroy_process_group()
