"""One server under load: a scenario's figures, on SQLite or on Postgres.

usage: python3 benches/load.py target/release/melonpit SCENARIO [--postgres ADMIN_URL] [--games N] [--minutes N]
"""

import argparse
import json
import time
from contextlib import ExitStack
from pathlib import Path

from browser_load import browsers, most_browsers
from harness import Load, Server, latency, memory_mib, psql, running, scratch_database

SOAK_GAMES = 9000
SOAK_MINUTES = 20
CURVE_GAMES = 2000
CURVE_MOVES_PER_S = [500, 1000, 2000, 4000, 6000, 8000, 10_000, 12_000]
# As many as the limits on one address leave room for.
OVERLOAD_GAMES = 1200


def curve(args: argparse.Namespace, database: str) -> None:
    """Latency at each load, as lines for chart.py."""
    for offered in CURVE_MOVES_PER_S:
        with Server(args.program, database) as server:
            options = f"--games {CURVE_GAMES} --interval {1000 * CURVE_GAMES // offered}ms --duration 10s"
            summary = Load(args.program, [server.address], options).summary()
        print(json.dumps({"database": "Postgres" if args.postgres else "SQLite", **summary}), flush=True)


def soak(args: argparse.Namespace, database: str) -> None:
    """Timed games with a move every 2 s, and each minute the latency, the memory and the write-ahead log."""
    with Server(args.program, database) as server:
        games, minutes = args.games or SOAK_GAMES, args.minutes or SOAK_MINUTES
        options = f"--games {games} --clock 10+5 --duration {minutes}m --report-every 1m"
        load = Load(args.program, [server.address], options)
        while line := load.progress():
            if args.postgres:
                log = int(psql(database, "SELECT sum(size) FROM pg_ls_waldir()"))
            else:
                log = Path(database.removeprefix("sqlite://") + "-wal").stat().st_size
            print(f"{line}  memory {memory_mib(server.process.pid):.0f} MiB  log {log >> 20} MiB", flush=True)
        summary = load.summary()
        print(latency(summary), summary["counts"])


def crash(args: argparse.Namespace, database: str) -> None:
    """How long until every player is back after a SIGKILL and a restart."""
    with Server(args.program, database) as server:
        load = Load(args.program, [server.address], f"--games {args.games or SOAK_GAMES} --clock 10+5 --duration 25s")
        time.sleep(5)
        server.kill()
        server.start()
        print(load.summary()["outages"])


def crowd(args: argparse.Namespace, database: str) -> None:
    """One game with one spectator, and with 5,000."""
    with Server(args.program, database) as server:
        for spectators in (1, 5000):
            options = f"--games 0 --spectators {spectators} --interval 400ms --duration 20s"
            summary = Load(args.program, [server.address], options).summary()
            print(f"{spectators} watch: players", latency(summary, "watched_move"))
            print(f"{spectators} watch: spectators", latency(summary, "spectator"))


def overload(args: argparse.Namespace, database: str) -> None:
    """Twice what the server can carry, beside a steady 100 games. Busy loops share its core, so that it gives out
    before the generator does."""
    with ExitStack() as stack:
        for _ in range(3):
            stack.enter_context(running("taskset", "-c", "0", "sh", "-c", "while :; do :; done"))
        with Server(args.program, database, core=0) as server:
            flood = Load(args.program, [server.address], f"--games {OVERLOAD_GAMES} --interval 1ms --duration 10s", 1)
            capacity = flood.summary()["played_per_s"]
        print(f"It carries {capacity:.0f} moves a second.")

        server = stack.enter_context(Server(args.program, database, flags=(), core=0))
        steady = Load(args.program, [server.address], "--games 100 --interval 1s --duration 65s", 1)

        def watch(phase: str, reports: int) -> None:
            for _ in range(reports):
                line, waiting = steady.progress(), server.metric("commands_waiting")
                print(f"{phase:7}{line}  {waiting:.0f} waiting  {memory_mib(server.process.pid):.0f} MiB", flush=True)

        watch("before", 2)
        interval = round(1000 * OVERLOAD_GAMES / (2 * capacity))
        flood = Load(args.program, [server.address], f"--games {OVERLOAD_GAMES} --interval {interval}ms", 1)
        watch("during", 6)
        summary = flood.summary()
        watch("after", 4)
        steady.summary()
        print("{offered_per_s:.0f} offered, {played_per_s:.0f} played, {counts}".format(**summary))


def main() -> None:
    scenarios = {
        scenario.__name__: scenario for scenario in (curve, soak, crash, crowd, overload, browsers, most_browsers)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("scenario", choices=scenarios)
    parser.add_argument("--postgres")
    parser.add_argument("--games", type=int)
    parser.add_argument("--minutes", type=int)
    args = parser.parse_args()
    with scratch_database(args.postgres) as database:
        scenarios[args.scenario](args, database)


if __name__ == "__main__":
    main()
