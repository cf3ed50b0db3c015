"""A tiny signed Debian archive on a mirror, for the real apt and gpgv to work on."""

import hashlib
import io
import lzma
import subprocess
import tarfile

import zstandard

SYSTEM = {
    "apt": {},
    "base-files": {"Essential": "yes", "Pre-Depends": "awk"},
    "mawk": {"Provides": "awk"},
    "usr-is-merged": {},
    "ca-certificates": {"Depends": "openssl (>= 1)"},
    "openssl": {},
    "python3": {"Recommends": "manual"},
    "manual": {},
    "libgl1": {"Depends": "libglx0, openssl"},
    "libglx0": {},
    "broken": {"Depends": "absent"},
}


def deb_bytes(members, compression="xz"):
    """`members` maps a name to its bytes, or to a link's target as text."""
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    packed = (lzma.compress if compression == "xz" else zstandard.compress)(data.getvalue())
    parts = {"debian-binary": b"2.0\n", f"data.tar.{compression}": packed}
    return b"!<arch>\n" + b"".join(
        f"{name:16}{0:<12}{0:<6}{0:<6}{644:<8}{len(body):<10}`\n".encode() + body + b"\n" * (len(body) % 2)
        for name, body in parts.items()
    )


class Signer:
    def __init__(self, home):
        home.chmod(0o700)
        self._home, self.keyring = home, home / "keyring.gpg"
        self._gpg("--passphrase=", "--quick-generate-key", "archive@example.org", "ed25519")
        self.keyring.write_bytes(self._gpg("--export"))

    def sign(self, text):
        return self._gpg("--clearsign", data=text.encode())

    def close(self):
        subprocess.run(["gpgconf", f"--homedir={self._home}", "--kill", "all"], check=True)

    def _gpg(self, *arguments, data=b""):
        command = ["gpg", "--batch", f"--homedir={self._home}", *arguments]
        return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def publish_suite(mirror, signer, root, suite, packages, *, version="1:1.0+b1", pool="pool", components=("main",)):
    release = [f"Codename: {suite}", "SHA256:"]
    for arch in ("amd64", "arm64"):
        stanzas = []
        for name, fields in packages.items():
            path = f"{pool}/main/{name}_{version.partition(':')[2]}_{arch}.deb"
            deb = mirror.files[f"{root}/{path}"] = deb_bytes({f"./bin/{name}": f"{version} {arch}".encode()})
            known = {"Package": name, "Version": version, "Architecture": arch, "Filename": path, "Size": len(deb)}
            known["SHA256"] = hashlib.sha256(deb).hexdigest()
            stanzas.append("".join(f"{key}: {value}\n" for key, value in {**known, **fields}.items()))
        for component in components:
            index = lzma.compress("\n".join(stanzas if component == "main" else []).encode())
            name = f"{component}/binary-{arch}/Packages.xz"
            mirror.files[f"{root}/dists/{suite}/{name}"] = index
            release.append(f" {hashlib.sha256(index).hexdigest()} {len(index)} {name}")
    mirror.files[f"{root}/dists/{suite}/InRelease"] = signer.sign("\n".join(release) + "\n")
