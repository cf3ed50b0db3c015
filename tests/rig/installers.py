"""Packs stand-in installers as Huawei does: a .run inside a zip inside a zip, beside its signatures."""

import gzip
import io
import tarfile
import zipfile
from pathlib import Path

from envtool.catalog.versions import huawei_version
from tests.support.wheels import wheel_bytes

PACKAGES = Path(__file__).parent / "packages"


def installer(component, version, machine, files):
    """`files` are the payload, by name."""
    payload = io.BytesIO()
    with gzip.GzipFile(fileobj=payload, mode="w", mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as tar:
        for name, content in {"install.sh": (PACKAGES / f"{component}.sh").read_bytes(), **files}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    layout = "old" if huawei_version(version) < huawei_version("8.5") else "new"
    script = (PACKAGES / "installer.sh").read_text()
    for key, value in {"COMPONENT": component, "VERSION": version, "MACHINE": machine, "LAYOUT": layout}.items():
        script = script.replace(f"@{key}@", value)
    return script.encode() + payload.getvalue()


def toolkit_files(libraries):
    # CANN's own wheels really do name modules of the standard library as requirements.
    modules = {"te.py": "", "tbe.py": (PACKAGES / "tbe.py").read_text()}
    return {
        "te-0.4.0-py3-none-any.whl": wheel_bytes("te", "0.4.0", requires=["getopt", "inspect"], files=modules),
        **{f"lib64/{path.name}": path.read_bytes() for path in libraries if path.name != "libascend_hal.so"},
    }


def kernel_files(folder):
    return {f"kernel/{folder}/add/Add.o": b"stand-in", f"kernel/config/{folder}/binary_info_config.json": b"{}"}


def zipped(name, content, *, nested=True):
    inner = _zip({name: content})
    stem = name.removesuffix(".run")
    return (
        _zip({f"{stem}.zip": inner, f"{stem}.zip.cms": b"signature", f"{stem}.zip.crl": b"list"}) if nested else inner
    )


def _zip(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
