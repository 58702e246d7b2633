"""Runs schemathesis against a scratch server on loopback. Further arguments go to `schemathesis run`.

pip install schemathesis && cargo build && python3 -m fuzz.api [--max-examples 100]
"""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import schemathesis.cli  # type: ignore[import-not-found, unused-ignore]

from .hooks import Hooks
from .server import scratch_server
from .tally import Tally
from .things import Site


def closed_sets(value: Any) -> Any:
    """Takes the fallback out of each set that may grow, since this server sends only the known members."""
    if isinstance(value, list):
        return [closed_sets(item) for item in value]
    if not isinstance(value, dict):
        return value
    known = {"$ref": value["anyOf"][0]["$ref"]} if "anyOf" in value else {}
    return {key: closed_sets(item) for key, item in value.items() if key != "anyOf"} | known


def run_schemathesis(description: Path, url: str, arguments: list[str]) -> bool:
    config = Path(__file__).with_name("schemathesis.toml")
    try:
        schemathesis.cli.schemathesis(["--config-file", str(config), "run", str(description), "--url", url, *arguments])
    except SystemExit as end:
        return not end.code
    return False


def main(arguments: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder, scratch_server(Path(folder)) as server:
        description = closed_sets(server.call("GET", "/openapi.json"))
        file = Path(folder, "openapi.json")
        file.write_text(json.dumps(description))

        tally = Tally(description)
        hooks = Hooks(Site(server), tally)
        for name in ("before_add_examples", "before_call", "filter_failure", "after_call"):
            # Schemathesis sets an attribute on a hook, which a bound method refuses.
            schemathesis.hook(name)(partial(getattr(hooks, name)))
        has_passed = run_schemathesis(file, server.api_url, arguments)

        is_filtered = any(argument.startswith(("--include", "--exclude")) for argument in arguments)
        has_reached_all = tally.report(is_filtered)
        errors = server.logged_errors()
        for error in errors:
            print(f"In the server's log: {error}")
        return has_passed and has_reached_all and not errors


sys.exit(0 if main(sys.argv[1:]) else 1)
