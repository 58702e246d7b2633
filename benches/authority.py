"""Pebble, which is Let's Encrypt's server for tests, with a DNS server of its own. All of it is on loopback."""

import json
import os
import socket
import ssl
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPSConnection
from pathlib import Path
from typing import TypeVar

DOMAIN = "games.melonpit.test"
WAIT_S = 60

Result = TypeVar("Result")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def once_ready(attempt: Callable[[], Result]) -> Result:
    deadline = time.monotonic() + WAIT_S
    while True:
        try:
            return attempt()
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


@dataclass
class Authority:
    directory: str
    # For the server: the certificate of the directory itself.
    directory_root: Path
    # For visitors: the root of the certificates that it issues.
    issuing_root: Path

    def wait_for_certificate(self, port: int) -> None:
        trust = ssl.create_default_context(cafile=self.issuing_root)
        once_ready(
            lambda: trust.wrap_socket(socket.create_connection(("127.0.0.1", port)), server_hostname=DOMAIN).close()
        )


@contextmanager
def authority(site_port: int) -> Iterator[Authority]:
    """It finds DOMAIN at this port of 127.0.0.1."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def start(command: str) -> None:
            variables = {**os.environ, "PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
            quiet = subprocess.DEVNULL
            process = subprocess.Popen(command.split(), cwd=folder, env=variables, stdout=quiet, stderr=quiet)
            stack.enter_context(process)
            stack.callback(process.terminate)

        make_key = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble -keyout pebble.key"
            " -out pebble.pem -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1"
        )
        subprocess.run(make_key.split(), cwd=folder, check=True, capture_output=True)
        acme, management, dns, dns_management = (f"127.0.0.1:{free_port()}" for _ in range(4))
        settings = {
            "listenAddress": acme,
            "managementListenAddress": management,
            "certificate": "pebble.pem",
            "privateKey": "pebble.key",
            "httpPort": site_port,
            "tlsPort": site_port,
        }
        (folder / "pebble.json").write_text(json.dumps({"pebble": settings}))
        only_dns = "-http01= -https01= -tlsalpn01= -defaultIPv4=127.0.0.1 -defaultIPv6="
        start(f"pebble-challtestsrv {only_dns} -dns01={dns} -management={dns_management}")
        start(f"pebble -config pebble.json -dnsserver {dns}")

        def read_root() -> bytes:
            connection = HTTPSConnection(management, context=ssl.create_default_context(cafile=folder / "pebble.pem"))
            connection.request("GET", "/roots/0")
            return connection.getresponse().read()

        (folder / "root.pem").write_bytes(once_ready(read_root))
        yield Authority(f"https://{acme}/dir", folder / "pebble.pem", folder / "root.pem")
