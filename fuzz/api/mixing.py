"""Mixes real values into generated ones, so that a request gets past the first check."""

import re
from random import Random
from typing import Any, AnyStr

from .samples import choices
from .things import Things

ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
# The rest of the ids name nothing.
SHARE_OF_REAL_IDS = 0.9
# The things that an id in each field may name. In any other field it is a player's.
THINGS_BY_FIELD = {
    "absent": ["pupils"],
    "class": ["school_class", "other_class"],
    "line": ["line"],
    "organiser": ["teacher"],
    "pairs": ["pupils"],
    "players": ["pupils", "listed", "agent"],
    "pupil": ["pupils"],
    "room": ["room"],
    "subject": ["rival", "line", "room", "open"],
    "tournament": ["open", "running", "series"],
}


def with_real_ids(value: Any, things: Things, lot: Random, field: str = "") -> Any:
    if isinstance(value, dict):
        return {key: with_real_ids(item, things, lot, key) for key, item in value.items()}
    if isinstance(value, list):
        return [with_real_ids(item, things, lot, field) for item in value]
    if isinstance(value, str) and ID.fullmatch(value) and lot.random() < SHARE_OF_REAL_IDS:
        return lot.choice(choices(things, lot.choice(THINGS_BY_FIELD.get(field, ["player", "rival", "people"]))))
    return value


def spliced(real: AnyStr, generated: AnyStr, lot: Random) -> AnyStr:
    """Writes a little of the generated value over the real one."""
    at, part = lot.randint(0, len(real)), generated[: lot.randint(0, 8)]
    return real[:at] + part + real[at + len(part) :]


def mixed(real: dict[str, Any], generated: dict[str, Any], lot: Random) -> dict[str, Any]:
    """The real fields, with up to two generated ones added, put in their place or spliced into them."""
    fields = dict(real)
    for name in lot.sample(sorted(generated), min(len(generated), lot.randint(0, 2))):
        old, new = real.get(name), generated[name]
        are_texts = isinstance(old, str) and isinstance(new, str)
        fields[name] = spliced(str(old), new, lot) if are_texts and lot.random() < 0.5 else new
    return fields
