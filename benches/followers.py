"""A Swiss whose entrants all follow it, and a busy lobby, beside an ordinary game. Needs `pip install websockets`.

usage: python3 benches/followers.py target/release/melonpit [--postgres ADMIN_URL] [--entrants 1000] [--seconds 20]

The limits are on. It exits with 1 unless the server stays under 200 MB and, for `results` and `lobby`, a change costs
each follower under 2 KB and the game's p99 at most doubles or stays under 25 ms.
"""

import argparse
import asyncio
import json
import os
import resource
import sys
import time
import zlib
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from threading import Thread
from typing import Any, TypeVar

from harness import Server, memory_mib, scratch_database
from ordinary_game import OrdinaryGame, verdict
from visitor import Json, Visitor
from websockets.asyncio.client import ClientConnection

MOST_BYTES = 2000
MOST_MB = 200
# A class shares an address.
PEOPLE_PER_ADDRESS = 200
CALLS_AT_ONCE = 16
ROUNDS_BEFOREHAND = 3
OPEN_GAMES = 100
LONGEST_STEP_S = 120
# What the tournament's page shows, and what a room does.
STANDINGS = {"standings": {"from": 0, "count": 50}}
BESIDE_A_BOARD: Json = {}

T = TypeVar("T")


@dataclass
class Traffic:
    """The bytes that each follower was sent for each change."""

    sizes: list[int] = field(default_factory=list)
    note: str = ""


@dataclass
class Person:
    visitor: Visitor
    id: str
    token: str


async def in_batches(calls: list[Coroutine[Any, Any, T]]) -> list[T]:
    turns = asyncio.Semaphore(CALLS_AT_ONCE)

    async def in_turn(call: Coroutine[Any, Any, T]) -> T:
        async with turns:
            return await call

    return await asyncio.gather(*map(in_turn, calls))


async def read_until(socket: ClientConnection, is_wanted: Callable[[str], bool]) -> int:
    """Returns the bytes read. The frames are not parsed, which would take more processor time than the server does."""
    size = 0
    while True:
        frame = await socket.recv(decode=True)
        assert not frame.startswith('{"type":"error"'), frame
        size += len(frame.encode())
        if is_wanted(frame):
            return size


@asynccontextmanager
async def lasting_at_least(seconds: float) -> AsyncIterator[None]:
    end = time.monotonic() + seconds
    yield
    await asyncio.sleep(end - time.monotonic())


class Crowd:
    """Each scenario has a method that prepares it, and one that is timed."""

    def __init__(self, server: Server, seconds: int) -> None:
        self.server = server
        self.seconds = seconds
        self.people: dict[str, Person] = {}
        self.sockets: list[ClientConnection] = []
        self.games: list[Json] = []

    async def arrive(self, number: int) -> Person:
        visitor = Visitor(self.server.address, f"127.0.1.{1 + number // PEOPLE_PER_ADDRESS}")
        session = (await visitor.post("/guests", {"name": f"Entrant {number}"})).json()
        return Person(visitor, session["player"]["id"], session["token"])

    async def set_up(self, entrants: int) -> None:
        self.organiser, *people = await in_batches([self.arrive(number) for number in range(entrants + 1)])
        self.people = {person.id: person for person in people}
        swiss = {"name": "Open", "format": "swiss", "game": "kalah", "rounds": 9, "clock": {"initial_s": 3600}}
        made = await self.organise("/tournaments", swiss | {"manual_rounds": True, "show_up_s": 3600})
        self.path = f"/tournaments/{made['id']}"
        entries = [person.visitor.post(f"{self.path}/entrants", {}, person.token) for person in people]
        assert all(answer.status == 201 for answer in await in_batches(entries))
        for _ in range(ROUNDS_BEFOREHAND):
            await self.start_round()
            await in_batches([self.resign(game) for game in self.games])
            while not (await self.organiser.visitor.get(self.path)).json()["between_rounds"]:
                await asyncio.sleep(0.1)

    async def organise(self, path: str, body: Json) -> Json:
        return (await self.organiser.visitor.post(path, body, self.organiser.token)).json()

    async def start_round(self) -> None:
        started = await self.organise(f"{self.path}/start", {})
        self.games = [game for game in started["games"] if game["result"] is None]

    async def resign(self, game: Json) -> None:
        loser = self.people[game["players"][game["board"] % 2]["id"]]
        (await loser.visitor.post(f"/rooms/{game['id']}/commands", {"type": "resign"}, loser.token)).json()

    async def follow(self, person: Person, show: Json) -> tuple[ClientConnection, str]:
        socket = await person.visitor.open_socket(f"{self.path}/ws")
        await socket.send(json.dumps({"type": "follow", "token": person.token, "show": show}))
        view = await socket.recv(decode=True)
        assert view.startswith('{"type":"view"'), view
        return socket, view

    async def close_sockets(self) -> None:
        await in_batches([socket.close() for socket in self.sockets])
        self.sockets = []

    async def follow_standings(self) -> None:
        followers = await in_batches([self.follow(person, STANDINGS) for person in self.people.values()])
        self.sockets = [socket for socket, _ in followers]

    async def round_start(self) -> Traffic:
        """Everyone hears of their game, leaves the standings, joins their room, and follows from there."""

        async def go_to_board(person: Person, standings: ClientConnection) -> int:
            size = await read_until(standings, lambda frame: '"game":{' in frame)
            await standings.close()
            beside, view = await self.follow(person, BESIDE_A_BOARD)
            seat = await person.visitor.join(json.loads(view)["view"]["me"]["game"]["id"], person.token)
            self.sockets += [beside, seat.socket]
            return size + len(view.encode())

        began = time.monotonic()
        moves = [go_to_board(*each) for each in zip(self.people.values(), self.sockets, strict=True)]
        self.sockets = []
        starting = asyncio.create_task(self.start_round())
        sizes = await asyncio.gather(*moves)
        await starting
        return Traffic(sizes, f"all were at their boards after {time.monotonic() - began:.1f} s")

    def take_game(self, step: int) -> Json:
        """From the top boards and the others in turn."""
        return self.games.pop(0 if step % 2 else len(self.games) // 2)

    async def results(self) -> Traffic:
        """One result a second, while everyone shows the top of the standings."""
        traffic = Traffic()
        for step in range(self.seconds):
            async with lasting_at_least(1):
                await self.resign(self.take_game(step))
                heard = [read_until(socket, lambda frame: '"in_play"' in frame) for socket in self.sockets]
                traffic.sizes += await asyncio.gather(*heard)
        return traffic

    async def long_polls(self) -> Traffic:
        """The same for half as long, while everyone polls for the whole tournament."""
        traffic = Traffic(note="gzip")

        async def poll(person: Person, version: int) -> bytes:
            stream = await person.visitor.dial()
            line = f"GET /api/v1{self.path}?after={version}"
            answer = await person.visitor.request(stream, line, "", "", "Accept-Encoding: gzip\r\n")
            assert answer.status == 200, answer
            traffic.sizes.append(len(answer.body))
            return answer.body

        version = (await self.organiser.visitor.get(self.path)).json()["version"]
        end = time.monotonic() + self.seconds / 2
        while time.monotonic() < end:
            async with lasting_at_least(1):
                polls = asyncio.gather(*(poll(person, version) for person in self.people.values()))
                await asyncio.sleep(0.5)
                await self.resign(self.take_game(version))
                version = json.loads(zlib.decompress((await polls)[-1], wbits=31))["version"]
        return traffic

    async def open_game(self, number: int) -> str:
        maker = list(self.people.values())[number % len(self.people)]
        return await maker.visitor.open_room(maker.token, {"game": "kalah", "public": True})

    async def watch_lobby(self) -> None:
        async def watch(person: Person) -> ClientConnection:
            socket = await person.visitor.open_socket("/events/ws")
            await socket.send(json.dumps({"type": "watch_lobby", "changes": True}))
            await socket.recv()
            return socket

        await in_batches([self.open_game(number) for number in range(OPEN_GAMES)])
        self.sockets = await in_batches([watch(person) for person in self.people.values()])

    async def lobby(self) -> Traffic:
        """For half as long, a game is opened in a full lobby as soon as everyone has heard of the last."""
        traffic = Traffic()

        async def hear_of(room: str) -> list[int]:
            return await asyncio.gather(*(read_until(socket, lambda frame: room in frame) for socket in self.sockets))

        end = time.monotonic() + self.seconds / 2
        while time.monotonic() < end:
            traffic.sizes += await hear_of(await self.open_game(len(traffic.sizes) // len(self.sockets)))
        return traffic


def low_priority_loop() -> Callable[[Coroutine[Any, Any, Any]], Any]:
    """A real crowd has machines of its own, so it runs in a thread of the lowest priority."""
    loop = asyncio.new_event_loop()
    loop.call_soon(os.nice, 19)
    Thread(target=loop.run_forever, daemon=True).start()
    return lambda step: asyncio.run_coroutine_threadsafe(step, loop).result(LONGEST_STEP_S)


def measure(server: Server, args: argparse.Namespace) -> bool:
    run = low_priority_loop()
    crowd = Crowd(server, args.seconds)
    run(crowd.set_up(args.entrants))
    os.sync()
    with asyncio.run(OrdinaryGame.open(server)).timed() as alone:
        time.sleep(args.seconds / 2)
    print(f"{'':<12}{'Bytes for a change':>20}{'p99':>10}{'Memory':>9}")
    print(f"{'':<12}{'mean':>10}{'most':>10}{'ms':>10}{'MB':>9}")
    print(f"{'alone':<32}{alone.p99():10.1f}", flush=True)
    scenarios = [
        (crowd.follow_standings, crowd.round_start, False),
        (crowd.follow_standings, crowd.results, True),
        (None, crowd.long_polls, False),
        (crowd.watch_lobby, crowd.lobby, True),
    ]
    passed = True
    for prepare, work, has_targets in scenarios:
        game = asyncio.run(OrdinaryGame.open(server))
        if prepare:
            run(prepare())
        os.sync()
        with game.timed() as beside:
            traffic: Traffic = run(work())
        run(crowd.close_sockets())
        peak_mb = memory_mib(server.process.pid, "VmHWM") * 2**20 / 1e6
        checks = {
            "too many bytes": not has_targets or max(traffic.sizes) < MOST_BYTES,
            "too slow": not has_targets or beside.keeps_up_with(alone),
            "too much memory": peak_mb < MOST_MB,
            f"{beside.times_unavailable} unavailable": not beside.times_unavailable,
        }
        sizes = f"{sum(traffic.sizes) / len(traffic.sizes):10.0f}{max(traffic.sizes):10}"
        print(
            f"{work.__name__:<12}{sizes}{beside.p99():10.1f}{peak_mb:9.0f}  {verdict(checks)}  {traffic.note}",
            flush=True,
        )
        passed &= all(checks.values())
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--postgres")
    parser.add_argument("--entrants", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=20, help="how long results keep coming")
    args = parser.parse_args()
    if args.entrants % 2 or args.entrants < 4 * args.seconds:
        parser.error("--entrants must be even, and at least four times --seconds")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with scratch_database(args.postgres) as database, Server(args.program, database, ()) as server:
        passed = measure(server, args)
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
