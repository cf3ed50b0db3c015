"""One spawned worker for each card. A spawned worker inherits the environment, and none of its parent's imports."""

from __future__ import annotations

import multiprocessing
from multiprocessing.connection import wait
from typing import Any, Callable

from .events import CheckFailed, Events, Job, ending
from .main import show_stack_on_trouble

Work = Callable[[Job, Events, int], None]
"""Takes the job, where to report, and the worker's rank."""


def run_workers(work: Work, job: Job, events: Events) -> None:
    """The first one that fails ends the run, since the others may wait for it for ever."""
    context = multiprocessing.get_context("spawn")
    workers: dict[Any, Any] = {}
    for rank in range(len(job.cards)):
        ours, theirs = context.Pipe(duplex=False)
        workers[ours] = context.Process(target=_start, args=(work, job, rank, theirs), daemon=False)
        workers[ours].start()
        theirs.close()
    stages: dict[Any, str] = {}
    while workers:
        pipe: Any
        for pipe in wait(list(workers)):
            try:
                event = pipe.recv()
            except EOFError:
                _require_success(workers.pop(pipe), stages.get(pipe, "exit"), list(workers.values()), events)
                continue
            if event["event"] in ("start", "result"):
                stages[pipe] = (
                    event["name"] if event["event"] == "start" else "" if event["status"] == "fail" else "exit"
                )
            events.deliver(event)


def _require_success(worker: Any, stage: str, others: list[Any], events: Events) -> None:
    """`stage` is empty if the worker has reported its own failure."""
    worker.join()
    if not worker.exitcode and stage in ("", "exit"):
        return
    if stage:
        detail = f"the worker ended with {ending(worker.exitcode)}"
        events.send("result", name=stage, status="fail", detail=detail, cause="")
    for other in others:
        other.kill()
    raise CheckFailed("a worker has failed")


def _start(work: Work, job: Job, rank: int, pipe: Any) -> None:
    show_stack_on_trouble(job)
    try:
        work(job, Events(pipe.send, f"rank{rank}/" if len(job.cards) > 1 else ""), rank)
    except CheckFailed:
        raise SystemExit(1) from None
