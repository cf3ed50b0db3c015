"""The runner and the probes' own logic. The real frameworks are in real/."""

import math
import os
import sys
from pathlib import Path

import numpy
import pytest

from envtool.smoke.probes import reference
from envtool.smoke.probes.events import CheckFailed
from envtool.smoke.probes.onnxruntime_suite import judge_placement
from tests.rig.host import install_driver
from tests.support.commands import call, find_python


@pytest.fixture
def python_with(write):
    """A Python whose `import torch` runs the given code."""

    def make(code, base=sys.executable):
        call(base, "-m", "venv", "--without-pip", "target")
        site = next(Path("target").glob("lib/python*/site-packages"))
        write(site / "torch.py", code)
        for name in ("torch", "torch_npu"):
            write(site / f"{name}-2.1.0.dist-info/METADATA", "")
        return "target/bin/python"

    return make


def test_the_references_agree_with_numpy():
    def arrays(name):
        case = reference.cases()[name]
        return [numpy.reshape(tensor.values, tensor.shape) for tensor in (*case.inputs, case.expected)]

    a, b, expected = arrays("add")
    numpy.testing.assert_allclose(a + b, expected)
    a, b, expected = arrays("matmul")
    numpy.testing.assert_allclose(a @ b, expected)
    image, weights, expected = arrays("conv")
    windows = numpy.lib.stride_tricks.sliding_window_view(image, (3, 3), (2, 3))
    numpy.testing.assert_allclose(numpy.einsum("ncyxij,fcij->nfyx", windows, weights), expected)


@pytest.mark.parametrize("last", [0.0, math.nan, math.inf])
def test_one_wrong_value_fails_but_half_precision_passes(last):
    expected = reference.cases()["conv"].expected
    assert reference.compare(expected.shape, numpy.float16(expected.values).tolist(), expected).startswith("error")
    with pytest.raises(CheckFailed):
        reference.compare(expected.shape, [*expected.values[:-1], last], expected)


@pytest.mark.parametrize("nodes", [[], [("MemcpyFromHost", "CUDA")], [("Add", "CUDA"), ("Conv", "CPU")]])
def test_a_profile_without_all_the_work_on_the_provider_fails(nodes):
    profile = [
        {"cat": "Node", "name": "n_kernel_time", "args": {"op_name": op, "provider": place}} for op, place in nodes
    ]
    with pytest.raises(CheckFailed):
        judge_placement(profile, "CUDA")


def test_a_python_without_a_framework_fails(envtool):
    result = envtool("smoke", "--python", sys.executable, "--device", "npu", "--json", status=1)
    assert (result.json["status"], result.causes) == ("fail", ["framework-missing"])


def test_a_hang_is_named_and_its_whole_process_group_is_ended(python_with, envtool, tmp_path):
    code = f"""
import signal, subprocess, time
signal.signal(signal.SIGINT, signal.SIG_IGN), signal.signal(signal.SIGTERM, signal.SIG_IGN)
open({str(tmp_path / "pid")!r}, "w").write(str(subprocess.Popen(["sleep", "600"]).pid))
time.sleep(600)
"""
    result = envtool("smoke", "--python", python_with(code), "--device", "cpu", "--timeout", 2, "--json", status=1)
    assert (result.causes, result.checks["torch/import"], result.checks["torch/conv"]) == (
        ["smoke-timeout"],
        "fail",
        "skipped",
    )
    status = Path(f"/proc/{(tmp_path / 'pid').read_text()}/stat")
    assert not status.exists() or " Z " in status.read_text()


@pytest.mark.parametrize(
    ("code", "detail"), [("import ctypes; ctypes.string_at(0)", "SIGSEGV"), ("import os; os._exit(0)", "exit status 0")]
)
def test_a_process_that_ends_early_is_no_pass(python_with, envtool, code, detail):
    result = envtool("smoke", "--python", python_with(code), "--device", "cpu", "--json", status=1)
    assert result.json["checks"][0]["name"] == "torch/import"
    assert detail in result.json["checks"][0]["detail"]


def test_static_tls_names_the_library_to_preload_also_on_python_3_7(python_with, envtool):
    code = "raise ImportError('/lib/libgomp.so.1: cannot allocate memory in static TLS block')"
    python = python_with(code, find_python("3.7") or sys.executable)
    (finding,) = envtool("smoke", "--python", python, "--device", "cpu", "--json", status=1).json["findings"]
    assert (finding["cause"], finding["fix"].split()[-1]) == ("static-tls", "LD_PRELOAD=/lib/libgomp.so.1")


def test_the_active_environment_is_the_default_target(python_with, envtool, monkeypatch):
    python_with("raise ImportError('libhccl.so: cannot open shared object file')")
    monkeypatch.setenv("VIRTUAL_ENV", os.path.abspath("target"))
    result = envtool("smoke", "--device", "npu", "--json", status=1)
    assert result.stderr.startswith(f"Testing Python {os.path.abspath('target/bin/python')}")
    assert result.causes == ["cann-env-not-sourced", "no-device"]


def test_a_card_that_is_not_there_is_explained(python_with, envtool):
    install_driver(Path(os.environ["ENVTOOL_DRIVER_ROOT"]), cards=(4, 5))
    result = envtool("smoke", "--python", python_with(""), "--device", "npu:4", status=1)
    assert "npu:0 is /dev/davinci4" in result.stdout
