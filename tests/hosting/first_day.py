"""Plays one game on a built program, across a stop, a restart, a backup, and a restore into an empty folder.

Usage: python3 tests/hosting/first_day.py COMMAND...      (the program, after Wine if it is for Windows)
"""

import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from support import PATIENCE, free_port

PROGRAM = sys.argv[1:]
ADDRESS = f"127.0.0.1:{free_port()}"


def run(folder: Path, *arguments: str, succeeds: bool = True) -> str:
    ran = subprocess.run([*PROGRAM, *arguments], cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    assert (ran.returncode == 0) == succeeds, ran
    return ran.stdout + ran.stderr


@contextmanager
def running(folder: Path, *arguments: str) -> Iterator[subprocess.Popen[str]]:
    pipe = subprocess.PIPE
    with subprocess.Popen([*PROGRAM, *arguments], cwd=folder, stdin=pipe, stdout=pipe, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def line_with(process: subprocess.Popen[str], *texts: str) -> str:
    assert process.stdout
    return next(line for line in process.stdout if any(text in line for text in texts))


@contextmanager
def serving(folder: Path) -> Iterator[None]:
    """Ends with Ctrl-C."""
    with running(folder, "--listen", ADDRESS) as server:
        line_with(server, "Melonpit is listening")
        yield
        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE) == 0
    assert not (folder / "melonpit.db-wal").exists(), "the database wasn't closed"


def play(terminal: subprocess.Popen[str], prompt: str) -> str:
    """Makes the first move that the prompt offers, and gives the next prompt or the result."""
    print(prompt.split(": ")[1].split()[0], file=terminal.stdin, flush=True)
    line_with(terminal, "You played")
    return line_with(terminal, "Your move", "Game over")


def check(first: Path, second: Path) -> None:
    game = ["play", "kalah", "--bot", "1", "--seat", "0", "--name", "Ana", "--profiles", "profiles"]
    with running(first, *game, "--server", f"http://{ADDRESS}") as terminal:
        with serving(first):
            with urlopen(f"http://{ADDRESS}/", timeout=PATIENCE) as page:
                assert b"<html" in page.read()
            prompt = play(terminal, line_with(terminal, "Your move"))
            assert "another server is using it" in run(first, "--listen", "0", succeeds=False)
        with serving(first):
            prompt = play(terminal, prompt)
            run(first, "backup", "copy.db")
            run(first, "restore", "copy.db", succeeds=False)
        run(second, "restore", f"../{first.name}/copy.db")
        with serving(second):
            while "Game over" not in prompt:
                prompt = play(terminal, prompt)
            assert "Rooms replayed: 1. All agree." in run(second, "check")
    # Over a database that exists.
    run(first, "restore", "copy.db")


if __name__ == "__main__":
    # Reading a line has no timeout of its own.
    signal.signal(signal.SIGALRM, lambda *_: sys.exit("the check is stuck"))
    signal.alarm(5 * PATIENCE)
    with tempfile.TemporaryDirectory(" Señora Cruz") as one, tempfile.TemporaryDirectory() as other:
        check(Path(one), Path(other))
