"""Fills a site with copies of one community. Each has ids of its own, and lies some way back in the last four weeks."""

import re
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Server, psql, scratch_database
from scale_community import Community, Founder

FLAGS = ["--no-rate-limits", "--no-table-builds"]
# Nothing that is copied is old enough to be pruned.
SPAN_MS = 28 * 24 * 3600 * 1000

# These belong to the site as a whole, last a day at most, or are filled in otherwise.
NOT_COPIED = {
    *("_sqlx_migrations", "backup_state", "clock_offsets", "heartbeat", "outages", "push_key", "setup_links"),
    *("challenges", "player_changes", "sightings"),
    *("name_skeletons", "totals"),
}
COPIED_ROWS = {"players": "kind <> 'builtin'", "roles": "role = 'organiser'"}
COPIED_AS = {
    ("players", "name"): "name || ' ' || copy",
    ("accounts", "name_key"): "name_key || ' ' || copy",
    ("push_subscriptions", "endpoint"): "endpoint || copy",
    ("agents", "rating"): "rating + copy % 400",
    ("feed", "place"): "place - age * 1000",
}
# An id's first four bytes become the number of its copy. Those of the built-in bots are zeros, and stay.
ID_IN_TEXT = re.compile(r"(?!0{8})[0-9a-f]{8}(?=(-[0-9a-f]{4}){3}-[0-9a-f]{12})")

# The API can make neither without a further program. Only copies get these, and they never play, so no push is sent.
AGENTS_AND_SUBSCRIPTIONS = """
INSERT INTO past.players (id, name, kind, created_at)
    SELECT randomblob(16), 'Agent', 'agent', created_at FROM past.players WHERE kind = 'account' LIMIT 5;
INSERT INTO past.agents (player, token_hash, authors, description, rating, deviation, volatility, games)
    SELECT id, randomblob(32), 'Students', '', 1300, 80, 0.06, 20 FROM past.players WHERE kind = 'agent';
INSERT INTO past.push_subscriptions
    SELECT randomblob(16), player, hash, 'https://push.invalid/' || hex(hash), 'https://push.invalid', randomblob(65),
    randomblob(16), 'en', created_at - 60000 FROM past.tokens LIMIT 20;
"""
TOTALS = """
DELETE FROM main.totals;
INSERT INTO main.totals SELECT player, game, half_points, count(*) FROM main.participations
    WHERE half_points IS NOT NULL GROUP BY player, game, half_points;
"""
COUNTED = "players classes class_pupils tournaments matches fixtures tokens push_subscriptions agents reports audit_log"


@dataclass
class Original:
    """Two SQLite files of one community. A site is `present`, and copies of `past`."""

    community: Community
    past: Path
    present: Path


def make_original(program: str, folder: Path) -> Original:
    past, present = folder / "past.db", folder / "present.db"
    live = f"sqlite://{folder}/live.db"
    with Server(program, live, FLAGS) as server:
        founder = Founder(server)
        for make, file in [(founder.make_past, past), (founder.make_present, present)]:
            make()
            run(program, "backup", str(file), "--database", live)
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("ATTACH ? AS past", [str(past)])
        connection.executescript(AGENTS_AND_SUBSCRIPTIONS)
    return Original(founder.community, past, present)


def run(*command: str) -> None:
    done = subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, f"{' '.join(command[:2])}: {done.stdout[-2000:]}"


def value_in_copy(table: str, column: str, kind: str) -> str:
    if (table, column) in COPIED_AS:
        return COPIED_AS[table, column]
    if kind == "BLOB":
        return f"iif(substr({column}, 1, 4) = zeroblob(4), {column}, CAST(prefix || substr({column}, 5) AS BLOB))"
    if kind == "TEXT":
        return f"replace({column}, '<copy>', hex_prefix)"
    return f"{column} - age" if column == "at" or column.endswith("_at") else column


def copy_table(connection: sqlite3.Connection, table: str) -> None:
    columns = connection.execute("SELECT name, type FROM pragma_table_info(?, 'past')", [table]).fetchall()
    marked = ", ".join(f"mark_ids({name}) AS {name}" if kind == "TEXT" else name for name, kind in columns)
    values = ", ".join(value_in_copy(table, name, kind) for name, kind in columns)
    connection.executescript(f"""
        CREATE TEMP TABLE original AS SELECT {marked} FROM past.{table} WHERE {COPIED_ROWS.get(table, "TRUE")};
        INSERT INTO main.{table} SELECT {values} FROM copies CROSS JOIN original;
        DROP TABLE original;""")


def fill(file: Path, original: Original, communities: int) -> None:
    shutil.copy(original.present, file)
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000")
        connection.create_function("mark_ids", 1, lambda text: text and ID_IN_TEXT.sub("<copy>", text))
        connection.execute("ATTACH ? AS past", [str(original.past)])
        connection.execute("CREATE TEMP TABLE copies (copy, prefix, hex_prefix, age)")
        copies = [(n, n.to_bytes(4), f"{n:08x}", SPAN_MS - SPAN_MS * n // communities) for n in range(1, communities)]
        connection.executemany("INSERT INTO copies VALUES (?, ?, ?, ?)", copies)
        for (table,) in connection.execute("SELECT name FROM past.sqlite_schema WHERE type = 'table'").fetchall():
            if table not in NOT_COPIED:
                copy_table(connection, table)
        connection.executescript(TOTALS)
        counts = [(table, *connection.execute(f"SELECT count(*) FROM {table}").fetchone()) for table in COUNTED.split()]
    print(f"{communities} communities:", ", ".join(f"{count} {table}" for table, count in counts), flush=True)


@contextmanager
def site(program: str, postgres: str | None, original: Original, communities: int, *, check: bool) -> Iterator[str]:
    """The URL of a scratch database. With `check`, the server must first find every match sound."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "site.db")
        url = f"sqlite://{file}"
        fill(file, original, communities)
        # The first start fills in what the accounts' names look like.
        with Server(program, url, FLAGS):
            pass
        if check:
            run(program, "check", "--database", url)
        if not postgres:
            print(f"{file.stat().st_size >> 20} MiB", flush=True)
            yield url
            return
        with scratch_database(postgres) as copy:
            run(program, "copy", "--from", url, "--to", copy)
            size = psql(copy, "VACUUM ANALYZE; CHECKPOINT; SELECT pg_database_size(current_database())")
            print(f"{int(size) >> 20} MiB", flush=True)
            yield copy
