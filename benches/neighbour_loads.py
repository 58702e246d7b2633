"""What each neighbour of neighbours.py does. It prepares, and returns the work to run beside the ordinary game."""

import asyncio
import random
import sqlite3
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from harness import Server, psql
from visitor import Answer, Json, Visitor

LONG_GAME = {"game": "sungka", "rules": {"pits": 9, "seeds": 9, "rounds": 20, "opening": "alternate"}}
LONG_GAME_TAGS = '[Game "Sungka"]\n[Rules "pits=9, seeds=9, rounds=20, opening=alternate"]\n'
# Random play from this seed makes a game of at least this many moves.
LONG_GAME_SEED = 1
LONG_GAME_MOVES = 1200
EXPIRED_LINES = 500_000
OPEN_FILES = 512


@dataclass
class Evidence:
    """What the neighbour got done, and whether that is what it should have."""

    text: str
    holds: bool


# It keeps at it until this `time.monotonic()`, and then finishes what it has begun.
Work = Callable[[float], Awaitable[Evidence]]


async def repeat(step: Callable[[], Awaitable[object]], at_once: int, end: float) -> None:
    async def keep_going() -> None:
        while time.monotonic() < end:
            await step()

    await asyncio.gather(*(keep_going() for _ in range(at_once)))


def tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))


def statuses(answers: Iterable[Answer]) -> Counter[str]:
    return Counter(f"of {answer.status}" for answer in answers)


async def play_long_game(visitor: Visitor, moves: int, settings: Json) -> tuple[str, list[str]]:
    """Returns the room, which is still being played, and its players' tokens."""
    tokens = [await visitor.guest(), await visitor.guest()]
    room = await visitor.open_room(tokens[0], LONG_GAME | settings)
    table = await visitor.table(room, tokens)
    rng = random.Random(LONG_GAME_SEED)
    for _ in range(moves):
        await table.play(rng)
    await table.close()
    return room, tokens


async def record_of(visitor: Visitor, moves: int) -> str:
    room, _ = await play_long_game(visitor, moves, {})
    played = (await visitor.get(f"/matches/{room}")).json()["moves"]
    return LONG_GAME_TAGS + " ".join(move["move"] for move in played)


async def exporting(visitor: Visitor, matches: int, moves: int, at_once: int) -> Work:
    token = await visitor.guest()
    record = await record_of(visitor, moves)
    for _ in range(matches):
        (await visitor.post("/matches/import", record, token)).json()

    async def work(end: float) -> Evidence:
        counts: Counter[str] = Counter()

        async def export() -> None:
            answer = await visitor.get("/matches/export", token)
            if answer.status == 200:
                counts["whole" if answer.body.count(b"\n") == matches else "cut short"] += 1
            else:
                counts[f"of {answer.status}"] += 1
                await asyncio.sleep(1)

        await repeat(export, at_once, end)
        text = f"exports of {matches} matches of {moves} moves: {tally(counts)}"
        return Evidence(text, counts["whole"] >= at_once and not counts["cut short"])

    return work


async def exports(visitor: Visitor, _: Server) -> Work:
    """300 exports at once."""
    return await exporting(visitor, matches=100, moves=40, at_once=300)


async def long_exports(visitor: Visitor, _: Server) -> Work:
    """Ten exports of long matches at once."""
    return await exporting(visitor, matches=60, moves=LONG_GAME_MOVES, at_once=10)


async def takebacks(visitor: Visitor, _: Server) -> Work:
    """Eight visitors read and list a public game of 600 moves that has had 1,000 takebacks."""
    room, tokens = await play_long_game(visitor, 600, {"public": True})
    rng = random.Random(1)
    for _sitting in range(25):
        # New sockets, before the limit on frames slows these.
        table = await visitor.table(room, tokens)
        for _takeback in range(40):
            seat = await table.play(rng)
            await table.act(seat, {"type": "offer", "kind": "takeback"})
            await table.act(1 - seat, {"type": "accept", "kind": "takeback"})
        await table.close()

    async def work(end: float) -> Evidence:
        counts: Counter[str] = Counter()

        async def read() -> None:
            match = await visitor.get(f"/matches/{room}")
            counts["reads" if match.status == 200 and match.body.count(b'"move":') == 600 else "failed"] += 1
            listed = await visitor.get("/rooms")
            counts["lists" if room.encode() in listed.body else "failed"] += 1

        await repeat(read, 8, end)
        return Evidence(tally(counts), counts["reads"] > 0 and counts["lists"] > 0 and not counts["failed"])

    return work


async def level_1_answers(visitor: Visitor, end: float) -> list[float]:
    """Plays untimed games against level 1, and returns how long each of its moves took."""
    token = await visitor.guest()
    rng = random.Random(1)
    waits: list[float] = []
    while time.monotonic() < end:
        person = await visitor.join(await visitor.open_room(token, {"game": "kalah", "bot": 1}), token)
        while person.state["status"] == "playing" and time.monotonic() < end:
            await asyncio.sleep(0.1)
            await person.ask(person.random_move(0, rng))
            while person.state["to_move"] == [1]:
                began = time.monotonic()
                await person.until(lambda _: True)
                waits.append(time.monotonic() - began)
        await person.socket.close()
    return waits


async def tournament_of(visitor: Visitor, level: int) -> Work:
    token = await visitor.guest()
    settings = {"name": "Bots", "format": "swiss", "game": "kalah", "rules": {"seeds": 6}}
    path = "/tournaments/" + (await visitor.post("/tournaments", settings, token)).json()["id"]
    for _ in range(300):
        (await visitor.post(f"{path}/entrants", {"bot": level}, token)).json()

    async def work(end: float) -> Evidence:
        (await visitor.post(f"{path}/start", {}, token)).json()
        waits = await level_1_answers(visitor, end)
        games = (await visitor.get(path)).json()["games"]
        first_round = [(await visitor.get(f"/matches/{game['id']}")).json() for game in games[:150]]
        moves = sum(len(match["moves"]) for match in first_round)
        answers = f"level 1 answered {len(waits)} times, in {1000 * max(waits):.0f} ms at most"
        text = f"{len(games)} games opened, {moves} moves in round 1; {answers}"
        return Evidence(text, len(games) >= 150 and moves > 0 and max(waits) < 1)

    return work


async def slow_bots(visitor: Visitor, _: Server) -> Work:
    """A tournament of 300 bots of level 8, while a person plays level 1."""
    return await tournament_of(visitor, 8)


async def fast_bots(visitor: Visitor, _: Server) -> Work:
    """The same with bots of level 1, which need no time to think."""
    return await tournament_of(visitor, 1)


async def imports(visitor: Visitor, _: Server) -> Work:
    """One player imports long records, 20 at a time."""
    token = await visitor.guest()
    record = await record_of(visitor, LONG_GAME_MOVES)

    async def work(end: float) -> Evidence:
        counts: Counter[str] = Counter()

        async def send() -> None:
            answer = await visitor.post("/matches/import", record, token)
            counts.update(statuses([answer]))
            if answer.status != 201:
                await asyncio.sleep(0.2)

        await repeat(send, 20, end)
        return Evidence(f"imports of {LONG_GAME_MOVES} moves: {tally(counts)}", counts["of 201"] >= 20)

    return work


async def rematches(visitor: Visitor, _: Server) -> Work:
    """One player resigns against a bot and asks for a rematch, in 16 series at once."""
    token = await visitor.guest()
    rooms = [await visitor.open_room(token, {"game": "kalah", "bot": 1}) for _ in range(16)]

    async def work(end: float) -> Evidence:
        counts: Counter[str] = Counter()

        async def rematch() -> None:
            room = rooms.pop()
            person = await visitor.join(room, token)
            if person.state["status"] == "playing":
                await person.ask({"type": "resign"})
            # The bot's first move may have come before the resignation.
            if person.state["status"] == "playing":
                await person.until(lambda state: state["status"] == "finished")
            answer = await person.ask({"type": "offer", "kind": "rematch"})
            if answer.get("offers"):
                answer = await person.until(lambda state: not state.get("offers"))
            await person.socket.close()
            rooms.append(answer.get("rematch") or room)
            counts["rematches" if answer.get("rematch") else "refused"] += 1
            if not answer.get("rematch"):
                await asyncio.sleep(0.2)

        await repeat(rematch, len(rooms), end)
        return Evidence(tally(counts), counts["rematches"] > 16)

    return work


async def counts(visitor: Visitor, _: Server) -> Work:
    """One new guest after another asks for 120 rooms at once, or for 100 tournaments."""

    async def granted(path: str, body: Json, requests: int) -> int:
        token = await visitor.guest()
        answers = await asyncio.gather(*(visitor.post(path, body, token) for _ in range(requests)))
        return statuses(answers)["of 201"]

    async def work(end: float) -> Evidence:
        rooms: list[int] = []
        tournaments: list[int] = []

        async def ask() -> None:
            rooms.append(await granted("/rooms", {"game": "kalah"}, 120))
            tournaments.append(await granted("/tournaments", {"name": "Cup", "format": "swiss", "game": "kalah"}, 100))

        await repeat(ask, 1, end)
        text = f"{len(rooms)} rounds, with up to {max(rooms)} rooms and {max(tournaments)} tournaments granted"
        return Evidence(text, max(rooms) == 100 and max(tournaments) == 50)

    return work


def run_sql(database: str, statement: str) -> str:
    """Returns the first value, if there is one."""
    if database.startswith("postgres"):
        return psql(database, statement).strip()
    with closing(sqlite3.connect(database.removeprefix("sqlite://"), timeout=30)) as connection, connection:
        row = connection.execute(statement).fetchone()
    return str(row[0]) if row else ""


async def pruning(_: Visitor, server: Server) -> Work:
    """The server starts with half a million expired lines of chat to delete."""
    new_id = "gen_random_uuid()" if server.database.startswith("postgres") else "randomblob(16)"
    server.kill()
    numbers = f"WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {EXPIRED_LINES})"
    columns = "room, at, id, author, circle, text, muted0, muted1"
    line = f"{new_id}, n, {new_id}, {new_id}, 'players', 'Good game!', false, false"
    run_sql(server.database, f"{numbers} INSERT INTO chat ({columns}) SELECT {line} FROM numbers")
    server.start()

    def lines_left() -> int:
        return int(run_sql(server.database, "SELECT count(*) FROM chat"))

    async def work(end: float) -> Evidence:
        before = lines_left()
        await asyncio.sleep(end - time.monotonic())
        after = lines_left()
        return Evidence(f"expired lines went from {before} to {after} meanwhile", after < before)

    return work


async def open_files(visitor: Visitor, server: Server) -> Work:
    """Idle connections take every file that the server allows, and then those who came earlier all read at once."""

    async def is_served() -> bool:
        with suppress(TimeoutError, ConnectionError):
            return (await asyncio.wait_for(visitor.get("/games"), 1)).status == 200
        return False

    async def work(end: float) -> Evidence:
        earlier = [await visitor.dial() for _ in range(32)]
        idle = [await visitor.dial() for _ in range(2 * OPEN_FILES)]
        is_full = not await is_served()
        files = len(list(Path(f"/proc/{server.process.pid}/fd").iterdir()))
        reads = statuses(await asyncio.gather(*(visitor.get("/matches", stream=stream) for stream in earlier)))
        await asyncio.sleep(end - time.monotonic())
        for _, writer in idle:
            writer.close()
        newcomer = "shut out" if is_full else "served"
        text = f"{files} of {OPEN_FILES} files open, a newcomer {newcomer}; earlier connections got {tally(reads)}"
        return Evidence(text, is_full and reads["of 200"] == len(earlier))

    return work


async def bad_frames(visitor: Visitor, _: Server) -> Work:
    """Eight sockets at a time send a frame with a reserved opcode, or with bad UTF-8."""
    room = await visitor.open_room(await visitor.guest(), {"game": "kalah"})
    upgrade = (
        f"GET /api/v1/rooms/{room}/ws HTTP/1.1\r\nHost: {visitor.server}\r\nConnection: Upgrade\r\n"
        "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )

    async def ending_after(frame: bytes) -> str:
        reader, writer = await visitor.dial()
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            writer.write(upgrade.encode())
            if b" 101 " not in await reader.readuntil(b"\r\n\r\n"):
                return "not upgraded"
            writer.write(frame)
            while True:
                opcode, length = await reader.readexactly(2)
                payload = await reader.readexactly(
                    int.from_bytes(await reader.readexactly(2)) if length == 126 else length
                )
                if opcode == 0x88:
                    return f"closed with {int.from_bytes(payload[:2])}"
        return "dropped"

    async def work(end: float) -> Evidence:
        endings: Counter[str] = Counter()

        async def send_both() -> None:
            for frame in [b"\x83\x80\0\0\0\0", b"\x81\x81\0\0\0\0\xff"]:
                ending = await ending_after(frame)
                endings[ending] += 1

        await repeat(send_both, 8, end)
        return Evidence(tally(endings), endings["closed with 1002"] > 0 and endings["closed with 1007"] > 0)

    return work


async def table_builds(visitor: Visitor, server: Server) -> Work:
    """Someone analyses Kalah and Watermelon Chess on a new server, until it has built their tables."""

    async def work(_: float) -> Evidence:
        began = time.monotonic()
        for game in ("kalah", "watermelon"):
            await visitor.post("/analysis", {"game": game})
        while server.metric("table_builds_running"):
            await asyncio.sleep(0.2)
        built = server.metric("tables_built_total")
        return Evidence(f"{built:.0f} tables built in {time.monotonic() - began:.0f} s", built > 1)

    return work


NEIGHBOURS: dict[str, Callable[[Visitor, Server], Coroutine[None, None, Work]]] = {
    neighbour.__name__: neighbour
    for neighbour in (
        exports,
        long_exports,
        takebacks,
        slow_bots,
        fast_bots,
        imports,
        rematches,
        counts,
        pruning,
        open_files,
        bad_frames,
        table_builds,
    )
}
