"""A scratch server, and the one push service that it is given. Both are on loopback."""

import json
import os
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from email.message import Message
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_S = 60


class Refused(Exception):
    pass


def wait_for(what: str, find: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while (found := find()) is None:
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE_S} s for {what}")
        time.sleep(0.1)
    return found


class PushService(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.send_response_only(201)
        self.end_headers()


class Server:
    def __init__(self, folder: Path, push_origin: str) -> None:
        self.folder = folder
        self.push_origin = push_origin
        self.address = self._printed(r"listening on http://(\S+)\n")
        self.api_url = f"http://{self.address}/api/v1"
        self.kgp_port = int(self._printed(r"agents connect to 127\.0\.0\.1:(\d+)\D"))
        self.setup_secret = self._printed(r"/setup#(\S+)\n")

    def _printed(self, pattern: str) -> str:
        return str(wait_for(f"the server to print {pattern}", lambda: re.search(pattern, self._output()))[1])

    def _output(self) -> str:
        return (self.folder / "output").read_text(errors="replace")

    def logged_errors(self) -> list[str]:
        return [line for line in self._output().splitlines() if "panicked" in line or "ERROR" in line]

    def send(self, method: str, path: str, token: str, body: Any) -> tuple[Message, bytes]:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with closing(HTTPConnection(self.address, timeout=PATIENCE_S)) as connection:
            connection.request(method, f"/api/v1{path}", data, headers)
            answer = connection.getresponse()
            content = answer.read()
        if answer.status >= 300:
            raise Refused(f"{method} {path}: {answer.status} {content.decode()}")
        return answer.headers, content

    def call(self, method: str, path: str, token: str = "", body: Any = None) -> Any:
        return json.loads(self.send(method, path, token, body)[1] or "null")


@contextmanager
def scratch_server(folder: Path) -> Iterator[Server]:
    binary = Path(os.environ.get("MELONPIT_BINARY", ROOT / "target/debug/melonpit")).resolve()
    with HTTPServer(("127.0.0.1", 0), PushService) as push, (folder / "output").open("a") as output:
        threading.Thread(target=push.serve_forever, daemon=True).start()
        push_origin = f"http://127.0.0.1:{push.server_port}"
        flags = [
            *("--listen", "127.0.0.1:0", "--kgp-listen", "127.0.0.1:0", "--push-origins", push_origin),
            *("--backups", "backups", "--backups-kept", "2", "--no-rate-limits", "--no-table-builds"),
        ]
        # With no variables, no domain or database of the caller's is used.
        with subprocess.Popen([binary, *flags], cwd=folder, env={}, stdout=output, stderr=output) as process:
            try:
                yield Server(folder, push_origin)
            finally:
                process.terminate()
                push.shutdown()
