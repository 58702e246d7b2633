"""Servers, scratch databases and load for the benchmark scripts. Linux only, and all on loopback."""

import json
import os
import subprocess
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit
from urllib.request import urlopen

Summary = dict[str, Any]


def psql(url: str, script: str) -> str:
    command = ["psql", "--quiet", "--tuples-only", "--no-align", "--set", "ON_ERROR_STOP=1", url]
    return subprocess.run(command, input=script, text=True, check=True, stdout=subprocess.PIPE).stdout


@contextmanager
def scratch_database(postgres: str | None) -> Iterator[str]:
    name = f"bench_{uuid.uuid4().hex}"
    if not postgres:
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite://{folder}/{name}"
        return
    psql(postgres, f"CREATE DATABASE {name}")
    try:
        yield urlsplit(postgres)._replace(path=name).geturl()
    finally:
        psql(postgres, f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def running(*command: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.terminate()


def memory_mib(pid: int, field: str = "VmRSS") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def trusting(root: Path | None) -> list[str]:
    """Goes before a command."""
    return ["env", f"SSL_CERT_FILE={root}"] if root else []


class Server:
    """It keeps its address across restarts. `core` pins it to one, `files` limits its open files, and `trusts` is a
    root certificate."""

    def __init__(
        self,
        program: str,
        database: str,
        flags: Sequence[str] = ("--no-rate-limits",),
        core: int | None = None,
        files: int | None = None,
        port: int = 0,
        trusts: Path | None = None,
    ) -> None:
        pin = [] if core is None else ["taskset", "-c", str(core)]
        limit = [] if files is None else ["prlimit", f"--nofile={files}"]
        self.command = [*trusting(trusts), *pin, *limit, program, "--database", database, "--log", "error", *flags]
        self.program, self.database, self.address = program, database, f"127.0.0.1:{port}"
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen([*self.command, "--listen", self.address], stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.address = urlsplit(self.process.stdout.readline().split()[-1]).netloc

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def metric(self, name: str) -> float:
        with urlopen(f"http://{self.address}/metrics", timeout=30) as answer:
            return float(answer.read().decode().split(f"\nmelonpit_{name} ")[1].split()[0])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()


class Load:
    """`melonpit bench`, from the moment that everyone has arrived."""

    def __init__(
        self, program: str, addresses: Sequence[str], options: str, core: int | None = None, trusts: Path | None = None
    ) -> None:
        pin = [] if core is None else ["taskset", "-c", str(core)]
        servers = [f"--server={one}" for one in addresses]
        command = [*trusting(trusts), *pin, program, "bench", "--json", *options.split(), *servers]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        arrival = self.progress()
        assert "Measuring" in arrival, arrival

    def progress(self) -> str:
        """The next line, or nothing once the run is over."""
        assert self.process.stderr
        return str(self.process.stderr.readline().rstrip())

    def summary(self) -> Summary:
        output, errors = self.process.communicate()
        assert self.process.returncode == 0, errors
        return dict(json.loads(output))


def latency(summary: Summary, timing: str = "move") -> str:
    return "p50 {p50:.1f}  p99 {p99:.1f}  max {max:.0f} ms ({samples} samples)".format(**summary["latency_ms"][timing])
