"""Compares what a review claims with what `melonpit solve` proves."""

import json
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, replace

from review_games import Api, Json, Match, lead

POINTS = {"loss": 0.0, "draw": 0.5, "win": 1.0}
# A review rounds its scores to thousandths.
ROUNDING = 0.002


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
