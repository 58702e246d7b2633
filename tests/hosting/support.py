"""What the checks in this folder share."""

import socket
import time
from collections.abc import Callable

# How long anything may take, in seconds, before a check calls it stuck.
PATIENCE = 60


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_for(what: str, has_happened: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not has_happened():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
