import ast
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import envtool as package
from envtool.cli.main import _COMMANDS
from envtool.text import without_colour
from tests.support.commands import ENVTOOL


@pytest.mark.parametrize("name", _COMMANDS)
def test_every_command_has_an_example_and_json(envtool, name):
    text = envtool(name, "--help").stdout
    assert f"envtool {name}" in text.partition("Example")[2]
    assert max(map(len, text.splitlines())) <= 80
    assert "--json" in (envtool(name, "sbom", "--help").stdout if name == "export" else text)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("biuld", "did you mean 'build'"),
        ("build cann8.0-torch21", "did you mean 'cann8.0-torch2.1'"),
        ("build cann8.0-torch2.1 --chip a3", "no kernels for a3"),
        ("build cpu-ort --chip 910b", "not an Ascend recipe"),
        ("build cpu-ort --tag Bad", "not an image name"),
        ("build cpu-ort --smoke --device gpu", "cuda"),
        ("build cpu-ort --python python3", "--prefix"),
        ("render cuda12-torch-ort --platform arm64", "is for linux/amd64"),
        ("render cpu-ort --platform windows", "unknown platform"),
        ("smoke", "--device"),
        ("check", "nothing to check"),
        ("check tocrh=2.1", "did you mean 'torch'"),
        ("check cann=eight", "not a Huawei version"),
        ("check torch=2.1 torch=2.2", "given twice"),
        ("check gpu=Voodoo", "compute capability"),
        ("suggest 910B4", "NAME=VERSION"),
        ("smoke --device cpu --python /nowhere", "no Python"),
        ("smoke --device cpu --suite troch", "did you mean 'torch'"),
        ("smoke cpu-ort --python python3", "one target"),
    ],
)
def test_bad_input_exits_2_with_one_json_object(envtool, arguments, message):
    result = envtool(*arguments.split(), "--json", status=2)
    assert message in result.json["error"]["message"]
    assert message in result.stderr


def test_show_tells_what_has_not_been_proven(envtool):
    assert re.search("ran on +no hardware yet", envtool("show", "cann8.0-torch2.1").stdout)


@pytest.mark.parametrize("arguments", ["list", "suggest soc=310P3", "config", "build cpu-ort --prefix env --offline"])
def test_text_is_wrapped_between_words_in_a_terminal_of_80_columns(envtool, monkeypatch, capsys, arguments):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("CI", "1")  # no animation
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    result = envtool(*arguments.split(), status=None)
    lines = without_colour(result.stdout + result.stderr).splitlines()
    too_long = [line for line in lines if len(line) > 80 and "/" not in line.split()[-1]]  # a path cannot be broken
    assert (len(lines) > 2, too_long) == (True, [])


def test_a_closed_pipe_gives_no_traceback():
    with subprocess.Popen([*ENVTOOL, "list", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


def test_imports_follow_the_order_in_the_architecture_page():
    page = (Path(__file__).parents[1] / "docs/architecture.md").read_text()
    order = re.findall(r"(?m)^\| `(\w+)(?:/|\.py)` \|", page)
    root = Path(package.__file__).parent
    for path in root.rglob("*.py"):
        owner = path.relative_to(root).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())) if owner != "__main__" else ():
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("envtool"):
                assert path.parent.name not in ("probes", "scripts"), path
                used = [*node.module.split(".")[1:], node.names[0].name][0]
                assert used not in order or (owner in order and order.index(used) <= order.index(owner)), (path, used)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("bun", "bundle"), ("build cpu", "cpu-ort"), ("smoke cpu", "cpu-ort"), ("build --engine p", "podman")],
)
def test_bash_completes(write, typed, offered):
    launcher = write("envtool", f'#!/bin/sh\nexec {shlex.join(map(str, ENVTOOL))} "$@"')
    launcher.chmod(0o755)
    script = f"""
        eval "$(_ENVTOOL_COMPLETE=bash_source "$0")"
        COMP_WORDS=(envtool {typed}) COMP_CWORD={len(typed.split())}
        _envtool_completion "$0"
        echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.check_output(["bash", "-c", script, launcher], text=True).split() == [offered]
