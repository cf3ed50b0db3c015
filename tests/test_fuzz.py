"""The seeds of the fuzzer, and inputs that a parser once failed on."""

import pytest

from tests.fuzz import targets

LOCK = targets.short_lock()
FOUND = [
    (targets.requirements, "-r other\0.txt"),
    (targets.requirements, "torch; os_name ~= 'posix'"),
    (targets.recipes, 'extends: "a\\0"'),
    (targets.recipes, 'extends: cpu-ort\nrequirements: "~\\0"'),
    (targets.recipes, 'extends: "~\\0"'),
    (targets.versions, f"torch={'1' * 5000}"),
    (targets.version_files, f"Version=24.{'1' * 5000}\nversion=8.0.0\narch=mips"),
    (targets.locks, LOCK.replace('"kind"', '"chip": [], "kind"')),
    (targets.locks, LOCK.replace('"format": 1', f'"format": {"1" * 5000}')),
    (targets.locks, LOCK.replace('"2.36"', f'"2.{"1" * 5000}"')),
]
SEEDS = [(target, texts[0]) for target, texts in targets.SEEDS.items()]


@pytest.mark.parametrize(("target", "text"), [*SEEDS, *FOUND], ids=lambda value: getattr(value, "__name__", ""))
def test_a_parser_accepts_or_refuses(target, text):
    target(text.encode())
