"""One community of players, made through the API of a real server. `scale_site.py` copies it to fill a site."""

import http.client
import json
import random
import subprocess
import time
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from harness import Server

Json = dict[str, Any]

BOT = "00000000-0000-8000-8000-000000000001"
PASSWORD = "a benchmark's password"
ACCOUNTS, GUESTS, PUPILS = 8, 8, 30
# Most games are given up after this many moves, so that a large site fits on a small disk.
SHORT_GAME = 6


@dataclass(frozen=True)
class User:
    id: str
    token: str


class Api:
    def __init__(self, server: Server) -> None:
        self.connection = http.client.HTTPConnection(server.address, timeout=120)

    def send(self, method: str, path: str, user: User | None, body: Json | str | None = None) -> bytes:
        headers = {"Authorization": f"Bearer {user.token}"} if user else {}
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        self.connection.request(method, f"/api/v1{path}", body and body.encode(), headers)
        answer = self.connection.getresponse()
        text = answer.read()
        assert 200 <= answer.status < 300, f"{method} {path}: {answer.status} {text!r}"
        return text

    def get(self, path: str, user: User | None = None) -> Json:
        return dict(json.loads(self.send("GET", path, user)))

    def post(self, path: str, user: User | None, body: Json | str | None = None) -> Json:
        return dict(json.loads(self.send("POST", path, user, body) or "{}"))


@dataclass
class Community:
    """`users` has one of each kind, and `values` the ids and cursors that requests name."""

    users: dict[str, User] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=lambda: {"bot": BOT, "game": "kalah", "ply": "4"})


class Founder:
    """Makes a community: first its past, in which nothing is unfinished, and then its present."""

    def __init__(self, server: Server) -> None:
        self.server, self.api, self.rng = server, Api(server), random.Random(1)
        self.community = Community()
        self.users, self.values = self.community.users, self.community.values
        self.everyone: dict[str, User] = {}

    def make_past(self) -> None:
        self.values["feed_cursor"] = self.api.get("/matches/feed")["next"]
        self.add_people()
        self.add_history()
        self.add_tournaments()
        self.add_practice()
        self.add_moderation()
        # Reading the feed gives each match its place in it.
        self.api.get("/matches/feed")

    def make_present(self) -> None:
        api, (account, rival, *others), teacher = self.api, self.accounts, self.users["teacher"]
        for first, second in [(account, rival), (self.guests[0], self.guests[1]), (teacher, others[0])]:
            self.values["room"] = self.open_game(first, second, {"public": True})
            api.post(f"/rooms/{self.values['room']}/chat", first, {"text": "Good luck"})
        api.post("/rooms", others[1], {"game": "kalah", "public": True})
        api.post(f"/classes/{self.values['class']}/games", teacher, {"game": "kalah", "players": self.pupil_ids})
        api.post("/challenges", self.guests[1], {"game": "kalah", "to": self.guests[0].id})
        self.values["challenge"] = api.post("/challenges", rival, {"game": "kalah", "to": account.id})["id"]
        boards = {"rules": {"pits": 6, "seeds": 6}, "later_boards": [{"pits": 8, "seeds": 8}]}
        self.values["series"] = self.add_tournament("Series", boards)
        listed = self.add_tournament("Visitors", {})
        api.post(f"/tournaments/{listed}/pupils", teacher, {"names": ["Ana", "Bo"]})
        self.values.update(visitors=listed, deep_rank=api.get("/leaderboards/kalah?limit=4")["next"])

    def signed_in(self, path: str, body: Json) -> User:
        session = self.api.post(path, None, body)
        user = User(session["player"]["id"], session["token"])
        self.everyone[user.id] = user
        return user

    def add_people(self) -> None:
        api, users = self.api, self.users
        for kind, role in [("teacher", "organiser"), ("moderator", "moderator"), ("administrator", "administrator")]:
            users[kind] = self.signed_in("/accounts", {"name": f"The {kind}", "password": PASSWORD})
            appoint = [self.server.program, "players", "appoint", users[kind].id, role]
            subprocess.run([*appoint, "--database", self.server.database], check=True, stdout=subprocess.DEVNULL)
        invitation = api.post("/admin/invitations", users["administrator"], {"note": "Club"})
        self.values["invitation"], invited = invitation["id"], {"invitation": invitation["secret"]}
        names = [f"Member {letter}" for letter in "ABCDEFGH"[:ACCOUNTS]]
        self.accounts = [self.signed_in("/accounts", {"name": name, "password": PASSWORD, **invited}) for name in names]
        self.guests = [self.signed_in("/guests", {"name": f"Guest {number}"}) for number in range(GUESTS)]
        names = [f"Pupil {number}" for number in range(PUPILS)]
        made = api.post("/classes", users["teacher"], {"name": "Class", "names": names})
        self.pupils = [self.signed_in("/sessions", {"code": card["code"]}) for card in made["pupils"]]
        self.pupil_ids = [pupil.id for pupil in self.pupils]
        users.update(account=self.accounts[0], guest=self.guests[0], pupil=self.pupils[0])
        self.values.update({kind: user.id for kind, user in users.items()})
        self.values.update({"class": made["id"], "card": made["pupils"][1]["code"], "rival": self.accounts[1].id})
        api.post("/me/bots", users["account"], {"name": "Robot"})
        api.post("/me/tokens", users["account"], {"name": "Script", "scope": "read"})
        api.post("/me/recovery-code", users["account"], {"password": PASSWORD})
        api.send("PUT", f"/me/blocks/{self.guests[-1].id}", users["account"], {"level": "mute"})

    def open_game(self, first: User, second: User, settings: Json) -> str:
        room = str(self.api.post("/rooms", first, {"game": "kalah", **settings})["id"])
        self.api.post(f"/rooms/{room}/join", second)
        return room

    def play(self, rooms: list[str], moves: int = SHORT_GAME) -> None:
        """Plays the games side by side, so that none waits for the bot. Then one seat resigns."""
        while rooms := [room for room in rooms if self.play_some(room, moves)]:
            time.sleep(0.05)

    def play_some(self, room: str, moves: int) -> bool:
        """True if the game waits for the bot."""
        state = self.api.get(f"/rooms/{room}")
        while state["status"] == "playing":
            seat = state["to_move"][0]
            if not (mover := self.everyone.get(state["players"][seat]["id"])):
                return True
            move = {"type": "move", "turn": state["turn"], "move": self.rng.choice(state["legal"][seat])}
            state = self.api.post(
                f"/rooms/{room}/commands", mover, move if state["ply"] < moves else {"type": "resign"}
            )
        return False

    def games_among(self, players: list[User], count: int, settings: Json) -> list[str]:
        """Each meets the next two in turn."""
        size = len(players)
        pairs = [(players[n % size], players[(n + 1 + n // size % 2) % size]) for n in range(count)]
        return [self.open_game(first, second, settings) for first, second in pairs]

    def add_history(self) -> None:
        api, (account, rival, *_), teacher = self.api, self.accounts, self.users["teacher"]
        self.play(self.games_among(self.pupils, 150, {}))
        self.play(self.games_among(self.guests, 80, {}))
        self.play(self.games_among(self.accounts, 60, {"rated": True}))
        self.play(self.games_among(self.accounts, 40, {"public": True}))
        settings = [{"game": "kalah", "bot": 1, "public": number % 2 == 0} for number in range(10)]
        self.play([api.post("/rooms", user, one)["id"] for user in self.accounts[:5] for one in settings])
        whole_games = self.games_among(self.accounts, 20, {"public": True})
        for room, opener in zip(whole_games, cycle(self.accounts)):
            api.post(f"/rooms/{room}/chat", opener, {"text": "Hello"})
        self.play(whole_games, moves=1000)
        self.values["match"] = whole_games[0]
        api.post("/matches/import", account, api.send("GET", f"/matches/{whole_games[2]}/record", None).decode())
        for _ in range(20):
            fixture = api.post("/rooms", teacher, {"game": "kalah", "reserved": [account.id, rival.id]})["id"]
            for user in (account, rival):
                api.post(f"/rooms/{fixture}/join", user)
            self.play([fixture])
            self.values["fixture"] = fixture

    def add_tournament(self, name: str, settings: Json) -> str:
        new = {"name": name, "format": "round_robin", "game": "kalah", "break_s": 0, **settings}
        return str(self.api.post("/tournaments", self.users["teacher"], new)["id"])

    def play_tournament(self, tournament: str, entrants: list[User]) -> None:
        self.api.post(f"/tournaments/{tournament}/start", self.users["teacher"], {})
        while self.api.get(f"/tournaments/{tournament}", self.users["teacher"])["status"] != "finished":
            for user in entrants:
                self.play([room["id"] for room in self.api.get("/me/rooms", user)["rooms"]])
            time.sleep(0.05)

    def add_tournaments(self) -> None:
        cup, entrants = self.add_tournament("Cup", {"public": True}), [*self.accounts[:6], *self.guests[:2]]
        for user in entrants:
            self.api.post(f"/tournaments/{cup}/entrants", user, {})
        self.play_tournament(cup, entrants)
        of_class = self.add_tournament("Class cup", {"format": "swiss", "rounds": 3})
        self.api.post(f"/tournaments/{of_class}/entrants", self.users["teacher"], {"class": self.values["class"]})
        self.play_tournament(of_class, self.pupils)
        self.values.update(tournament=cup, class_tournament=of_class)

    def add_practice(self) -> None:
        puzzles = [self.api.get(f"/puzzles/kalah/daily?date=2025-01-0{day}")["id"] for day in range(1, 4)]
        self.values["puzzle"] = puzzles[0]
        for user in [self.users["account"], self.users["guest"], *self.pupils]:
            self.api.post("/me/lessons", user, {"game": "kalah", "lesson": "sowing"})
            for puzzle in puzzles:
                self.api.post(f"/me/puzzles/kalah/{puzzle}/attempts", user, {"missed": True})

    def add_moderation(self) -> None:
        api, moderator = self.api, self.users["moderator"]
        for reported in [*self.guests[2:], *self.accounts[4:]]:
            api.post("/reports", self.accounts[1], {"kind": "name", "subject": reported.id, "reason": "offensive"})
        for report in api.get("/admin/reports", moderator)["reports"][1:]:
            api.send("PUT", f"/admin/reports/{report['id']}/outcome", moderator, {"outcome": "dismissed"})
        api.send("PUT", f"/admin/players/{self.guests[-1].id}/ban", moderator)
        self.values["banned"] = self.guests[-1].id
