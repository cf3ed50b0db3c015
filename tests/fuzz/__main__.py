"""Usage: python -m tests.fuzz TARGET SECONDS. An input that fails is printed, and belongs in test_fuzz.py."""

import os
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["envtool"]):
    from tests.fuzz import targets

name, seconds = sys.argv[1:]
target = getattr(targets, name)
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for number, seed in enumerate(targets.SEEDS[target]):
        targets.file(seed.encode(), f"corpus/{number}")
    options = [f"-max_total_time={seconds}", "-timeout=20", "-verbosity=0", "-print_final_stats=1", "-print_funcs=0"]
    atheris.Setup([name, *options, str(Path("corpus").absolute())], target)
    atheris.Fuzz()
