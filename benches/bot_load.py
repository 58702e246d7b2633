"""Keeps games against level 8 going, to run beside `melonpit bench`. Needs `pip install websockets`.

Usage: python3 bot_load.py SERVER GAMES SECONDS      (the server needs --no-rate-limits)
"""

import asyncio
import json
import random
import sys
import time
from collections import Counter
from typing import Any
from urllib.request import Request, urlopen

from websockets.asyncio.client import connect

GAMES = ["kalah", "sungka", "watermelon"]
CLOCK = {"initial_s": 30}
PAUSE_S = 0.25


def post(url: str, body: object, token: str = "") -> dict[str, Any]:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with urlopen(Request(url, json.dumps(body).encode(), headers), timeout=10) as answer:
        return dict(json.load(answer))


async def keep_playing(api: str, token: str, game: str, endings: Counter[str], waits: list[float]) -> None:
    while True:
        room = await asyncio.to_thread(post, f"{api}/rooms", {"game": game, "bot": 8, "clock": CLOCK}, token)
        async with connect(f"{api.replace('http', 'ws', 1)}/rooms/{room['id']}/ws") as socket:
            await socket.send(json.dumps({"type": "join", "token": token}))
            seat, answered, bots_turn_began = room["seat"], None, None
            async for text in socket:
                state = json.loads(text)
                if state["type"] != "state":
                    continue
                if bots_turn_began is not None:
                    waits.append(time.monotonic() - bots_turn_began)
                bots_turn_began = time.monotonic() if state["to_move"] == [1 - seat] else None
                if result := state["result"]:
                    ending = {seat: "lost", 1 - seat: "won", None: "drew"}[result["winner"]]
                    endings[f"the bot {ending} by {result['reason']}"] += 1
                    break
                if seat in state["to_move"] and state["turn"] != answered:
                    await asyncio.sleep(PAUSE_S)
                    answered, move = state["turn"], random.choice(state["legal"][seat])
                    await socket.send(json.dumps({"type": "move", "turn": answered, "move": move}))


async def main(api: str, games: int, seconds: float) -> None:
    token = post(f"{api}/guests", {})["token"]
    endings: Counter[str] = Counter()
    waits: list[float] = []
    tables = asyncio.gather(*(keep_playing(api, token, GAMES[at % len(GAMES)], endings, waits) for at in range(games)))
    try:
        await asyncio.wait_for(tables, seconds)
    except TimeoutError:
        waits.sort()
        median, slow = (round(1000 * waits[int(len(waits) * share)]) for share in (0.5, 0.99))
        print(f"{len(waits)} bot moves: median {median} ms, p99 {slow} ms; {dict(endings)}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    asyncio.run(main(f"{sys.argv[1].rstrip('/')}/api/v1", int(sys.argv[2]), float(sys.argv[3])))
