"""The real things that requests name. Each is made through the API when it is first asked for."""

import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from uuid import uuid4

from .server import ROOT, Refused, Server, wait_for

PASSWORD = "only for this run"
SMALL_KALAH = {"game": "kalah", "rules": {"pits": 3, "seeds": 2}}
AGENTS_KALAH = {"game": "kalah", "rules": {"capture": "needs_opposite"}, "clock": {"initial_s": 600}}
# So that a long run meets no forfeit.
PATIENT = {"show_up_s": 3600}


@dataclass(frozen=True)
class Person:
    id: str = ""
    name: str = ""
    token: str = ""
    headers: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def of(session: Any) -> "Person":
        return Person(session["player"]["id"], session["player"]["name"], session["token"])


def files(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


class Site:
    """What there is one of for the whole run. No request is given the administrator's id to act on."""

    def __init__(self, server: Server) -> None:
        self.server = server
        first = {"secret": server.setup_secret, "name": "Host", "password": PASSWORD}
        self.administrator = Person.of(server.call("POST", "/administrators", body=first))
        self.settings = server.call("GET", "/admin/settings", self.administrator.token)["settings"]
        self.agent = self._new_agent()

    def restore_settings(self) -> None:
        self.server.call("PATCH", "/admin/settings", self.administrator.token, self.settings)

    def _new_agent(self) -> Person:
        token = uuid4().hex

        def signed_in() -> Any:
            with suppress(Refused):
                return self.server.call("POST", "/agents/entries", body={"auth_token": token})["agent"]

        with socket.create_connection(("127.0.0.1", self.server.kgp_port)) as connection:
            connection.sendall(f'set auth:token "{token}"\r\nmode freeplay\r\n'.encode())
            agent = wait_for("the agent to sign in", signed_in)
        return Person(agent["id"], agent["name"], token)


class Things:
    """One set of things, which belong to each other. A list holds a thing in each of its states."""

    password = PASSWORD
    stranger = Person()
    puzzle = "1-1"
    backup = "new"

    def __init__(self, site: Site) -> None:
        self.server = site.server
        self.administrator = site.administrator
        self.agent = site.agent
        self.push_origin = site.server.push_origin

    def _get(self, path: str, by: Person) -> Any:
        return self.server.call("GET", path, by.token)

    def _post(self, path: str, by: Person, body: Any = None) -> Any:
        return self.server.call("POST", path, by.token, body)

    def _new(self, path: str, by: Person, body: Any) -> str:
        return str(self._post(path, by, body)["id"])

    # People

    @property
    def fresh(self) -> str:
        return f"Name {uuid4().hex[:16]}"

    def _new_account(self) -> Person:
        return Person.of(self._post("/accounts", self.stranger, {"name": self.fresh, "password": PASSWORD}))

    @cached_property
    def guest(self) -> Person:
        return Person.of(self._post("/guests", self.stranger))

    @cached_property
    def player(self) -> Person:
        return self._new_account()

    @cached_property
    def rival(self) -> Person:
        return self._new_account()

    @cached_property
    def teacher(self) -> Person:
        return self._new_account()

    @cached_property
    def pupil(self) -> Person:
        return Person.of(self._post("/sessions", self.stranger, {"code": self.card}))

    @cached_property
    def bot(self) -> Person:
        return Person.of(self._post("/me/bots", self.player, {"name": self.fresh}))

    @cached_property
    def people(self) -> list[Person]:
        return [self.player, self.rival, self.guest, self.pupil, self.bot, self.agent]

    @cached_property
    def browser(self) -> Person:
        tokens = f"{int(time.time() * 1000)}.{self.player.token}.{self.guest.token}"
        cookie = f"melonpit={tokens}; melonpit_signed_out=none"
        return Person(headers={"Cookie": cookie, "Origin": f"http://{self.server.address}"})

    @cached_property
    def downloader(self) -> Person:
        path = "/admin/backups/new/permit"
        headers, _ = self.server.send("POST", path, self.administrator.token, {"password": PASSWORD})
        return replace(self.administrator, headers={"Cookie": headers["Set-Cookie"].split(";")[0]})

    # An account's own

    @cached_property
    def device(self) -> str:
        return str(self._get("/me/devices", self.player)["devices"][0]["id"])

    @cached_property
    def token(self) -> str:
        return self._new("/me/tokens", self.player, {"name": "Script", "scope": "read"})

    @cached_property
    def recovery_code(self) -> str:
        return str(self._post("/me/recovery-code", self.player, {"password": PASSWORD})["code"])

    @cached_property
    def blocked(self) -> Person:
        blocked = self._new_account()
        self.server.call("PUT", f"/me/blocks/{blocked.id}", self.player.token, {"level": "block"})
        return blocked

    @cached_property
    def attempt(self) -> None:
        self._post("/me/puzzles/kalah/1-1/attempts", self.player, {"missed": True})
        self._post("/me/lessons", self.player, {"game": "kalah", "lesson": "sow"})

    # Games

    def _new_game(self, settings: dict[str, Any], moves: int) -> str:
        room = self._new("/rooms", self.player, {"seat": 0, "public": True, **settings})
        self._post(f"/rooms/{room}/join", self.rival)
        for _ in range(moves):
            state = self._get(f"/rooms/{room}", self.player)
            seat = state["to_move"][0]
            move = {"type": "move", "turn": state["turn"], "move": state["legal"][seat][0]}
            self._post(f"/rooms/{room}/commands", [self.player, self.rival][seat], move)
        return room

    def _new_match(self, settings: dict[str, Any], moves: int) -> str:
        room = self._new_game(settings, moves)
        self._post(f"/rooms/{room}/commands", self.rival, {"type": "resign"})
        return room

    @cached_property
    def waiting_room(self) -> str:
        return self._new("/rooms", self.player, {"game": "sungka", "public": True})

    @cached_property
    def room(self) -> str:
        return self._new_game({"game": "kalah", "clock": {"initial_s": 3600}}, moves=2)

    @cached_property
    def match(self) -> str:
        return self._new_match(SMALL_KALAH, moves=3)

    @cached_property
    def imported(self) -> str:
        return self._new("/matches/import", self.player, self.records[0])

    @cached_property
    def fixture(self) -> str:
        return self._new("/rooms", self.teacher, {"game": "kalah", "reserved": [self.player.id, self.rival.id]})

    @cached_property
    def rooms(self) -> list[str]:
        aborted = self._new_game({"game": "kalah"}, moves=0)
        self._post(f"/rooms/{aborted}/commands", self.player, {"type": "abort"})
        with_a_secret_choice = self._new_game({"game": "sungka", "clock": {"days_per_move": 2}}, moves=1)
        rated = [
            self._new_match({"game": game, "rated": True, "clock": {"initial_s": 600}}, moves=6)
            for game in ("kalah", "sungka", "watermelon")
        ]
        others = [self.room, self.waiting_room, self.imported, self.fixture, self.board]
        return [self.match, aborted, with_a_secret_choice, *rated, *others]

    @cached_property
    def line(self) -> str:
        return self._new(f"/rooms/{self.room}/chat", self.rival, {"text": "Good luck"})

    @cached_property
    def challenge(self) -> str:
        return self._new("/challenges", self.rival, {"game": "kalah", "to": self.player.id})

    @cached_property
    def records(self) -> list[bytes]:
        return files("fuzz/seeds/records/*.txt", "fuzz/seeds/records/*.jsonl")

    # Tournaments

    def _new_tournament(self, kind: str, *steps: str) -> str:
        settings = {"name": "Cup", "format": kind, "public": True, **AGENTS_KALAH}
        tournament = self._new(
            "/tournaments", self.teacher, settings | ({"minutes": 60} if kind == "arena" else PATIENT)
        )
        for entrant in (self.player, self.rival):
            self._post(f"/tournaments/{tournament}/entrants", entrant)
        for step in steps:
            self._post(f"/tournaments/{tournament}/{step}", self.teacher)
        return tournament

    @cached_property
    def open(self) -> str:
        return self._new_tournament("swiss")

    @cached_property
    def running(self) -> str:
        return self._new_tournament("round_robin", "start")

    @cached_property
    def board(self) -> str:
        return str(self._get(f"/tournaments/{self.running}", self.teacher)["games"][0]["id"])

    @cached_property
    def listed(self) -> str:
        return str(self._post(f"/tournaments/{self.open}/pupils", self.teacher, {"names": ["Bo"]})["players"][0]["id"])

    @cached_property
    def series(self) -> str:
        settings = {"name": "Agents", "format": "swiss", "later_boards": [{"pits": 8, "seeds": 8}], **AGENTS_KALAH}
        series = self._new("/tournaments", self.teacher, settings)
        self._post(f"/tournaments/{series}/agents", self.teacher, {"players": [self.agent.id]})
        return series

    @cached_property
    def tournaments(self) -> list[str]:
        started = [self._new_tournament(kind, "start") for kind in ("swiss", "knockout", "arena")]
        return [self.open, self.running, self.series, *started, self._new_tournament("swiss", "start", "finish")]

    # Classes

    @cached_property
    def _made_class(self) -> Any:
        return self._post("/classes", self.teacher, {"name": "7B", "names": ["Di", "Ed", "李华", "李华"]})

    @cached_property
    def school_class(self) -> str:
        return str(self._made_class["id"])

    @cached_property
    def other_class(self) -> str:
        return self._new("/classes", self.teacher, {"name": "7C", "names": ["Fe"]})

    @cached_property
    def pupils(self) -> list[str]:
        return [pupil["player"]["id"] for pupil in self._made_class["pupils"]]

    @cached_property
    def card(self) -> str:
        return str(self._made_class["pupils"][0]["code"])

    @cached_property
    def class_in_play(self) -> str:
        self._post(f"/classes/{self.school_class}/games", self.teacher, {"game": "kalah"})
        return self.school_class

    @cached_property
    def colleague(self) -> Person:
        self._post(f"/classes/{self.school_class}/teachers", self.teacher, {"name": self.rival.name})
        return self.rival

    @cached_property
    def class_lists(self) -> list[bytes]:
        return files("fuzz/seeds/class_lists/*", "tests/class-lists/*.xlsx", "tests/class-lists/*.ods")

    # The site's

    @cached_property
    def report(self) -> str:
        self._post("/reports", self.player, {"kind": "line", "subject": self.line, "room": self.room, "reason": "spam"})
        page = self._get("/admin/reports?limit=200", self.administrator)
        while not (own := [report for report in page["reports"] if self.line in str(report)]):
            page = self._get(f"/admin/reports?limit=200&cursor={page['next']}", self.administrator)
        return str(own[0]["id"])

    @cached_property
    def _made_invitation(self) -> Any:
        invitation = self._post("/admin/invitations", self.administrator, {"most_uses": 100})
        self._post("/guests", self.stranger, {"invitation": invitation["secret"]})
        return invitation

    @cached_property
    def invitation(self) -> str:
        return str(self._made_invitation["id"])

    @cached_property
    def invitation_secret(self) -> str:
        return str(self._made_invitation["secret"])

    def fill_lists(self) -> "Things":
        """Makes what no reading request names, so that no list is empty."""
        unnamed = "rooms tournaments challenge report invitation token blocked bot attempt listed class_in_play"
        for name in unnamed.split():
            getattr(self, name)
        return self
