"""What `scale.py` asks each site: every GET route of the API's description, and the common writes."""

import json
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from scale_community import PASSWORD, Api, Community, Json, User

DESCRIPTION = Path(__file__).parent.parent / "proto/openapi.json"

PLAYERS = "guest account pupil"
MEMBERS = f"{PLAYERS} teacher moderator administrator"
ANYONE = f"stranger {MEMBERS}"
STAFF = "moderator administrator"
ALWAYS = "since=2001-01-01T00:00:00Z"


@dataclass(frozen=True)
class Read:
    """In `path`, `{id=room}` is the parameter `id`, filled with the community's `room`.

    `shows` is a field that must be neither empty nor zero. It is None where the right answer may be empty.
    """

    path: str
    users: str
    shows: str | None

    def route(self) -> str:
        return re.sub(r"=\w+}", "}", self.path.partition("?")[0])

    def time_ms(self, api: Api, community: Community, user: str) -> float:
        path = re.sub(r"{(?:\w+=)?(\w+)}", lambda name: community.values[name[1]], self.path)
        began = time.perf_counter()
        answer = api.send("GET", path, None if user == "stranger" else community.users[user])
        took = (time.perf_counter() - began) * 1000
        wanted = rf'"{self.shows}":(\[[^]]|{{"|"[^"]|[1-9]|true)' if self.shows else r"\S"
        assert re.search(wanted.encode(), answer), f"GET {path} gives the {user} no {self.shows}: {answer[:200]!r}"
        return took


HISTORY = [
    Read("/matches", ANYONE, "matches"),
    Read("/matches?until={half_way}", "stranger", "matches"),
    Read("/matches?free_play=false", "stranger account", "matches"),
    Read("/matches?rated=true", "stranger account", "matches"),
    Read("/matches?game=kalah", "stranger account", "matches"),
    Read("/matches?game=sungka", "stranger account", None),
    Read("/matches?game=sungka&result=draw", "stranger", None),
    Read("/matches?result=aborted", "stranger account", None),
    Read("/matches?tournament={tournament}", "stranger teacher", "matches"),
    Read("/matches?player={account}", "stranger guest account", "matches"),
    Read("/matches?player={account}&result=draw", "account", None),
    Read("/matches?player={account}&opponent={rival}&game=sungka", "account", None),
    Read("/matches?player={account}&opponent={rival}&result=loss", "stranger account", "matches"),
    Read("/matches?player={pupil}", "pupil", "matches"),
    Read("/matches?player={bot}", "stranger account", "matches"),
    Read("/matches?player={bot}&until={half_way}", "stranger", "matches"),
    Read("/matches?player={bot}&opponent={account}", "stranger account", "matches"),
    Read("/matches?player={bot}&opponent={account}&result=aborted", "account", None),
    Read("/matches?player={bot}&result=win", "stranger", "matches"),
    Read("/matches?player={bot}&result=aborted", "stranger", None),
    Read("/matches?player={bot}&game=sungka", "stranger", None),
    Read("/matches/export?player={account}", "stranger account", "moves"),
    Read("/matches/feed", "stranger", "matches"),
    Read("/matches/feed?cursor={feed_cursor}&wait_s=0", "stranger account", "matches"),
    Read("/matches/feed?cursor={feed_cursor}&wait_s=0&my_fixtures=true", "teacher", "matches"),
    Read("/players/{id=account}/opponents", "stranger account", "opponents"),
    Read("/players/{id=bot}/opponents", "stranger", "opponents"),
    Read("/players/{id=account}/totals", ANYONE, "wins"),
    Read(f"/players/{{id=account}}/totals?{ALWAYS}", "stranger account", "wins"),
    Read("/players/{id=account}/totals?rated=true", "stranger", "wins"),
    Read("/players/{id=account}/totals?tournament={tournament}", "stranger", "wins"),
    Read("/players/{id=bot}/totals", "stranger", "wins"),
    Read("/players/{id=bot}/totals?opponent={account}", "stranger", "wins"),
    Read("/players/{id=bot}/totals?rated=true", "stranger", None),
    Read("/players/{id=bot}/totals?free_play=false", "stranger", "wins"),
    Read("/players/{id=bot}/totals?tournament={tournament}", "stranger", None),
    Read(f"/players/{{id=bot}}/totals?{ALWAYS}", "stranger", "wins"),
]
READS = [
    *HISTORY,
    Read("/about", "stranger", None),
    Read("/games", "stranger", "games"),
    Read("/site", ANYONE, None),
    Read("/moderation", "stranger", "has_moderators"),
    Read("/me", MEMBERS, "name"),
    Read("/me/blocks", "account", "blocks"),
    Read("/me/bots", "account", "bots"),
    Read("/me/class?classmates=true", "pupil", "classmates"),
    Read("/me/classes", "teacher", "classes"),
    Read("/me/devices", MEMBERS, "devices"),
    Read("/me/export", PLAYERS, "matches"),
    Read("/me/fixtures", "teacher", "fixtures"),
    Read("/me/fixtures?status=waiting", "teacher", None),
    Read("/me/lessons", PLAYERS, "lessons"),
    Read("/me/opponents", PLAYERS, "opponents"),
    Read("/me/puzzles/{game}", PLAYERS, "tried"),
    Read("/me/recovery-code", "account", "created_at"),
    Read("/me/rooms", f"{PLAYERS} teacher", "rooms"),
    Read("/me/tokens", "account", "tokens"),
    Read("/me/tournaments", f"{PLAYERS} teacher", "tournaments"),
    Read("/lobby", "stranger guest account", "games"),
    Read("/challenges", "guest account", "challenges"),
    Read("/challenges/{id=challenge}", "account", "from"),
    Read("/fixtures/{id=fixture}", "teacher account", "players"),
    Read("/rooms", ANYONE, "rooms"),
    Read("/rooms?free_play=false", "stranger", "rooms"),
    Read("/rooms/{id=room}", ANYONE, "players"),
    Read("/rooms/{id=room}/chat", "teacher", "lines"),
    Read("/matches/{id=match}", ANYONE, "moves"),
    Read("/matches/{id=match}/embed", "stranger", "moves"),
    Read("/matches/{id=match}/embed/positions", "stranger", "positions"),
    Read("/matches/{id=match}/picture.png", "stranger", None),
    Read("/matches/{id=match}/picture.svg", "stranger", None),
    Read("/matches/{id=match}/positions", "stranger", "positions"),
    Read("/matches/{id=match}/positions/{ply}", "stranger", "legal"),
    Read("/matches/{id=match}/record", "stranger", None),
    Read("/matches/{id=match}/review", "account", "values"),
    Read("/players?name=mem&limit=10", "stranger account", "players"),
    Read("/players?name=rob&account=bot&limit=10", "stranger", "players"),
    Read("/players/{id=account}", ANYONE, "ratings"),
    Read("/players/{id=account}/ratings/{game}", "stranger", "changes"),
    Read("/leaderboards/{game}", "stranger", "leaders"),
    Read("/leaderboards/{game}?cursor={deep_rank}", "stranger", "leaders"),
    Read("/agents", "stranger", "agents"),
    Read("/puzzles/{game}/daily", "stranger", "solution"),
    Read("/puzzles/{game}/next", PLAYERS, "solution"),
    Read("/puzzles/{game}/{id=puzzle}", "stranger", "solution"),
    Read("/tournaments", ANYONE, "tournaments"),
    Read("/tournaments/{id=tournament}", ANYONE, "standings"),
    Read("/tournaments/{id=class_tournament}", "pupil teacher", "standings"),
    Read("/tournaments/{id=class_tournament}/results.csv", "teacher", None),
    Read("/tournaments/{id=visitors}/pupils", "teacher", "players"),
    Read("/series/{id=series}", "stranger teacher", "boards"),
    Read("/series/{id=series}/results.csv", "teacher", None),
    Read("/classes/{id=class}", "teacher", "pupils"),
    Read("/classes/{id=class}/games", "teacher", "games"),
    Read("/classes/{id=class}/progress", "teacher", "wins"),
    Read("/classes/{id=class}/progress.csv", "teacher", None),
    Read("/classes/{id=class}/pupils/{player=pupil}/matches", "teacher", "matches"),
    Read("/classes/{id=class}/pupils/{player=pupil}/practice", "teacher", "puzzles"),
    Read("/admin/backups", "administrator", None),
    Read("/admin/certificate", "administrator", None),
    Read("/admin/daily-counts", "administrator", "games"),
    Read("/admin/invitations", "administrator", "invitations"),
    Read("/admin/invitations/{id=invitation}/players", "administrator", "players"),
    Read("/admin/log", STAFF, "entries"),
    Read("/admin/log?subject={banned}", STAFF, "entries"),
    Read("/admin/players", STAFF, "players"),
    Read("/admin/players?only=staff", STAFF, "players"),
    Read("/admin/players?only=banned", STAFF, "players"),
    Read("/admin/players?search=member", STAFF, "players"),
    Read("/admin/players?search=nobody", STAFF, None),
    Read("/admin/players/{id=account}", STAFF, "games"),
    Read("/admin/playing", "administrator", "games"),
    Read("/admin/reports", STAFF, "reports"),
    Read("/admin/reports?closed=true", STAFF, "reports"),
    Read("/admin/settings", "administrator", None),
    Read("/admin/status", "administrator", "database_bytes"),
]
NOT_MEASURED = {
    "/admin/backups/{name}": "its answer is the whole site",
    "/positions/picture.png": "it reads nothing from the database",
    "/positions/picture.svg": "it reads nothing from the database",
    "/puzzles/{game}/random": "it reads nothing from the database, and each answer is another search",
    "/events/ws": "it begins with the reads of /me/rooms and /challenges, and then polls as an idle server does",
    "/ws": "it carries the other sockets' frames",
    "/rooms/{id}/ws": "the time of a move is taken through it",
    "/matches/{id}/embed/ws": "it is a spectator of /rooms/{id}/ws",
    "/tournaments/{id}/ws": "it shares the snapshot of /tournaments/{id}",
}


def check_every_route_is_listed() -> None:
    described = {path for path, methods in json.loads(DESCRIPTION.read_text())["paths"].items() if "get" in methods}
    listed = {read.route() for read in READS} | NOT_MEASURED.keys()
    assert not described - listed, f"neither measured nor in NOT_MEASURED: {sorted(described - listed)}"
    assert not listed - described, f"not in the description: {sorted(listed - described)}"


def writes(api: Api, community: Community) -> Iterator[tuple[str, Callable[[], float]]]:
    """Each by name, with a function that makes it once more and gives the time in ms."""
    users, values = community.users, community.values

    def timed(path: str, user: User | None, body: Json | None) -> float:
        began = time.perf_counter()
        api.send("POST", path, user, body)
        return (time.perf_counter() - began) * 1000

    def new_guest() -> User:
        session = api.post("/guests", None, {})
        return User(session["player"]["id"], session["token"])

    def new_room() -> str:
        return str(api.post("/rooms", new_guest(), {"game": "kalah"})["id"])

    def report() -> Json:
        return {"kind": "name", "subject": new_guest().id, "reason": "spam"}

    def enter_class() -> float:
        tournament = api.post("/tournaments", users["teacher"], {"name": "Next", "format": "swiss", "game": "kalah"})
        return timed(f"/tournaments/{tournament['id']}/entrants", users["teacher"], {"class": values["class"]})

    yield "a new guest", lambda: timed("/guests", None, {})
    yield "opening a room", lambda: timed("/rooms", new_guest(), {"game": "kalah"})
    yield "joining a room", lambda: timed(f"/rooms/{new_room()}/join", new_guest(), None)
    yield "a line of chat", lambda: timed(f"/rooms/{values['room']}/chat", users["teacher"], {"text": "Hello"})
    yield "a challenge", lambda: timed("/challenges", new_guest(), {"game": "kalah", "to": new_guest().id})
    yield "signing in", lambda: timed("/sessions", None, {"name": "Member C", "password": PASSWORD})
    yield "signing in with a class's card", lambda: timed("/sessions", None, {"code": values["card"]})
    yield "entering a class in a tournament", enter_class
    yield "a report", lambda: timed("/reports", new_guest(), report())
