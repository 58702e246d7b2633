"""Whether reviews tell the truth, on a server that was only started.

usage: python3 benches/reviews.py target/release/melonpit [--games 100] [--seed 1] [--small]

It makes seeded lost games of each kind, and asks for their reviews. Whatever a review calls proved is compared with
`melonpit solve`. Each Watermelon review must name a move that really lost, and each review must give advice that can be
played. The exit status is 1 if anything differs. `--small` uses boards that an unoptimised build can solve.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from harness import Server

Json = dict[str, Any]

SETUPS: list[Json] = [
    {"game": "kalah"},
    {"game": "sungka"},
    {"game": "watermelon"},
    {"game": "kalah", "rules": {"capture": "needs_opposite"}},
    {"game": "sungka"},
    {"game": "watermelon", "rules": {"setup": "fixed"}},
]
THREE_PIECES: Json = {"position": {"board": "1..0...1...0..1....0.", "to_place": [0, 0]}, "seat": 0}
SMALL_SETUPS: list[Json] = [
    {"game": "kalah", "rules": {"pits": 4, "seeds": 2}},
    {"game": "sungka", "rules": {"pits": 5, "seeds": 1}},
    {"game": "watermelon", "start": THREE_PIECES},
]
TITLES = {"kalah": "Kalah", "sungka": "Sungka", "watermelon": "Watermelon Chess"}
POINTS = {"loss": 0.0, "draw": 0.5, "win": 1.0}
# A review rounds its scores to thousandths.
ROUNDING = 0.002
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


def reviewed(api: Api, match: Match) -> Match:
    route = f"/matches/{api.call('/matches/import', match.record())['id']}/review"
    while (review := api.call(route))["improving"]:
        time.sleep(1)
    return replace(match, review=review)


@dataclass(frozen=True)
class Truth:
    """What the solver proved, for one seat: the ranges of the points and of the margin."""

    points: tuple[float, float]
    margin: tuple[int, int] | None
    to_capture: int | None = None

    def reversed(self) -> "Truth":
        margin = self.margin and (-self.margin[1], -self.margin[0])
        return Truth((1 - self.points[1], 1 - self.points[0]), margin, self.to_capture)


class Solver:
    """One `melonpit solve` for one kind of board, since it keeps its proofs from line to line."""

    def __init__(self, program: str, api: Api, time_limit: str) -> None:
        command = [program, "solve", "-", "--threads", "1", "--time-limit", time_limit]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.api = api
        self.known: dict[str, Truth] = {}

    def truth(self, setup: Json, moves: list[Json], seat: int) -> Truth:
        line = json.dumps({**setup, "moves": moves})
        if line not in self.known:
            self.known[line] = self.for_first_seat(line, self.api.standing(setup, moves))
        return self.known[line].reversed() if seat else self.known[line]

    def for_first_seat(self, line: str, standing: Json) -> Truth:
        if result := standing["result"]:
            points = 0.5 if result["winner"] is None else 1.0 - result["winner"]
            margin = lead(standing["position"], 0)
            return Truth((points, points), (margin, margin) if "stores" in standing["position"] else None)
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        assert "code" not in answer, answer
        score = POINTS[answer["outcome"]] if "outcome" in answer else answer.get("score")
        least, most = answer.get("score_bounds", (0.0, 1.0)) if score is None else (score, score)
        bounds = [answer["margin"]] * 2 if "margin" in answer else answer.get("bounds")
        truth = Truth((least, most), (bounds[0], bounds[1]) if bounds else None, answer.get("to_capture"))
        return truth.reversed() if answer.get("seat") else truth

    def close(self) -> None:
        self.process.communicate()


class Checker:
    """Compares one review's claims with the solver. Each is counted as confirmed, undecided or wrong."""

    def __init__(self, match: Match, solver: Solver, tally: Counter[str]) -> None:
        self.match, self.review, self.solver, self.tally = match, match.review, solver, tally
        self.is_watermelon = match.setup["game"] == "watermelon"

    def claim(self, what: str, verdict: bool | None) -> None:
        """`verdict` is None if the solver's bounds were too wide to say."""
        self.tally["undecided" if verdict is None else "confirmed" if verdict else "wrong"] += 1
        if verdict is False:
            print(f"WRONG: {what}\n{self.match.record()}\n", file=sys.stderr)

    def equals(self, what: str, claimed: float, bounds: tuple[float, float] | None) -> None:
        if bounds and not bounds[0] - ROUNDING <= claimed <= bounds[1] + ROUNDING:
            self.claim(f"{what} is {claimed}, and the solver gives {bounds}", False)
        else:
            self.claim(what, True if bounds and bounds[0] == bounds[1] else None)

    def is_secret(self, ply: int) -> bool:
        """Whether a choice is pending there, which the solver doesn't take."""
        return ply > 0 and len(self.match.standings[ply - 1]["to_move"]) > 1

    def at(self, ply: int, seat: int) -> Truth:
        return self.solver.truth(self.match.setup, self.match.moves[: ply - self.is_secret(ply)], seat)

    def line(self, ply: int, move: str) -> list[Json]:
        """The match with another move at `ply`, and with the opponent's simultaneous choice."""
        moves = self.match.moves
        theirs = moves[ply + 1 : ply + 2] if self.is_secret(ply + 1) else []
        return [*moves[:ply], {"seat": moves[ply]["seat"], "move": move}, *theirs]

    def after(self, ply: int, move: str) -> Truth:
        """Its `to_capture` counts the move itself."""
        setup, line, seat = self.match.setup, self.line(ply, move), self.match.moves[ply]["seat"]
        truth = self.solver.truth(setup, line, seat)
        if not self.is_watermelon or "-" not in move or truth.points[0] == 0.5:
            return truth
        steps = [step["step"] for step in self.solver.api.standing(setup, line)["steps"]]
        to_capture = 1 if "remove" in steps else (truth.to_capture or 0) + 1 + steps.count("pass")
        return replace(truth, to_capture=to_capture)

    def history_matters(self, ply: int) -> bool:
        """Whether a draw rule, which the solver leaves out, can apply: a repetition, or a capture that is too late."""
        if not self.is_watermelon:
            return False
        made = self.review["moves"][ply]
        named = [made, made["better"], *made["better"]["as_good"]] if made["better"] else [made]
        truths = [self.at(ply, 0), *(self.after(ply, it["move"]) for it in named)]
        slowest = max(truth.to_capture or 0 for truth in truths)
        quiet, steps_left = self.since_capture(ply)
        return len(set(quiet)) < len(quiet) or slowest >= steps_left

    def since_capture(self, ply: int) -> tuple[list[str], int]:
        """Watermelon's positions since the last capture or placement, and the steps left before a draw."""
        seen = [f"{it['position']['board']} {it['to_move']}" for it in self.match.standings[: ply + 1]]
        pieces = [21 - position.count(".") for position in seen]
        quiet = seen[pieces.index(pieces[-1], pieces.index(max(pieces))) :]
        return quiet, (30 if pieces[-1] == 6 else 100) - (len(quiet) - 1)

    def draws_by_rule(self, ply: int, move: str) -> bool:
        result = self.solver.api.standing(self.match.setup, self.line(ply, move))["result"]
        is_too_late = (self.after(ply, move).to_capture or 0) > self.since_capture(ply)[1]
        return bool(result and result["winner"] is None) or is_too_late

    def check_value(self, what: str, value: Json, truth: Truth) -> None:
        if value["outcome"] or value["exact"]:
            self.equals(f"the score of {what}", value["score"], truth.points)
        if value["exact"] and value["margin"] is not None:
            self.equals(f"the margin of {what}", value["margin"], truth.margin)
        if value["to_capture"]:
            self.claim(f"the next capture of {what}", value["to_capture"] == truth.to_capture)

    def check_position(self, ply: int) -> None:
        value = self.review["values"][ply]
        if value["outcome"] or value["exact"]:
            self.check_value(f"position {ply}", value, self.at(ply, 0))

    def check_move(self, ply: int) -> None:
        made, what = self.review["moves"][ply], f"move {ply + 1}"
        better = made["better"]
        # A simultaneous choice's own values are against a mix, which only its position's value shows.
        if made["against"] is None:
            for move, value in [(made["move"], made["value"]), (made["best_move"], made["best_value"])]:
                if value["outcome"] or value["exact"]:
                    self.check_value(f"{move} at {what}", value, self.after(ply, move))
            if made["proved"] and not (better and better["gain"] == "outcome"):
                self.equals(f"the best at {what}", made["best_value"]["score"], self.at(ply, made["seat"]).points)
            if made["seeds"] and made["seeds"]["proved"]:
                most = made["value"]["margin"] + made["seeds"]["lost"]
                self.equals(f"the best margin at {what}", most, self.at(ply, made["seat"]).margin)
        elif better:
            for move in [better["move"], *(equal["move"] for equal in better["as_good"])]:
                self.claim(f"{move} at {what} doesn't lose to the other choice", is_above(self.after(ply, move), 0))
        if better and better["proved"] and (made["against"] is None or better["gain"] == "reply"):
            self.check_value(f"the better {what}", better["value"], self.after(ply, better["move"]))
            for move in [better["move"], *(equal["move"] for equal in better["as_good"] if equal["proved"])]:
                verdict = gains(better["gain"], self.after(ply, move), self.after(ply, made["move"]))
                self.claim(f"{move} is better than {what}, by {better['gain']}", verdict)

    def check_defeat(self, with_history: set[int]) -> None:
        defeat, lost, loser = self.review["defeat"], self.review["losing_move"], self.match.loser
        end = len(self.match.moves)
        if self.review["losing_move_proved"] or (self.is_watermelon and lost is not None):
            self.equals(f"the score after losing move {lost + 1}", 0, self.at(lost + 1, loser).points)
            had_chance = is_above(self.at(lost, loser), 0)
            if not had_chance and lost in with_history:
                self.tally["losing moves that missed a draw by a draw rule"] += 1
                had_chance = self.draws_by_rule(lost, self.review["moves"][lost]["best_move"])
            self.claim(f"there was a chance before move {lost + 1}", had_chance)
        if self.is_watermelon:
            self.claim("the review names a losing move", lost is not None)
        if defeat["proved"] and defeat["cause"] == "off_board":
            self.claim("the last position is not lost", is_above(self.at(end, loser), 0))
        elif defeat["proved"]:
            lost_from = {"seat": 0, "race": self.end_of_race(), "move": (lost or 0) + 1}[defeat["cause"]]
            for ply in range(lost_from, end):
                if self.match.moves[ply]["seat"] == loser and ply not in with_history:
                    self.equals(f"the loser's score in position {ply}", 0, self.at(ply, loser).points)

    def end_of_race(self) -> int:
        steps = [[step["step"] for step in standing["steps"]] for standing in self.match.standings]
        return max((ply for ply, names in enumerate(steps) if "stop" in names), default=0)

    def check_advice(self) -> None:
        match, advice = self.match, self.review["defeat"]["advice"]
        ply, move = advice["ply"], advice["move"]
        self.tally[f"advice: {advice['kind']}, {'proved' if advice['proved'] else 'estimated'}"] += 1
        if advice["kind"] != "nothing_better":
            is_new = ply == len(match.moves) or move != match.moves[ply]["move"]
            is_legal = move in match.standings[ply]["legal"][match.loser]
            self.claim("the advice can be played", is_new and is_legal)
        elif advice["proved"]:
            for ply, made in enumerate(match.moves):
                for move in match.standings[ply]["legal"][match.loser] if made["seat"] == match.loser else []:
                    other, played = self.after(ply, move), self.after(ply, made["move"])
                    verdicts = [gains("outcome", other, played), played.margin and gains("seeds", other, played)]
                    self.claim(f"{move} is no better than move {ply + 1}", not any(verdicts))

    def check(self) -> None:
        end = len(self.match.moves)
        self.claim("the review names the loser", self.review["defeat"]["seat"] == self.match.loser)
        with_history = {ply for ply in range(end) if self.history_matters(ply)}
        self.tally["positions checked only for a win or a loss, as a draw rule may apply"] += len(with_history)
        for ply in with_history:
            if (value := self.review["values"][ply])["outcome"] in ("win", "loss"):
                self.equals(f"the score of position {ply}", value["score"], self.at(ply, 0).points)
        # From the end, so that the solver's proofs help with the earlier positions.
        for ply in sorted(set(range(end + 1)) - with_history, reverse=True):
            self.check_position(ply)
            if ply < end:
                self.check_move(ply)
        self.check_defeat(with_history)
        self.check_advice()
        self.tally["positions"] += end + 1
        self.tally["positions with a proved result"] += sum(
            bool(value["outcome"] or value["exact"]) for value in self.review["values"]
        )


def is_above(truth: Truth, points: float) -> bool | None:
    return exceeds(truth.points, (points, points))


def exceeds(first: tuple[float, float] | None, second: tuple[float, float] | None) -> bool | None:
    if not first or not second:
        return None
    return True if first[0] > second[1] else False if first[1] <= second[0] else None


def gains(gain: str, better: Truth, played: Truth) -> bool | None:
    """Whether one move is better than another in this way."""
    if gain == "seeds":
        return exceeds(better.margin, played.margin)
    if gain in ("longer_defence", "quicker_capture"):
        steps = (better.to_capture or 0) - (played.to_capture or 0)
        return better.points == played.points and (steps > 0 if gain == "longer_defence" else steps < 0)
    return exceeds(better.points, played.points)


def board_of(match: Match) -> str:
    return json.dumps(match.setup)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--small", action="store_true")
    parser.add_argument("--time-limit", default="2s", help="the solver's, for one position")
    args = parser.parse_args()
    program = str(args.program.resolve())
    setups = SMALL_SETUPS if args.small else SETUPS
    flags = ["--no-rate-limits", *(["--table-pieces", "3"] if args.small else [])]
    tally = Counter[str](confirmed=0, undecided=0, wrong=0)
    began = time.monotonic()
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        Server(program, f"sqlite://{folder}/melonpit.db", flags) as server,
        ThreadPoolExecutor(1) as reviewer,
    ):
        api = Api(server.address)
        matches = sorted(lost_games(api, setups, args.games, args.seed), key=board_of)
        print(f"{len(matches)} games played in {time.monotonic() - began:.0f} s", flush=True)
        # The server reviews on one core while the solver checks on another.
        for _, group in groupby(reviewer.map(partial(reviewed, api), matches), board_of):
            # It reads the tables that the server built for the group's first review.
            with closing(Solver(program, api, args.time_limit)) as solver:
                for match in group:
                    Checker(match, solver, tally).check()
    for name, count in sorted(tally.items()):
        print(f"{count:7} {name}")
    print(f"{time.monotonic() - began:.0f} s in all")
    sys.exit(1 if tally["wrong"] else 0)


if __name__ == "__main__":
    main()
