"""Runs docker-compose.yml's own variables and health commands against a real Postgres, with no containers.

Usage: python3 tests/hosting/compose.py BINARY      (with Postgres's programs on PATH)
Only what a container would supply is replaced: the host name, the ports and the volume's folder.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

import yaml

from support import free_port, wait_for

ROOT = Path(__file__).parents[2]
# Postgres refuses to run as root.
OWNER = "postgres" if os.geteuid() == 0 else None


def services(file: str, dot_env: dict[str, str]) -> Any:
    def substitute(found: re.Match[str]) -> str:
        name, operator, text = found.groups()
        value = dot_env.get(name, "")
        return (value or text) if operator == "-" else (value and text)

    parsed = json.dumps(yaml.safe_load((ROOT / file).read_text())["services"])
    return json.loads(re.sub(r"\$\{(\w+):([-+])([^}]*)\}", substitute, parsed))


def health_command(service: Any) -> list[str]:
    form, *command = service["healthcheck"]["test"]
    assert form == "CMD", "the server's image has no shell"
    return list(command)


def wait_for_health(service: Any, env: dict[str, str], healthy: bool = True) -> None:
    command = health_command(service)
    wait_for(
        f"{command} to say healthy={healthy}",
        lambda: (subprocess.run(command, env=env, capture_output=True).returncode == 0) == healthy,
    )


@contextmanager
def running(command: list[str], stop: signal.Signals, **options: Any) -> Iterator[None]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.send_signal(stop)


@contextmanager
def postgres(service: Any, folder: Path, port: int) -> Iterator[None]:
    """Does what the official image does with its three variables."""
    user, password, database = (service["environment"][f"POSTGRES_{name}"] for name in ("USER", "PASSWORD", "DB"))
    env = {"PATH": os.environ["PATH"], "PGPORT": str(port), "PGDATA": str(folder / "data")}
    is_new = not folder.exists()
    if is_new:
        folder.mkdir()
        (folder / "password").write_text(password)
        if OWNER:
            shutil.chown(folder, OWNER)
        initdb = ["initdb", "--no-sync", "-EUTF8", "--auth=scram-sha-256", f"--username={user}", "--pwfile=password"]
        subprocess.run(initdb, env=env, user=OWNER, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    server = ["postgres", "-h", "127.0.0.1", "-k", "", "-c", "log_min_messages=panic"]
    with running(server, signal.SIGINT, env=env, user=OWNER, cwd=folder):
        wait_for_health(service, env)
        if is_new:
            createdb = ["createdb", "--host=127.0.0.1", f"--username={user}", database]
            subprocess.run(createdb, env=env | {"PGPASSWORD": password}, check=True)
        yield


def check(binary: Path, dot_env: dict[str, str], scratch: Path) -> None:
    melonpit, database = (services("docker-compose.yml", dot_env)[name] for name in ("melonpit", "postgres"))
    extended = services(melonpit["extends"]["file"], dot_env)[melonpit["extends"]["service"]]
    assert "ports" not in database
    web_port, database_port = free_port(), free_port()
    env = {"PATH": str(binary.parent)}
    for name, value in (extended["environment"] | melonpit["environment"]).items():
        value = value.replace("@postgres:5432/", f"@127.0.0.1:{database_port}/").replace(":8080", f":{web_port}")
        env[name] = re.sub("^/data", str(scratch), value)
    api = f"http://127.0.0.1:{web_port}/api/v1"

    with ExitStack() as server:
        with postgres(database, scratch / "postgres", database_port):
            wait_for_health(melonpit, env, healthy=False)
            server.enter_context(running([str(binary)], signal.SIGKILL, env=env, cwd=scratch))
            wait_for_health(melonpit, env)
            with urlopen(Request(f"{api}/guests", b'{"name": "Ana"}', {"Content-Type": "application/json"})) as answer:
                token = json.load(answer)["token"]
            wait_for("a backup", lambda: any(scratch.glob("backups/*.db")))
        wait_for_health(melonpit, env, healthy=False)
        with postgres(database, scratch / "postgres", database_port):
            wait_for_health(melonpit, env)
            with urlopen(Request(f"{api}/me", headers={"Authorization": f"Bearer {token}"})) as answer:
                assert json.load(answer)["name"] == "Ana"
    assert not list(scratch.glob("*.db")), "the server fell back on SQLite"


if __name__ == "__main__":
    for variables in ({}, {"POSTGRES_PASSWORD": "p@ss/w:rd%20?", "MELONPIT_PORT": "127.0.0.1:9000"}):
        with tempfile.TemporaryDirectory() as directory:
            os.chmod(directory, 0o755)
            check(Path(sys.argv[1]).resolve(), variables, Path(directory))
