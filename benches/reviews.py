"""Whether reviews tell the truth, on a server that was only started.

usage: python3 benches/reviews.py target/release/melonpit [--games 100] [--seed 1] [--small]

It makes seeded lost games of each kind, and asks for their reviews. Whatever a review calls proved is compared with
`melonpit solve`. Each Watermelon review must name a move that really lost, and each review must give advice that can be
played. The exit status is 1 if anything differs. `--small` uses boards that an unoptimised build can solve.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, closing
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from harness import Server
from review_checks import Checker, Solver
from review_games import Api, Json, Match, lost_games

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


def reviewed(api: Api, match: Match) -> Match:
    route = f"/matches/{api.call('/matches/import', match.record())['id']}/review"
    while (review := api.call(route))["improving"]:
        time.sleep(1)
    return replace(match, review=review)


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
