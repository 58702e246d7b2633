"""The scenarios of load.py in which players are browsers, and the server has its own HTTPS and its limits on."""

import argparse
import resource
import sys
from pathlib import Path

from authority import DOMAIN, authority, free_port
from harness import Load, Server, Summary, cpu_seconds, latency, memory_mib, scratch_database

TARGET_GAMES = 5000
TARGET_P99_MS = 25
# Long enough for a round of a tournament to end.
MINUTES = 3
SEARCH_STEP = 250
# As `melonpit bench` reckons them.
FILES_PER_GAME = 3.85
SPARE_FILES = 512
# An address for each browser. With one for all, the limits on an address would apply, and its ports would run out.
SOURCE_ADDRESSES = "127.1.0.0/16"


def measure(args: argparse.Namespace, database: str, games: int) -> Summary:
    port, pushes = free_port(), f"127.0.0.1:{free_port()}"
    with authority(port) as pebble:
        flags = f"--domain {DOMAIN} --acme-directory {pebble.directory} --redirect-listen 127.0.0.1:0"
        flags += f" --push-origins http://{pushes} --no-table-builds"
        with Server(args.program, database, flags.split(), port=port, trusts=pebble.directory_root) as server:
            pebble.wait_for_certificate(port)
            options = f"--browsers --games {games} --duration {args.minutes or MINUTES}m --report-every 15s"
            options += f" --resolve 127.0.0.1 --source-addresses {SOURCE_ADDRESSES} --push-listen {pushes}"
            load = Load(args.program, [f"https://{DOMAIN}:{port}"], options, trusts=pebble.issuing_root)
            pid = server.process.pid
            cpu_before = cpu_seconds(pid)
            while line := load.progress():
                files = len(list(Path(f"/proc/{pid}/fd").iterdir()))
                print(f"{line}  {memory_mib(pid):.0f} MiB  {files} files", flush=True)
            summary = load.summary()
            return {**summary, "server_cores": (cpu_seconds(pid) - cpu_before) / summary["duration_s"]}


def shortfalls(summary: Summary) -> list[str]:
    """A quick move counts for nothing if the rest of the load was not carried."""
    found = []
    if "move" in summary["latency_ms"] and summary["latency_ms"]["move"]["p99"] >= TARGET_P99_MS:
        found.append(f"the p99 of moves is not under {TARGET_P99_MS} ms")
    if summary["played_per_s"] < 0.99 * summary["offered_per_s"]:
        found.append("not every move was played")
    for kind, requests in summary["requests"].items():
        faults = [f"{requests[fault]} {fault}" for fault in ("refused", "failed", "unanswered") if requests[fault]]
        # Reviews get only the CPU that is left over, and a busy server refuses them.
        if kind == "review" and not requests["failed"]:
            continue
        if faults:
            found.append(f"{kind}: {', '.join(faults)} ({requests['first_fault'] or 'no answer in time'})")
        elif not requests["answered"]:
            found.append(f"{kind} never ran")
    return found


def carries(args: argparse.Namespace, database: str, games: int) -> bool:
    summary = measure(args, database, games)
    for kind, requests in summary["requests"].items():
        if requests["latency_ms"]:
            print(f"  {kind:20}", latency({"latency_ms": {kind: requests["latency_ms"]}}, kind))
    print("{played_per_s:.0f} of {offered_per_s:.0f} moves a second, {counts}".format(**summary))
    print("Cores: {server_cores:.2f} for the server, {generator_cores:.2f} for the generator".format(**summary))
    reviews = summary["requests"]["review"]
    print("Reviews: {answered} made, {refused} refused, {unanswered} unanswered".format(**reviews))
    missed = shortfalls(summary)
    print(f"{games} games", *(["miss the target:", "; ".join(missed)] if missed else ["meet the target"]), flush=True)
    return not missed


def browsers(args: argparse.Namespace, database: str) -> None:
    """Exits with 1 unless the games meet the target."""
    sys.exit(not carries(args, database, args.games or TARGET_GAMES))


def most_browsers(args: argparse.Namespace, _database: str) -> None:
    """The most games that meet the target, up to --games, by bisection. Each try has a new database."""
    _, file_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = int((file_limit - SPARE_FILES) / FILES_PER_GAME)
    highest = min(args.games or 2 * TARGET_GAMES, allowed) // SEARCH_STEP
    met, missed = 0, highest + 1
    while missed - met > 1:
        steps = (met + missed) // 2
        with scratch_database(args.postgres) as database:
            met, missed = (steps, missed) if carries(args, database, steps * SEARCH_STEP) else (met, steps)
    print(f"The most that meet the target, in steps of {SEARCH_STEP}: {met * SEARCH_STEP} games")
    if met == highest:
        print(f"No more were tried. Raise --games, or `ulimit -Hn`, which allows {allowed}.")
