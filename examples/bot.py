"""A bot that plays any of the games at random. Needs `pip install websockets`.

Usage: python3 bot.py LINK [TOKEN]      (without a token it plays as a new guest, which a closed site refuses)
"""

import asyncio
import json
import random
import sys
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException


class Refused(Exception):
    """The server said no, and asking again wouldn't help."""


def choose(state: dict[str, Any], seat: int) -> str:
    """Put your own ideas here: `state["position"]` is the board. A move is text, such as "3" or "swap"."""
    return str(random.choice(state["legal"][seat]))


def fetch(request: Request) -> Any:
    try:
        with urlopen(request, timeout=10) as answer:
            return json.load(answer)
    except HTTPError as refusal:
        if refusal.headers.get_content_type() != "application/problem+json":
            raise
        raise Refused(json.load(refusal)["detail"]) from refusal


def new_guest(api: str) -> str:
    request = Request(f"{api}/guests", b'{"name": "Python bot"}', {"Content-Type": "application/json"})
    return str(fetch(request)["token"])


async def play(link: str, token: str | None) -> object:
    server, room = link.rstrip("/").rsplit("/r/", 1)
    join = json.dumps({"type": "join", "token": token or new_guest(f"{server}/api/v1")})
    # This loop reconnects. The state that follows each join shows whether a move is still needed.
    async for socket in connect(f"{server.replace('http', 'ws', 1)}/api/v1/rooms/{room}/ws"):
        try:
            await socket.send(join)
            seat, played_turn = 0, None
            async for text in socket:
                frame = json.loads(text)
                if frame["type"] == "joined":
                    seat = frame["seat"]
                elif frame["type"] == "state" and frame["result"]:
                    return frame["result"]
                elif frame["type"] == "state" and seat in frame["to_move"] and frame["turn"] != played_turn:
                    played_turn = frame["turn"]
                    await socket.send(json.dumps({"type": "move", "turn": played_turn, "move": choose(frame, seat)}))
                elif frame["type"] == "error" and frame["code"] in ("unavailable", "rate_limited"):
                    await asyncio.sleep(frame.get("retry_after_ms", 1000) / 1000)
                    break
                elif frame["type"] == "error" and frame["code"] != "stale_turn":
                    raise Refused(frame["detail"])
        except ConnectionClosed:
            continue
    return None


if __name__ == "__main__":
    if len(sys.argv) < 2 or "/r/" not in sys.argv[1]:
        sys.exit(__doc__)
    try:
        print(json.dumps(asyncio.run(play(sys.argv[1], sys.argv[2] if len(sys.argv) > 2 else None))))
    except (Refused, OSError, ValueError, WebSocketException) as error:
        sys.exit(f"{sys.argv[1]}: {error}")
