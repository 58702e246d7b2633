"""Sets a week's fixtures, and keeps a web page of their boards and results until all are over.

Usage: MELONPIT_TOKEN=... python3 league.py SERVER WEEK PAGE.html HOME:AWAY ...

The token needs the scope `organise`. HOME and AWAY are accounts' names. Run it again to take the same week up again.
"""

import json
import os
import sys
import time
from html import escape
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

SETUP = {"game": "kalah", "clock": {"days_per_move": 1}, "public": True}


def call(path: str, body: object = None, key: str = "") -> Any:
    """Every call here is safe to repeat, so it waits out a restart or a limit."""
    headers = {"Authorization": f"Bearer {TOKEN}"} | ({"Idempotency-Key": key} if key else {})
    request = Request(f"{SERVER}/api/v1{path}", json.dumps(body).encode() if body else None, headers)
    while True:
        try:
            with urlopen(request, timeout=60) as answer:
                return json.load(answer)
        except OSError as error:
            if isinstance(error, HTTPError) and error.code < 500 and error.code != 429:
                sys.exit(f"{path}: {json.load(error)['detail']}")
            print(f"{path}: {error}; trying again", file=sys.stderr)
            time.sleep(5)


def player_id(name: str) -> str:
    for player in call(f"/players?{urlencode({'name': name})}")["players"]:
        if player["name"].casefold() == name.casefold():
            return str(player["id"])
    sys.exit(f"there is no account named {name}")


def set_fixtures(pairs: list[str]) -> list[str]:
    """The rooms' ids are kept beside the page, since a key is remembered for only a day."""
    saved = PAGE.with_suffix(".json")
    rooms: dict[str, str] = json.loads(saved.read_text()) if saved.exists() else {}
    for pair in pairs:
        name = urlencode({WEEK: pair})
        if name not in rooms:
            seats = [player_id(side) for side in pair.split(":")]
            rooms[name] = call("/rooms", SETUP | {"reserved": seats}, key=name)["id"]
            saved.write_text(json.dumps(rooms))
    return [rooms[urlencode({WEEK: pair})] for pair in pairs]


def headline(fixture: Any) -> str:
    home, away = (player["name"] for player in fixture["players"])
    outcome = fixture["status"]
    if outcome == "finished":
        winner = fixture["result"]["winner"]
        outcome = fixture["result"]["reason"] if winner is None else f"{(home, away)[winner]} won"
    return f"{home} v {away}: {'to be played' if is_open(fixture) else outcome}"


def is_open(fixture: Any) -> bool:
    return fixture["status"] in ("waiting", "playing")


def write_page(fixtures: list[Any]) -> None:
    page = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(WEEK)}</title>\n'
    for fixture in fixtures:
        title, board = escape(headline(fixture)), escape(f"{SERVER}/embed/{fixture['id']}")
        page += f'<h2>{title}</h2><iframe title="{title}" src="{board}" width="340" height="400"></iframe>\n'
    PAGE.write_text(page, encoding="utf-8")


def run(pairs: list[str]) -> None:
    # The cursor comes first, so that no result can fall between it and the fixtures.
    cursor = call("/matches/feed?cursor=now")["next"]
    fixtures = {room: call(f"/fixtures/{room}") for room in set_fixtures(pairs)}
    write_page(list(fixtures.values()))
    print(f"{len(fixtures)} fixtures are set", flush=True)
    while any(map(is_open, fixtures.values())):
        news = call(f"/matches/feed?{urlencode({'my_fixtures': 'true', 'cursor': cursor})}")
        cursor = news["next"]
        for room in [ended["id"] for ended in news["matches"] + news["called_off"] if ended["id"] in fixtures]:
            fixtures[room] = call(f"/fixtures/{room}")
            write_page(list(fixtures.values()))
            print(headline(fixtures[room]), flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 5 or "MELONPIT_TOKEN" not in os.environ:
        sys.exit(__doc__)
    SERVER, WEEK, PAGE, TOKEN = sys.argv[1].rstrip("/"), sys.argv[2], Path(sys.argv[3]), os.environ["MELONPIT_TOKEN"]
    run(sys.argv[4:])
