"""An ordinary game's latency, alone and beside each neighbour, with the limits on. Needs `pip install websockets`.

usage: python3 benches/neighbours.py target/release/melonpit [--postgres ADMIN_URL] [--only NAME] [--seconds 8]

It exits with 1 unless each p99 at most doubles or stays under 25 ms, and each neighbour did its work.
"""

import argparse
import asyncio
import math
import multiprocessing
import os
import random
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from tempfile import TemporaryDirectory

from harness import Server, scratch_database
from neighbour_loads import NEIGHBOURS, OPEN_FILES, Evidence, Work
from visitor import Visitor

GOOD_ENOUGH_MS = 25
INTERVAL_S = 0.02
# The players take their seats in all of these beforehand, and play them one after another.
ROOMS = 24
ROOM = {"game": "kalah", "rules": {"pits": 12, "seeds": 12}}
LONGEST_WORK_S = 60
PLAYERS_ADDRESS = "127.0.0.2"
NEIGHBOURS_ADDRESS = "127.0.0.3"


@dataclass
class Timings:
    """For each move, from when it was due until the opponent saw it."""

    moves_ms: list[float] = field(default_factory=list)
    times_unavailable: int = 0

    def p99(self) -> float:
        return sorted(self.moves_ms)[math.ceil(0.99 * len(self.moves_ms)) - 1]


@dataclass
class OrdinaryGame:
    players: Visitor
    tokens: list[str]
    rooms: list[str]

    @staticmethod
    async def open(server: Server) -> "OrdinaryGame":
        players = Visitor(server.address, PLAYERS_ADDRESS)
        tokens = [await players.guest(), await players.guest()]
        rooms = [await players.open_room(tokens[0], ROOM) for _ in range(ROOMS)]
        for room in rooms:
            await (await players.table(room, tokens)).close()
        return OrdinaryGame(players, tokens, rooms)

    async def play(self, parent: Connection) -> None:
        """Moves are due on a fixed schedule, so a stall counts against every move that it delays."""
        tables = await asyncio.gather(*(self.players.table(room, self.tokens) for room in self.rooms))
        rng = random.Random(1)
        moves_ms = []
        parent.send("seated")
        due = time.monotonic()
        end = math.inf
        while due < end:
            table = next(table for table in tables if table.is_playing())
            await asyncio.sleep(due - time.monotonic())
            await table.play(rng)
            moves_ms.append(1000 * (time.monotonic() - due))
            due += INTERVAL_S
            if parent.poll():
                end = parent.recv()
        parent.send(Timings(moves_ms, sum(seat.times_unavailable for table in tables for seat in table.seats)))

    def run(self, parent: Connection) -> None:
        asyncio.run(self.play(parent))

    @contextmanager
    def timed(self) -> Iterator[Timings]:
        """Plays in a process of its own. When the block ends, it plays the moves still due and fills in the timings."""
        child, parent = multiprocessing.Pipe()
        process = multiprocessing.get_context("fork").Process(target=self.run, args=(parent,))
        process.start()
        parent.close()
        try:
            child.recv()
            timings = Timings()
            yield timings
            child.send(time.monotonic())
            vars(timings).update(vars(child.recv()))
        finally:
            process.terminate()
            process.join()


async def work_for(work: Work, seconds: float) -> Evidence:
    try:
        return await asyncio.wait_for(work(time.monotonic() + seconds), seconds + LONGEST_WORK_S)
    except TimeoutError:
        return Evidence(f"unfinished {LONGEST_WORK_S} s after its time", holds=False)


def run_politely(work: Work, seconds: float) -> Evidence:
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
            evidence = run_politely(work, args.seconds)
    checks = {
        "too slow": beside.p99() <= 2 * alone.p99() or beside.p99() < GOOD_ENOUGH_MS,
        f"{beside.times_unavailable} unavailable": not beside.times_unavailable,
        "not the work expected": evidence.holds,
    }
    verdict = ", ".join(fault for fault, holds in checks.items() if not holds) or "ok"
    figures = f"{alone.p99():9.1f} {beside.p99():10.1f} {max(beside.moves_ms):8.0f} {len(beside.moves_ms):6}"
    print(f"{name:<13}{figures}  {verdict}\n    {evidence.text}", flush=True)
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
