"""The BuildKit inside a Docker daemon, served on a port as `buildkitd` serves its own."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

_UPGRADE = b"POST /grpc HTTP/1.1\r\nHost: docker\r\nConnection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 0\r\n\r\n"


def _pump(source, target):
    with suppress(OSError):
        while data := source.recv(1 << 20):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


@contextmanager
def buildkit_of(docker_host):
    """Yield the address for buildx's `remote` driver."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.socket(socket.AF_UNIX) as daemon:
                daemon.connect(docker_host.removeprefix("unix://"))
                daemon.sendall(_UPGRADE)
                answer = b""
                while not answer.endswith(b"\r\n\r\n") and (byte := daemon.recv(1)):
                    answer += byte
                threading.Thread(target=_pump, args=(daemon, self.request), daemon=True).start()
                _pump(self.request, daemon)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"tcp://127.0.0.1:{server.server_address[1]}"
        server.shutdown()
