from __future__ import annotations

import faulthandler
import importlib
import json
import os

from .events import CheckFailed, Events, Job


def main(job_text: str) -> None:
    job = Job(**json.loads(job_text))
    events = Events()
    faulthandler.enable()
    # OpenBLAS can crash with one thread for each of a server's cores.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, str(min(8, os.cpu_count() or 1)))
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        importlib.import_module(f".{job.probe}", __package__).run(job, events)
    except CheckFailed:
        raise SystemExit(1) from None
    events.send("end")
