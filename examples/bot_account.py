"""A bot account that takes every challenge and plays in tournaments. It chooses its moves in bot.py, beside it.

Usage: MELONPIT_TOKEN=... python3 bot_account.py SERVER [TOURNAMENT_LINK ...]
"""

import asyncio
import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from bot import Refused, fetch, play
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, WebSocketException


def post(url: str, token: str) -> None:
    """Both calls that this bot makes are safe to repeat. A refusal, as of a cancelled challenge, is only reported."""
    try:
        urlopen(Request(url, b"{}", {"Authorization": f"Bearer {token}"}), timeout=10).close()
    except HTTPError as refusal:
        if refusal.code == 429 or refusal.code >= 500:
            raise
        print(json.load(refusal)["detail"], file=sys.stderr)


async def serve(server: str, token: str, tournaments: list[str]) -> None:
    api = f"{server}/api/v1"
    for link in tournaments:
        post(f"{api}/tournaments/{link.rstrip('/').rsplit('/', 1)[-1]}/entrants", token)
    me = fetch(Request(f"{api}/me", headers={"Authorization": f"Bearer {token}"}))["id"]

    games: dict[str, asyncio.Task[object]] = {}
    cursor = None
    # This loop reconnects. Each new stream tells again of the challenges that are open and the games being played.
    async for socket in connect(f"{api.replace('http', 'ws', 1)}/events/ws"):
        try:
            await socket.send(json.dumps({"type": "listen", "token": token, "cursor": cursor}))
            async for text in socket:
                frame = json.loads(text)
                challenge = frame.get("challenge")
                if challenge and challenge["status"] == "open" and challenge["from"]["id"] != me:
                    await asyncio.to_thread(post, f"{api}/challenges/{challenge['id']}/accept", token)
                elif frame["type"] == "game_started" and frame["room"] not in games:
                    games[frame["room"]] = asyncio.create_task(play(f"{server}/r/{frame['room']}", token))
                elif frame["type"] == "game_ended" and frame["room"] in games:
                    print(frame["room"], json.dumps(await games.pop(frame["room"])), flush=True)
                elif frame["type"] == "synced":
                    cursor = frame["cursor"]
                elif frame["type"] == "error" and frame["code"] in ("unavailable", "rate_limited"):
                    break
                elif frame["type"] == "error":
                    raise Refused(frame["detail"])
        except (ConnectionClosed, OSError):
            pass
        await asyncio.sleep(1)


if __name__ == "__main__":
    if len(sys.argv) < 2 or "MELONPIT_TOKEN" not in os.environ:
        sys.exit(__doc__)
    try:
        asyncio.run(serve(sys.argv[1].rstrip("/"), os.environ["MELONPIT_TOKEN"], sys.argv[2:]))
    except (Refused, OSError, ValueError, WebSocketException) as error:
        sys.exit(f"{sys.argv[1]}: {error}")
