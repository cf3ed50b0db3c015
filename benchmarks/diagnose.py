"""`envtool diagnose` on 1 GB, beside `grep -c` with one fixed string on the same file."""

from benchmarks.measuring import ENVTOOL, cost, scratch

SIZE = 10**9
QUIET = (
    "[INFO] RUNTIME({n},python):2026-01-02-03:04:05.{n} [api_impl.cc:{n}] StreamSynchronize: task_id={n}, loss=0.{n}\n"
)
FLOOD = "[rank{n}]: [ERROR] call aclnnMul failed, error code is 161002, EZ9999: Op Mul does not has any binary.\n"
MISSING = "[rank{n}]: OSError: libhccl.so: cannot open shared object file: No such file or directory\n"
LOGS = {
    "ordinary lines": QUIET,
    "an error on every line": FLOOD,
    "a missing library on every line": MISSING,
    "one line": QUIET.strip(),
}


def main(log):
    for name, line in LOGS.items():
        block = "".join(line.format(n=number) for number in range(10_000)).encode()
        with log.open("wb") as file:
            for _ in range(SIZE // len(block)):
                file.write(block)
            file.write(b"ImportError: libatb.so: cannot open shared object file\n")
        grep, ours = cost("grep", "-c", "-F", "libatb.so", log).seconds, cost(*ENVTOOL, "diagnose", log)
        assert "nnal-missing" in ours.output
        ratio = f"{ours.seconds / grep:.1f} times grep ({ours.seconds:.1f} s beside {grep:.1f} s)"
        print(f"{name}: {ratio}, {ours.memory:.0f} MB")


if __name__ == "__main__":
    with scratch() as folder:
        main(folder / "big.log")
