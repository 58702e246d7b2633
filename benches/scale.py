"""Whether anything takes over twice as long on a site of ten times the usual size. If so, it exits with 1.

usage: python3 benches/scale.py target/release/melonpit [--postgres ADMIN_URL] [--communities 100]

A site is made of communities, each with a class, tournaments, matches, fixtures, reports and so on. The larger site
has ten times as many, over the same four weeks. Both have the same games under way, and are asked in turn.
"""

import argparse
import http.client
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread

from harness import Load, Server, Summary, latency, memory_mib, psql
from scale_community import Api, Community
from scale_requests import HISTORY, READS, Read, check_every_route_is_listed, writes
from scale_site import FLAGS, SPAN_MS, make_original, site

MOST_SLOWDOWN = 2
IDLE_SECONDS = 5

# A name, and how many times as long it takes on the larger site.
Slowdown = tuple[str, float]


def compare(name: str, rounds: int, measures: Sequence[Callable[[], float]]) -> Slowdown:
    usual, large = map(median, zip(*([measure() for measure in measures] for _ in range(rounds)), strict=True))
    print(f"{name:84} {usual:8.2f} ms {large:8.2f} ms   x{large / usual:.2f}", flush=True)
    return name, large / usual


@contextmanager
def servers_of(program: str, urls: list[str], *flags: str) -> Iterator[list[Server]]:
    with ExitStack() as stack:
        yield [stack.enter_context(Server(program, url, [*FLAGS, *flags])) for url in urls]


def start_ms(program: str, url: str) -> float:
    began = time.perf_counter()
    with Server(program, url, FLAGS):
        return (time.perf_counter() - began) * 1000


def idle_cpu_ms(server: Server) -> float:
    """For each second, with that of the server's connections to Postgres."""
    pids = [str(server.process.pid)]
    if server.database.startswith("postgres"):
        others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        pids += psql(server.database, f"{others} AND backend_type = 'client backend'").split()

    def nanoseconds() -> dict[Path, int]:
        threads = [thread for pid in pids for thread in Path(f"/proc/{pid}/task").iterdir()]
        return {thread: int((thread / "schedstat").read_text().split()[0]) for thread in threads}

    before = nanoseconds()
    time.sleep(IDLE_SECONDS)
    return sum(spent - before.get(thread, 0) for thread, spent in nanoseconds().items()) / 1e6 / IDLE_SECONDS


def compare_reads(servers: list[Server], community: Community, reads: list[Read], rounds: int) -> Iterator[Slowdown]:
    apis = [Api(server) for server in servers]
    for read in reads:
        for user in read.users.split():
            yield compare(f"{read.path}, {user}", rounds, [partial(read.time_ms, api, community, user) for api in apis])


def compare_writes(servers: list[Server], community: Community, rounds: int) -> Iterator[Slowdown]:
    for (name, usual), (_, large) in zip(*(writes(Api(server), community) for server in servers), strict=True):
        yield compare(name, rounds, [usual, large])
    yield compare("a move", 3, [partial(move_ms, server) for server in servers])


def play(server: Server, duration: str) -> Summary:
    return Load(server.program, [server.address], f"--games 50 --interval 100ms --duration {duration}").summary()


def move_ms(server: Server) -> float:
    return float(play(server, "2s")["latency_ms"]["move"]["p50"])


def compare_everything(program: str, urls: list[str], community: Community, rounds: int) -> Iterator[Slowdown]:
    yield compare("start-up", 9, [partial(start_ms, program, url) for url in urls])
    with servers_of(program, urls) as servers:
        yield compare("an idle second's CPU", 3, [partial(idle_cpu_ms, server) for server in servers])
        yield from compare_reads(servers, community, READS, rounds)
    print("With --list-all-matches")
    with servers_of(program, urls, "--list-all-matches") as servers:
        for name, slowdown in compare_reads(servers, community, HISTORY, rounds):
            yield f"{name}, with --list-all-matches", slowdown
        yield from compare_writes(servers, community, rounds)


def play_during_export(server: Server) -> None:
    def download() -> None:
        connection = http.client.HTTPConnection(server.address)
        connection.request("GET", "/api/v1/matches/export")
        answer = connection.getresponse()
        while chunk := answer.read(1 << 16):
            lines.append(chunk.count(b"\n"))

    def report() -> None:
        moves, memory = latency(play(server, "20s")), memory_mib(server.process.pid)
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
    parser.add_argument("--communities", type=int, default=100, help="on the usual site; below 100, pages aren't full")
    parser.add_argument("--rounds", type=int, default=31, help="how often each request is timed")
    parser.add_argument("--export", action="store_true", help="also time moves while every match is exported")
    args = parser.parse_args()
    check_every_route_is_listed()
    with ExitStack() as stack:
        original = make_original(args.program, Path(stack.enter_context(TemporaryDirectory())))
        half_way = datetime.now(UTC) - timedelta(milliseconds=SPAN_MS / 2)
        original.community.values["half_way"] = f"{half_way:%Y-%m-%dT%H:%M:%SZ}"
        usual = stack.enter_context(site(args.program, args.postgres, original, args.communities, check=True))
        large = stack.enter_context(site(args.program, args.postgres, original, 10 * args.communities, check=False))
        slowdowns = list(compare_everything(args.program, [usual, large], original.community, args.rounds))
        if args.export:
            with servers_of(args.program, [large], "--list-all-matches") as [server]:
                play_during_export(server)
    too_slow = [f"{name}: x{slowdown:.2f}" for name, slowdown in slowdowns if slowdown > MOST_SLOWDOWN]
    print(f"{len(too_slow)} of {len(slowdowns)} take over twice as long", *too_slow, sep="\n")
    return bool(too_slow)


if __name__ == "__main__":
    raise SystemExit(main())
