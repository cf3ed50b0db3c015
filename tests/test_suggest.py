import os
from pathlib import Path

from envtool import api
from tests.rig.host import install_driver


def names(result, key="recipes"):
    return [recipe["name"] for recipe in result.json[key]]


def test_wishes_narrow_the_list_and_the_rest_say_why(envtool):
    result = envtool("suggest", "driver=24.1.rc2", "soc=310P3", "torch=2.1", "-o", "app.yaml", "--json")
    assert names(result)[:2] == ["cann8.0-torch2.1", "cann8.0-yolo"]
    reasons = {recipe["name"]: recipe["reasons"][0] for recipe in result.json["excluded"]}
    assert reasons["cann8.0-torch2.4"] == "has torch 2.4.0, not 2.1"
    assert reasons["cuda12-torch-ort"] == "needs an NVIDIA GPU"
    assert reasons["cann9.1-torch2.10"].startswith("has no kernels for 310P3")
    assert (api.load("app.yaml").chip, api.load("app.yaml").parent.name) == ("310p", "cann8.0-torch2.1")
    assert "exists" in envtool("suggest", "-o", "app.yaml", status=2).stderr


def test_when_only_the_driver_is_in_the_way_its_files_and_order_are_named(envtool):
    text = envtool("suggest", "driver=25.0.rc1.1", "soc=910B4", "arch=aarch64", "cann=9.1", status=1).stdout
    assert "Ascend-hdk-910b-npu_26.0.rc1_linux-aarch64.zip" in text
    assert text.index("npu-firmware") < text.index("npu-driver")


def test_a_driver_that_no_table_lists_gets_the_oldest_cann_first(envtool):
    assert names(envtool("suggest", "driver=23.0.6", "soc=910B4", "--json"))[0] == "cann8.0-torch2.4"


def test_an_old_gpu_gets_cuda_12(envtool):
    result = envtool("suggest", "driver=580.65.06", "gpu=V100", "--json")
    assert (names(result)[0], "cuda13-torch-ort" in names(result, "excluded")) == ("cuda12-torch-ort", True)


def test_this_machine_and_its_host_file_give_the_same_answer(envtool, write, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    install_driver(Path(os.environ["ENVTOOL_DRIVER_ROOT"]), soc="Ascend910ProB")
    here = envtool("suggest", "--json")
    assert (here.json["recipes"][0]["name"], here.json["recipes"][0]["chip"]) == ("cann8.0-torch2.4", "910")
    host_file = write("host.json", envtool("doctor", "--json", status=None).stdout.encode("utf-16"))
    monkeypatch.setenv("ENVTOOL_DRIVER_ROOT", str(tmp_path))
    assert envtool("suggest", "--host", host_file, "--json").json == here.json
    assert "format 9" in envtool("suggest", "--host", write("new.json", '{"format": 9}'), status=2).stderr
