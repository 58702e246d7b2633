"""An asyncio client for the benchmarks, which connects from a loopback address of its own. Needs `websockets`."""

import asyncio
import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

Json = dict[str, Any]
Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]


@dataclass
class Answer:
    status: int
    body: bytes

    def json(self) -> Json:
        assert 200 <= self.status < 300, f"{self.status}: {self.body!r}"
        return dict(json.loads(self.body))


class Seat:
    """A player's socket, with the last state that it has read."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.state: Json = {}
        self.times_unavailable = 0

    async def until(self, is_wanted: Callable[[Json], object]) -> Json:
        """Reads on to a state that is wanted, or to an error."""
        while True:
            frame: Json = json.loads(await self.socket.recv())
            if frame["type"] == "state":
                self.state = frame
            if frame["type"] == "error" or (frame["type"] == "state" and is_wanted(frame)):
                return frame

    async def ask(self, command: Json) -> Json:
        """The next state or refusal. After `unavailable` the command is sent again."""
        seq = self.state.get("seq", -1)
        while True:
            await self.socket.send(json.dumps(command))
            answer = await self.until(lambda state: state["seq"] > seq)
            if answer.get("code") != "unavailable":
                return answer
            self.times_unavailable += 1
            await asyncio.sleep(0.05)

    def random_move(self, seat: int, rng: random.Random) -> Json:
        return {"type": "move", "turn": self.state["turn"], "move": rng.choice(self.state["legal"][seat])}


@dataclass
class Table:
    """Both seats of a game, kept in step."""

    seats: list[Seat]

    def is_playing(self) -> bool:
        return bool(self.seats[0].state["status"] == "playing")

    async def act(self, seat: int, command: Json) -> None:
        """Returns once the other seat has seen it."""
        answer = await self.seats[seat].ask(command)
        assert answer["type"] == "state", answer
        await self.seats[1 - seat].until(lambda state: state["seq"] >= answer["seq"])

    async def play(self, rng: random.Random) -> int:
        """Plays a random move, and returns the seat that made it."""
        seat: int = self.seats[0].state["to_move"][0]
        await self.act(seat, self.seats[seat].random_move(seat, rng))
        return seat

    async def close(self) -> None:
        await asyncio.gather(*(seat.socket.close() for seat in self.seats))


@dataclass
class Visitor:
    """Someone at the address `source`, with as many guests as they make."""

    server: str
    source: str

    async def dial(self) -> Stream:
        host, port = self.server.rsplit(":", 1)
        return await asyncio.open_connection(host, int(port), local_addr=(self.source, 0))

    async def get(self, path: str, token: str = "", stream: Stream | None = None) -> Answer:
        return await self.request(stream or await self.dial(), f"GET /api/v1{path}", token, "")

    async def post(self, path: str, body: Json | str, token: str = "") -> Answer:
        text = body if isinstance(body, str) else json.dumps(body)
        return await self.request(await self.dial(), f"POST /api/v1{path}", token, text)

    async def request(self, stream: Stream, line: str, token: str, body: str, more_headers: str = "") -> Answer:
        """In HTTP/1.0, where an answer is all that comes before the connection closes."""
        reader, writer = stream
        authorization = f"Authorization: Bearer {token}\r\n" if token else ""
        headers = f"Host: {self.server}\r\n{authorization}{more_headers}Content-Length: {len(body.encode())}\r\n"
        try:
            writer.write(f"{line} HTTP/1.0\r\n{headers}\r\n{body}".encode())
            head, _, content = (await reader.read()).partition(b"\r\n\r\n")
        finally:
            writer.close()
        if not head:
            raise ConnectionError("the server closed the connection with no answer")
        return Answer(int(head.split()[1]), content)

    async def guest(self) -> str:
        return str((await self.post("/guests", {})).json()["token"])

    async def open_room(self, token: str, room: Json) -> str:
        return str((await self.post("/rooms", {"seat": 0, **room}, token)).json()["id"])

    async def open_socket(self, path: str) -> ClientConnection:
        url = f"ws://{self.server}/api/v1{path}"
        return await connect(url, proxy=None, ping_interval=None, open_timeout=60, local_addr=(self.source, 0))

    async def join(self, room: str, token: str) -> Seat:
        seat = Seat(await self.open_socket(f"/rooms/{room}/ws"))
        answer = await seat.ask({"type": "join", "token": token})
        assert answer["type"] == "state", answer
        return seat

    async def table(self, room: str, tokens: list[str]) -> Table:
        second = await self.join(room, tokens[1])
        return Table([await self.join(room, tokens[0]), second])
