"""An agent for the Kalah Game Protocol, to start your own from. It needs only Python.

Usage: python3 kgp_agent.py HOST [--port 2671] [--name NAME] [--depth 4]
Put a long, random secret in the variable KGP_TOKEN to appear on the ladder.
It connects by TCP. The site's page /agents shows the port, if the host has opened one with --kgp-listen.
"""

import argparse
import os
import random
import re
import socket
from collections.abc import Callable
from math import inf
from typing import NamedTuple

LINE = re.compile(r"(?P<id>\d*)(?:@\d+)? ?(?P<name>\w+) ?(?P<arguments>.*)")


class Board(NamedTuple):
    """From the side of whoever is to move. Both rows are in sowing order."""

    store: int
    their_store: int
    pits: list[int]
    their_pits: list[int]

    def moves(self) -> list[int]:
        """Pits count from 0 here, and from 1 in the protocol."""
        return [pit for pit, seeds in enumerate(self.pits) if seeds]

    def turned(self) -> "Board":
        return Board(self.their_store, self.store, self.their_pits, self.pits)


# Gives a pit, and a comment for the replay.
Strategy = Callable[[Board], tuple[int, str]]


def parse_board(text: str) -> Board:
    size, store, their_store, *pits = map(int, text.strip("<>").split(","))
    return Board(store, their_store, pits[:size], pits[size:])


def sow(board: Board, pit: int) -> tuple[Board, bool]:
    """The board after a move, from the same side, and whether that side moves again."""
    size = len(board.pits)
    ring = [*board.pits, board.store, *board.their_pits]
    seeds, ring[pit] = ring[pit], 0
    for _ in range(seeds):
        pit = (pit + 1) % len(ring)
        ring[pit] += 1
    opposite = 2 * size - pit
    if pit < size and ring[pit] == 1 and ring[opposite]:
        ring[size] += 1 + ring[opposite]
        ring[pit] = ring[opposite] = 0
    return Board(ring[size], board.their_store, ring[:size], ring[size + 1 :]), pit == size


def search(board: Board, is_my_move: bool, depth: int, low: float, high: float) -> float:
    """My lead in seeds after `depth` more moves of best play, by alpha-beta between `low` and `high`."""
    if not any(board.pits) or not any(board.their_pits):
        return board.store + sum(board.pits) - board.their_store - sum(board.their_pits)
    if depth == 0:
        return board.store - board.their_store
    if not is_my_move:
        return -search(board.turned(), True, depth, -high, -low)
    for pit in reversed(board.moves()):
        low = max(low, search(*sow(board, pit), depth - 1, low, high))
        if low >= high:
            break
    return low


def best_move(board: Board, depth: int) -> tuple[int, str]:
    leads = {pit: search(*sow(board, pit), depth - 1, -inf, inf) for pit in board.moves()}
    lead = max(leads.values())
    return random.choice([pit for pit in leads if leads[pit] == lead]), f"depth {depth}, lead {lead:+.0f}"


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def play(address: tuple[str, int], name: str, token: str, strategy: Strategy) -> None:
    """Plays until the server says goodbye."""
    with socket.create_connection(address) as connection, connection.makefile(encoding="utf-8") as lines:

        def send(*commands: str) -> None:
            connection.sendall("".join(f"{command}\r\n" for command in commands).encode())

        for line in filter(None, map(LINE.match, lines)):
            reference = f"@{line['id']}"
            match line["name"]:
                case "kgp":
                    if token:
                        send(f"set auth:token {quoted(token)}")
                    send(f"set info:name {quoted(name)}", "mode freeplay")
                case "state":
                    pit, comment = strategy(parse_board(line["arguments"]))
                    send(f"{reference} move {pit + 1}", f"set info:comment {quoted(comment)}", f"{reference} yield")
                case "ping":
                    send(f"{reference} pong")
                case "error":
                    print("The server says:", line["arguments"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("host")
    parser.add_argument("--port", type=int, default=2671)
    parser.add_argument("--name", default="Example agent")
    parser.add_argument("--depth", type=int, default=4, choices=range(1, 13), metavar="1..12")
    options = parser.parse_args()
    secret = os.environ.get("KGP_TOKEN", "")
    play((options.host, options.port), options.name, secret, lambda board: best_move(board, options.depth))
