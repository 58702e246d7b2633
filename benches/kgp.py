"""Free play of the Kalah Game Protocol, with agents that spend their time asleep.

ladder:   ten agents of unequal strength and speed on 6 pits of 4. When have all met, and how are they ranked?
storage:  two agents that answer at once, on the default board. How much do they store in a day?
"""

import argparse
import json
import random
import sys
import tempfile
import threading
import time
from itertools import combinations
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from harness import Server

sys.path.append(str(Path(__file__).parent.parent / "examples"))
from kgp_agent import Board, Strategy, best_move, play

FLAGS = ["--no-rate-limits", "--no-table-builds", "--kgp-listen", "127.0.0.1:0"]
# Seconds for each move, from the weakest agent to the strongest.
DELAYS = [0.06, 0.0, 0.14, 0.02, 0.18, 0.08, 0.0, 0.12, 0.04, 0.2]


def get(server: Server, path: str) -> Any:
    with urlopen(f"http://{server.address}/api/v1{path}", timeout=30) as answer:
        return json.load(answer)


def connect(server: Server, name: str, strategy: Strategy) -> None:
    address = ("127.0.0.1", get(server, "/agents")["freeplay"]["tcp_port"])
    threading.Thread(target=play, args=(address, name, name, strategy), daemon=True).start()


def finished_games(server: Server) -> list[Any]:
    """Newest first."""
    page = get(server, "/matches?limit=100")
    games = page["matches"]
    while page["next"]:
        page = get(server, f"/matches?limit=100&cursor={page['next']}")
        games += page["matches"]
    return [game for game in games if game["result"]["reason"] == "score"]


def pairs_of_agents(server: Server) -> list[frozenset[str]]:
    pairs = [frozenset(player["name"] for player in game["players"]) for game in finished_games(server)]
    return [pair for pair in pairs if all(name.isdigit() for name in pair)]


def of_level(level: int) -> Strategy:
    """Each level, from 0 to 9, plays at random less often than the one below, and searches at least as deep."""

    def choose(board: Board) -> tuple[int, str]:
        time.sleep(DELAYS[level])
        if random.random() < (1 - level / 9) ** 2:
            return random.choice(board.moves()), "at random"
        return best_move(board, 1 + level // 2)

    return choose


def ladder(program: str, database: Path, seconds: int) -> None:
    with Server(program, f"sqlite://{database}", [*FLAGS, "--kgp-pits", "6", "--kgp-seeds", "4"]) as server:
        for level in range(10):
            connect(server, str(level), of_level(level))
        began, have_all_met = time.monotonic(), False
        while time.monotonic() < began + seconds:
            time.sleep(5)
            if not have_all_met and len(set(pairs_of_agents(server))) == 45:
                have_all_met = True
                print(f"All 45 pairs have met after {time.monotonic() - began:.0f} s", flush=True)
        pairs, agents = pairs_of_agents(server), get(server, "/agents")["agents"]
    print(f"After {seconds} s: {len(pairs)} games between {len(set(pairs))} pairs")
    for agent in agents:
        print(f"level {agent['player']['name']}: rated {agent['rating']} from {agent['games']} games")
    levels = [int(agent["player"]["name"]) for agent in agents]
    print(f"{sum(above > below for above, below in combinations(levels, 2))} of 45 pairs are in order")


def storage(program: str, database: Path, seconds: int) -> None:
    with Server(program, f"sqlite://{database}", FLAGS) as server:
        get(server, "/agents")
    empty = database.stat().st_size
    with Server(program, f"sqlite://{database}", FLAGS) as server:
        for name in "12":
            connect(server, name, lambda board: (random.choice(board.moves()), ""))
        time.sleep(seconds)
        games = len(finished_games(server))
    stored = database.stat().st_size - empty
    print(f"{games} games and {stored} bytes in {seconds} s: {stored * 86_400 / seconds / 1e6:.0f} MB a day")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("scenario", choices=["ladder", "storage"])
    parser.add_argument("--seconds", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scenario = ladder if options.scenario == "ladder" else storage
        scenario(options.program, Path(folder) / "kgp.db", options.seconds)
