"""The seeded lost games that reviews.py has reviewed."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.request import Request, urlopen

Json = dict[str, Any]

TITLES = {"kalah": "Kalah", "sungka": "Sungka", "watermelon": "Watermelon Chess"}
# Every so many games of a mancala are resigned on the way.
RESIGN_EVERY = 5


class Api:
    def __init__(self, address: str) -> None:
        self.url = f"http://{address}/api/v1"
        self.headers: dict[str, str] = {}
        self.headers = {"Authorization": f"Bearer {self.call('/guests', {'name': 'Checker'})['token']}"}

    def call(self, path: str, body: Json | str | None = None) -> Json:
        data = json.dumps(body) if isinstance(body, dict) else body
        with urlopen(Request(self.url + path, data.encode() if data else None, self.headers), timeout=60) as answer:
            return dict(json.load(answer))

    def standing(self, setup: Json, moves: list[Json]) -> Json:
        """Fails on a move that is not legal."""
        return self.call("/positions", {**setup, "moves": moves})


@dataclass
class Match:
    setup: Json
    moves: list[Json]
    standings: list[Json]
    loser: int
    review: Json = field(default_factory=dict)

    @property
    def is_resigned(self) -> bool:
        return not self.standings[-1]["result"]

    def record(self) -> str:
        tags = {"Game": TITLES[self.setup["game"]], "Result": "1-0" if self.loser else "0-1"}
        tags |= {name: str(value) for name, value in self.setup.get("rules", {}).items()}
        if "start" in self.setup:
            tags["Start"] = f"{self.setup['start']['position']['board']} 0/0"
        if self.is_resigned:
            tags["Reason"] = "resignation"
        moves = " ".join(made["move"] for made in self.moves)
        return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + moves


def play(api: Api, setup: Json, rng: random.Random, resign_after: int | None) -> Match | None:
    """Each seat plays the greediest of a few random moves, one of fewer than the other. None for a draw."""
    samples = rng.sample([1, 3], 2)
    moves: list[Json] = []
    standings = [api.standing(setup, moves)]
    while not standings[-1]["result"]:
        seat = standings[-1]["to_move"][0]
        is_secret_pending = len(standings) > 1 and len(standings[-2]["to_move"]) > 1
        if resign_after is not None and len(moves) >= resign_after and not is_secret_pending:
            return Match(setup, moves, standings, seat)
        legal = standings[-1]["legal"][seat]
        tries = [{"seat": seat, "move": move} for move in rng.sample(legal, min(samples[seat], len(legal)))]
        results = [(made, api.standing(setup, [*moves, made])) for made in tries]
        made, standing = max(results, key=lambda result: lead(result[1]["position"], seat))
        moves.append(made)
        standings.append(standing)
    winner = standings[-1]["result"]["winner"]
    return None if winner is None else Match(setup, moves, standings, 1 - winner)


def lead(position: Json, seat: int) -> int:
    counts: list[int] = position.get("stores") or [position["board"].count(digit) for digit in "01"]
    return counts[seat] - counts[1 - seat]


def lost_games(api: Api, setups: list[Json], count: int, seed: int) -> Iterator[Match]:
    rng = random.Random(seed)
    for number in range(count):
        setup = setups[number % len(setups)]
        resigns = setup["game"] != "watermelon" and number % RESIGN_EVERY == RESIGN_EVERY - 1
        while not (match := play(api, setup, rng, rng.randrange(2, 12) if resigns else None)):
            pass
        yield match
