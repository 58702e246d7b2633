"""What a second node costs, and how soon play goes on after a fault.

usage: python3 benches/nodes.py target/release/melonpit POSTGRES_ADMIN_URL

It needs nats-server, nginx, and a Postgres on this machine that is doing nothing else.
"""

import os
import socket
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from harness import Load, Server, latency, psql, running, scratch_database

LOADS = {
    "quiet": "--games 20 --interval 400ms --duration 10s",
    "busy": "--games 1000 --interval 500ms --duration 25s",
    "full": "--games 2000 --interval 250ms --duration 15s",
}
IDLE_GAMES, IDLE_S = 4000, 24
FAULT_LOAD = "--games 500 --clock 10+5 --duration 12s"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def cpu_s(pids: Sequence[int]) -> float:
    """With that of the children which have ended."""
    ticks = 0
    for pid in pids:
        with suppress(FileNotFoundError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().split(") ")[1].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def postgres_pids(database: str) -> list[int]:
    checkpointer = psql(database, "SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'").strip()
    parent = Path(f"/proc/{checkpointer}/stat").read_text().split(") ")[1].split()[1]
    return [int(parent), *map(int, psql(database, "SELECT pid FROM pg_stat_activity").split())]


def measure(name: str, nodes: Sequence[Server], others: dict[str, int]) -> None:
    """`others` are more processes whose CPU is counted."""
    program, database, addresses = nodes[0].program, nodes[0].database, [node.address for node in nodes]

    def counters() -> dict[str, float]:
        log, commits = psql(database, "SELECT pg_current_wal_lsn() - '0/0', txid_current()").split("|")
        return {
            "moves": sum(node.metric("moves_total") for node in nodes),
            "µs in the nodes": 1e6 * cpu_s([node.process.pid for node in nodes]),
            "µs in Postgres": 1e6 * cpu_s(postgres_pids(database)),
            **{f"µs in {other}": 1e6 * cpu_s([pid]) for other, pid in others.items()},
            "bytes of log": float(log),
            "commits": float(commits),
        }

    def report(unit: str, count: float, before: dict[str, float], after: dict[str, float]) -> None:
        shares = (f"{(after[key] - before[key]) / count:.2f} {key}" for key in after if key != "moves")
        print(f"  for each {unit}:", ", ".join(shares), flush=True)

    for label, options in LOADS.items():
        load = Load(program, addresses, options)
        before, summary, after = counters(), load.summary(), counters()
        print(f"{name}, {label}: {summary['played_per_s']:.0f} moves a second, {latency(summary)}")
        report("move", after["moves"] - before["moves"], before, after)

    load = Load(program, addresses, f"--games {IDLE_GAMES} --interval 1000s --duration {IDLE_S + 10}s")
    # Or the upkeep that the loads above have earned would be counted here.
    psql(database, "VACUUM ANALYZE; CHECKPOINT;")
    time.sleep(3)
    before = counters()
    time.sleep(IDLE_S)
    report("second of an idle game", IDLE_GAMES * IDLE_S, before, counters())
    load.summary()


@contextmanager
def proxy(nodes: Sequence[Server]) -> Iterator[str]:
    """The compose profile's."""
    address = f"127.0.0.1:{free_port()}"
    site = (Path(__file__).parent.parent / "examples/nginx-nodes.conf").read_text()
    site = site.replace("listen 8080", f"listen {address}")
    site = site.replace("worker_rlimit_nofile 65536", "worker_rlimit_nofile 8192")
    site = site.replace("worker_connections 32768", "worker_connections 8192")
    site = site.replace("worker_processes auto", "worker_processes 1")
    for number, node in enumerate(nodes, 1):
        site = site.replace(f"node-{number}:8080", node.address)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(f"daemon off; pid nginx.pid;\n{site}")
        with running("nginx", "-e", "error.log", "-c", "nginx.conf", "-p", folder):
            time.sleep(1)
            yield address


def main(program: str, postgres: str) -> None:
    with ExitStack() as stack:
        database, port = stack.enter_context(scratch_database(postgres)), free_port()
        nats = stack.enter_context(running("nats-server", "--addr", "127.0.0.1", "--port", str(port)))
        with Server(program, database) as alone:
            measure("one node", [alone], {})
        flags = ["--no-rate-limits", "--nats", f"nats://127.0.0.1:{port}"]
        nodes = [stack.enter_context(Server(program, database, flags)) for _ in range(2)]
        with Server(program, database, flags) as empty:
            measure("two nodes", nodes, {"NATS": nats.pid, "a node with no players": empty.process.pid})

        with proxy(nodes) as address:
            load = Load(program, [address], FAULT_LOAD)
            time.sleep(4)
            nodes[0].kill()
            summary = load.summary()
        print(f"a node is killed: {summary['outages']}, {latency(summary)}", flush=True)
        nodes[0].start()

        addresses = [node.address for node in nodes]
        load = Load(program, addresses, FAULT_LOAD)
        nats.kill()
        print(f"NATS is down: {latency(load.summary())}", flush=True)
        stack.enter_context(running("nats-server", "--addr", "127.0.0.1", "--port", str(port)))
        time.sleep(1)
        print(f"a second after NATS is back: {latency(Load(program, addresses, FAULT_LOAD).summary())}")


if __name__ == "__main__":
    main(*sys.argv[1:])
