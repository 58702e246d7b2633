"""An ordinary game whose moves are timed, for the scripts that run something heavy beside it."""

import asyncio
import math
import multiprocessing
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from multiprocessing.connection import Connection

from harness import Server
from visitor import Visitor

GOOD_ENOUGH_MS = 25
INTERVAL_S = 0.02
# The players take their seats in all of these beforehand, and play them one after another.
ROOMS = 24
ROOM = {"game": "kalah", "rules": {"pits": 12, "seeds": 12}}
PLAYERS_ADDRESS = "127.0.0.2"


@dataclass
class Timings:
    """For each move, from when it was due until the opponent saw it."""

    moves_ms: list[float] = field(default_factory=list)
    times_unavailable: int = 0

    def p99(self) -> float:
        return sorted(self.moves_ms)[math.ceil(0.99 * len(self.moves_ms)) - 1]

    def keeps_up_with(self, alone: "Timings") -> bool:
        return self.p99() <= 2 * alone.p99() or self.p99() < GOOD_ENOUGH_MS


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


def verdict(checks: dict[str, bool]) -> str:
    """Each check is named by the fault that it finds."""
    return ", ".join(fault for fault, holds in checks.items() if not holds) or "ok"
