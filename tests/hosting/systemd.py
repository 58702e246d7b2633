"""Has systemd verify examples/melonpit.service, and runs the unit's command with the unit's variables.

Usage: python3 tests/hosting/systemd.py BINARY
Only the program's path, the state folder and the port are replaced. .ci/guest/run runs the unit under systemd itself.
"""

import subprocess
import sys
import tempfile
from configparser import ConfigParser
from pathlib import Path
from urllib.request import urlopen

from support import PATIENCE, wait_for

UNIT = Path(__file__).parents[2] / "examples/melonpit.service"


def verify(unit: Path) -> None:
    # It only warns of a key or a value that it doesn't know.
    verified = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert verified.returncode == 0 and unit.name not in verified.stderr, verified.stderr
    # An exposure of at most 2.0, out of 10.
    security = ["systemd-analyze", "security", "--offline=true", "--threshold=20", str(unit)]
    rated = subprocess.run(security, capture_output=True, text=True)
    assert rated.returncode == 0, rated.stdout + rated.stderr


def run(unit: Path, state: Path) -> None:
    sections = ConfigParser(interpolation=None)
    sections.read(unit)
    service = sections["Service"]
    assert service["WorkingDirectory"] == str(state) and service["StateDirectory"] == state.name
    env = dict(variable.split("=") for variable in service["Environment"].split()) | {"MELONPIT_LISTEN": "0"}
    with subprocess.Popen(
        service["ExecStart"].split(), env=env, cwd=state, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().split()[-1]
            urlopen(f"{url}/api/v1/guests", b"{}", PATIENCE).close()
            wait_for("a backup", lambda: any(state.glob("backups/*.db")))
        finally:
            server.terminate()
    assert server.returncode == 0 and (state / "melonpit.db").exists()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        unit, state = Path(directory, UNIT.name), Path(directory, "melonpit")
        state.mkdir()
        text = UNIT.read_text().replace("/usr/local/bin/melonpit", str(Path(sys.argv[1]).resolve()))
        unit.write_text(text.replace("/var/lib/melonpit", str(state)))
        verify(unit)
        run(unit, state)
