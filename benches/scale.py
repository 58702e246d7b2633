"""Whether anything slows down between a small history and one ten times its size.

usage: python3 benches/scale.py target/release/melonpit [--postgres ADMIN_URL] [--matches 100000]

It plays some real games, clones them with SQL into two scratch databases, and asks both servers in turn. There is one
player for every 50 matches, each with a rating; a tenth of the matches are listed, and a tenth are against one bot.
"""

import argparse
import base64
import hashlib
import http.client
import sqlite3
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from threading import Thread

from harness import Load, Server, Summary, latency, memory_mib, psql, scratch_database

BOT = uuid.UUID("00000000-0000-8000-8000-000000000001")
EPOCH = 1_600_000_000_000
TOKEN = "benchmark"

# id(kind, n) is the n-th id of a kind. A clone's log keeps its model's first event, and so its model's players.
CLONE = """
CREATE TEMP TABLE models AS SELECT row_number() OVER (ORDER BY id) - 1 AS number, id, winner, reason, ply
    FROM matches ORDER BY id LIMIT 50;
CREATE TEMP TABLE numbers AS WITH RECURSIVE up (n) AS (SELECT CAST(0 AS BIGINT) UNION ALL
    SELECT n + 1 FROM up WHERE n + 1 < {matches}) SELECT n FROM up;
CREATE TEMP TABLE clones AS SELECT id(1, n) AS id, {epoch} + n * 1000 AS at, n % 10 = 3 AS listed,
    id(2, n % {players}) AS first, CASE WHEN n % 10 = 7 THEN {bot} ELSE id(2, (n + 1 + n / {players} % 5) % {players})
    END AS second, m.id AS model, winner, reason, ply FROM numbers JOIN models m ON m.number = n % 50 ORDER BY n;
CREATE TEMP TABLE logs AS SELECT * FROM events WHERE room IN (SELECT id FROM models);
CREATE INDEX logs_by_room ON logs (room, seq);
INSERT INTO players (id, name, kind, created_at) SELECT id(2, n), 'Player ' || n, 'account', 0
    FROM numbers WHERE n < {players};
INSERT INTO ratings (player, game, rating, deviation, volatility, games, rated_at, board, standing)
    SELECT id(2, n), 'kalah', 1000 + n % 999, 60, 0.06, 50, {epoch}, 'account', 880 + n % 999
    FROM numbers WHERE n < {players};
INSERT INTO tokens (hash, player, created_at) VALUES ({token}, id(2, 7), 0);
INSERT INTO events (room, seq, at, body) SELECT c.id, seq, c.at, body FROM clones c CROSS JOIN logs WHERE room = model;
INSERT INTO matches SELECT at, id, 'kalah', listed, first, second, winner, reason, ply, NULL, NULL, 0, NULL, TRUE
    FROM clones;
INSERT INTO participations SELECT first, at, id, second, 'kalah', coalesce(2 - 2 * winner, 1), listed, 0 FROM clones
    UNION ALL SELECT second, at, id, first, 'kalah', coalesce(2 * winner, 1), listed, 0 FROM clones;
DELETE FROM totals;
INSERT INTO totals SELECT player, game, half_points, count(*) FROM participations WHERE half_points IS NOT NULL
    GROUP BY player, game, half_points;
"""
POSTGRES_ID = """CREATE FUNCTION id(kind int, n bigint) RETURNS uuid IMMUTABLE
    RETURN (lpad(to_hex(kind), 8, '0') || lpad(to_hex(n), 24, '0'))::uuid;"""


def nth_id(kind: int, number: int) -> uuid.UUID:
    return uuid.UUID(int=kind << 96 | number)


def get(connection: http.client.HTTPConnection, path: str) -> None:
    connection.request("GET", f"/api/v1{path}", headers={"Authorization": f"Bearer {TOKEN}"})
    answer = connection.getresponse()
    text = answer.read()
    assert answer.status == 200, (path, text)


def play(server: Server, interval: str, duration: str) -> Summary:
    return Load(server.program, [server.address], f"--games 50 --interval {interval} --duration {duration}").summary()


def move_ms(server: Server) -> float:
    return float(play(server, "100ms", "2s")["latency_ms"]["move"]["p50"])


@contextmanager
def filled_database(program: str, postgres: str | None, matches: int) -> Iterator[str]:
    with scratch_database(postgres) as url:
        with Server(program, url) as server:
            play(server, "20ms", "8s")
        token = hashlib.sha256(TOKEN.encode()).hexdigest()
        clone = partial(CLONE.format, matches=matches, players=matches // 50, epoch=EPOCH)
        if postgres:
            script = clone(bot=f"'{BOT}'", token=f"'\\x{token}'") + "VACUUM ANALYZE; CHECKPOINT;"
            size = int(psql(url, POSTGRES_ID + script + "SELECT pg_database_size(current_database())"))
        else:
            file = Path(url.removeprefix("sqlite://"))
            with closing(sqlite3.connect(file)) as connection:
                connection.create_function("id", 2, lambda kind, number: nth_id(kind, number).bytes)
                script = clone(bot=f"x'{BOT.hex}'", token=f"x'{token}'")
                connection.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000;" + script)
            size = file.stat().st_size
        print(f"{matches} matches: {size // matches} bytes each", flush=True)
        yield url


def queries(matches: int) -> dict[str, str]:
    own, other, deep = nth_id(2, 7), nth_id(2, 9), (EPOCH + matches * 100).to_bytes(8) + bytes(16)
    cursor = base64.urlsafe_b64encode(deep).decode()
    return {
        "listed matches": "/matches",
        "listed matches, deep page": f"/matches?cursor={cursor}",
        "a result that no match has": "/matches?result=aborted",
        "a game that nobody plays": "/matches?game=sungka",
        "draws in that game": "/matches?game=sungka&result=draw",
        "draws in Kalah": "/matches?game=kalah&result=draw",
        "own matches": f"/matches?player={own}",
        "another's matches": f"/matches?player={other}",
        "the bot's matches": f"/matches?player={BOT}",
        "the bot's matches, deep page": f"/matches?player={BOT}&cursor={cursor}",
        "the bot's matches with one player": f"/matches?player={BOT}&opponent={own}",
        "the bot's losses": f"/matches?player={BOT}&result=loss",
        "the bot's losses, deep page": f"/matches?player={BOT}&result=loss&cursor={cursor}",
        "the bot's Kalah": f"/matches?player={BOT}&game=kalah",
        "a game that the bot never plays": f"/matches?player={BOT}&game=sungka",
        "a result that the bot never has": f"/matches?player={BOT}&result=aborted",
        "one match": f"/matches/{nth_id(1, matches // 2 + 1)}",
        "the bot's totals": f"/players/{BOT}/totals",
        "head to head": f"/players/{BOT}/totals?opponent={own}",
        "a profile": f"/players/{other}",
        "a leaderboard": "/leaderboards/kalah",
        "a leaderboard, deep page": f"/leaderboards/kalah?cursor=1000.1000.{own}",
    }


def time_ms(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return (time.perf_counter() - began) * 1000


def start_ms(program: str, url: str) -> float:
    began = time.perf_counter()
    with Server(program, url):
        return (time.perf_counter() - began) * 1000


def compare(name: str, rounds: int, measures: list[Callable[[], float]]) -> float:
    small, large = map(median, zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True))
    print(f"{name:36} {small:8.2f} ms {large:8.2f} ms   x{large / small:.2f}", flush=True)
    return float(large / small)


def compare_queries(servers: list[Server], sizes: list[int]) -> Iterator[float]:
    connections = [http.client.HTTPConnection(server.address) for server in servers]
    for name in queries(0):
        asks = [partial(get, one, queries(size)[name]) for one, size in zip(connections, sizes, strict=True)]
        yield compare(name, 101, [partial(time_ms, ask) for ask in asks])


def play_during_export(server: Server) -> None:
    def download() -> None:
        connection = http.client.HTTPConnection(server.address)
        connection.request("GET", "/api/v1/matches/export")
        answer = connection.getresponse()
        while chunk := answer.read(1 << 16):
            lines.append(chunk.count(b"\n"))

    def report() -> None:
        moves, memory = latency(play(server, "100ms", "20s")), memory_mib(server.process.pid)
        print(f"{sum(lines):8} matches exported: {memory:.0f} MiB, moves {moves}", flush=True)

    lines: list[int] = []
    report()
    export = Thread(target=download)
    export.start()
    while export.is_alive():
        report()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--postgres")
    parser.add_argument("--matches", type=int, default=100_000)
    args = parser.parse_args()
    sizes = [args.matches, 10 * args.matches]
    with ExitStack() as stack:
        urls = [stack.enter_context(filled_database(args.program, args.postgres, size)) for size in sizes]
        ratios = [compare("start-up", 9, [partial(start_ms, args.program, url) for url in urls])]
        for flags in (["--no-rate-limits"], ["--no-rate-limits", "--list-all-matches"]):
            print("With", *flags)
            with Server(args.program, urls[0], flags) as small, Server(args.program, urls[1], flags) as large:
                ratios += compare_queries([small, large], sizes)
        with Server(args.program, urls[0], flags) as small, Server(args.program, urls[1], flags) as large:
            ratios.append(compare("a move", 3, [partial(move_ms, server) for server in (small, large)]))
            play_during_export(large)
    return max(ratios) > 2


if __name__ == "__main__":
    raise SystemExit(main())
