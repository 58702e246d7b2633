"""Reads `samples.txt`, and fills its rows with real things."""

import json
import re
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from .things import Person, Things

ROW = re.compile(r"(\w+) +([^?\s]+)\??(\S*) +(\w+)( once)? *(.*)")
PARAMETER = re.compile(r"\{(\w+)=(\w+)\}")


def choices(things: Things, name: str) -> list[Any]:
    """What a name in the table stands for. The first is known to work."""
    thing = attrgetter(name)(things)
    return [each.id if isinstance(each, Person) else each for each in (thing if isinstance(thing, list) else [thing])]


@dataclass(frozen=True)
class Sample:
    caller: str = "player"
    uses_things_up: bool = False
    # The name of the thing for each parameter.
    path: dict[str, str] = field(default_factory=dict)
    query: dict[str, str] = field(default_factory=dict)
    body: str = ""

    def bodies(self, things: Things) -> list[Any]:
        """Files, or one JSON value, or none."""
        if self.body.startswith("$"):
            return choices(things, self.body[1:])
        filled = re.sub(r"\$([\w.]+)", lambda name: choices(things, name[1])[0], self.body)
        return [json.loads(filled)] if filled else []


def read_samples() -> dict[str, Sample]:
    """By operation, such as `GET /rooms/{id}`."""
    samples = {}
    for line in Path(__file__).with_name("samples.txt").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        row = ROW.fullmatch(line)
        if not row:
            raise ValueError(f"samples.txt has a malformed row: {line}")
        method, route, query, caller, once, body = row.groups()
        operation = method + " " + PARAMETER.sub(r"{\1}", route)
        samples[operation] = Sample(caller, bool(once), dict(PARAMETER.findall(route)), dict(parse_qsl(query)), body)
    return samples
