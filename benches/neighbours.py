"""An ordinary game's latency, alone and beside each neighbour, with the limits on. Needs `pip install websockets`.

usage: python3 benches/neighbours.py target/release/melonpit [--postgres ADMIN_URL] [--only NAME] [--seconds 8]

It exits with 1 unless each p99 at most doubles or stays under 25 ms, and each neighbour did its work.
"""

import argparse
import asyncio
import os
import resource
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

from harness import Server, scratch_database
from neighbour_loads import NEIGHBOURS, OPEN_FILES, Evidence, Work
from ordinary_game import OrdinaryGame, verdict
from visitor import Visitor

LONGEST_WORK_S = 60
NEIGHBOURS_ADDRESS = "127.0.0.3"


async def work_for(work: Work, seconds: float) -> Evidence:
    try:
        return await asyncio.wait_for(work(time.monotonic() + seconds), seconds + LONGEST_WORK_S)
    except TimeoutError:
        return Evidence(f"unfinished {LONGEST_WORK_S} s after its time", holds=False)


def run_at_low_priority(work: Work, seconds: float) -> Evidence:
    """A real neighbour has a machine of its own, so its client runs in a thread of the lowest priority."""
    with ThreadPoolExecutor(1, initializer=os.nice, initargs=(19,)) as thread:
        return thread.submit(asyncio.run, work_for(work, seconds)).result()


def measure(name: str, args: argparse.Namespace) -> bool:
    files = OPEN_FILES if name == "open_files" else None
    with (
        scratch_database(args.postgres) as database,
        TemporaryDirectory() as tables,
        Server(args.program, database, ("--tables", tables), files=files) as server,
    ):
        game = asyncio.run(OrdinaryGame.open(server))
        # The disk stalls while it writes back what was set up or deleted beforehand, which is no neighbour's doing.
        os.sync()
        with game.timed() as alone:
            time.sleep(args.seconds / 2)
        work = asyncio.run(NEIGHBOURS[name](Visitor(server.address, NEIGHBOURS_ADDRESS), server))
        os.sync()
        with game.timed() as beside:
            evidence = run_at_low_priority(work, args.seconds)
    checks = {
        "too slow": beside.keeps_up_with(alone),
        f"{beside.times_unavailable} unavailable": not beside.times_unavailable,
        "not the work expected": evidence.holds,
    }
    figures = f"{alone.p99():9.1f} {beside.p99():10.1f} {max(beside.moves_ms):8.0f} {len(beside.moves_ms):6}"
    print(f"{name:<13}{figures}  {verdict(checks)}\n    {evidence.text}", flush=True)
    return all(checks.values())


def main() -> None:
    names = "\n".join(f"  {name:<14}{neighbour.__doc__}" for name, neighbour in NEIGHBOURS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"neighbours:\n{names}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program")
    parser.add_argument("--postgres")
    parser.add_argument("--only", choices=NEIGHBOURS, action="append", metavar="NAME")
    parser.add_argument("--seconds", type=float, default=8, help="how long each neighbour keeps at it")
    args = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print(f"{'In ms':<13}p99 alone p99 beside  slowest  moves", flush=True)
    passed = [measure(name, args) for name in args.only or NEIGHBOURS]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
