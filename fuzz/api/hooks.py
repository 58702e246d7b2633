"""Schemathesis's hooks: they give each request a caller who may make it, and real things to name."""

from collections import defaultdict
from random import Random
from typing import Any

from .mixing import SHARE_OF_REAL_IDS, mixed, spliced, with_real_ids
from .samples import Sample, choices, read_samples
from .tally import Tally
from .things import Site, Things

# The parameters that the fuzzer fills, as a sample has them.
USUAL_PATH = {"game": "kalah", "ply": 0}
SHARE_OF_MIXED_REQUESTS = 0.7
LONGEST_FEED_WAIT_S = 25
DAY_S = 86_400


def is_generated_valid(case: Any, location: str) -> bool:
    parts = case.meta.components if case.meta else {}
    return not any(part.value == location and info.mode.is_negative for part, info in parts.items())


def is_lenient(case: Any, failure: Any) -> bool:
    """Whether the server means to accept this body, though its schema doesn't."""
    # No body is the same as `{}`.
    if not isinstance(case.body, dict):
        return "Missing request body" in failure.message
    clock = case.body.get("clock")
    # In a clock, null is the same as a field that is left out.
    has_null_in_clock = isinstance(clock, dict) and None in clock.values()
    # Only a socket reads a command's `id`.
    has_odd_id = case.path.endswith("/commands") and type(case.body.get("id", 0)) not in (int, str)
    return has_null_in_clock or has_odd_id


class Hooks:
    def __init__(self, site: Site, tally: Tally) -> None:
        self.site = site
        self.tally = tally
        self.samples = defaultdict(Sample, read_samples())
        # Each operation that changes something has things of its own, so that it spoils no other's.
        self.things_to_read = Things(site).fill_lists()
        self.things_to_change: dict[str, Things] = defaultdict(lambda: Things(site))
        self.sample_cases: set[str] = set()
        self.cursors: dict[str, str] = {}

    def _things(self, operation: str) -> Things:
        is_read = operation.startswith("GET ") and not self.samples[operation].uses_things_up
        return self.things_to_read if is_read else self.things_to_change[operation]

    def before_add_examples(self, context: Any, examples: list[Any]) -> None:
        case = context.operation.Case()
        self.sample_cases.add(case.id)
        examples.append(case)

    def before_call(self, context: Any, case: Any, kwargs: dict[str, Any]) -> None:
        operation = case.operation.label
        sample, things = self.samples[operation], self._things(operation)
        caller = getattr(things, sample.caller)
        headers = caller.headers | ({"Authorization": f"Bearer {caller.token}"} if caller.token else {})
        if case.id in self.sample_cases:
            self._fill(case, sample, things)
        else:
            # The same case gets the same choices, so that a failure can be repeated and shrunk.
            lot = Random(repr(case))
            self._mix(case, sample, things, lot)
            if "Cookie" in headers and lot.random() < 0.5:
                headers["Cookie"] = spliced(headers["Cookie"], "".join(lot.choices("-.;=09", k=8)), lot)
        case.headers.update(headers)
        self._keep_in_bounds(case)

    def _fill(self, case: Any, sample: Sample, things: Things) -> None:
        usual = {name: value for name, value in USUAL_PATH.items() if f"{{{name}}}" in case.path}
        case.path_parameters = usual | {name: choices(things, thing)[0] for name, thing in sample.path.items()}
        case.query = dict(sample.query)
        for body in sample.bodies(things)[:1]:
            case.body = body
            case.media_type = "application/octet-stream" if isinstance(body, bytes) else "application/json"

    def _mix(self, case: Any, sample: Sample, things: Things, lot: Random) -> None:
        """A part that was made invalid on purpose stays so."""
        is_valid = {location: is_generated_valid(case, location) for location in ("path", "header", "query", "body")}
        is_mixed = lot.random() < SHARE_OF_MIXED_REQUESTS
        if is_valid["path"] and lot.random() < SHARE_OF_REAL_IDS:
            real = {name: lot.choice(choices(things, thing)) for name, thing in sample.path.items()}
            case.path_parameters = case.path_parameters | real
        if is_valid["header"] and "Idempotency-Key" in case.headers and lot.random() < SHARE_OF_REAL_IDS:
            # Few enough that some come again.
            case.headers["Idempotency-Key"] = str(lot.randrange(1000))
        if is_valid["query"]:
            query = with_real_ids(case.query, things, lot)
            cursor = self.cursors.get(case.operation.label)
            real = sample.query | ({"cursor": cursor} if cursor and "cursor" in query else {})
            case.query = mixed(real, query, lot) if is_mixed else query
        bodies = sample.bodies(things)
        if is_valid["body"] and bodies:
            body, generated = lot.choice(bodies), with_real_ids(case.body, things, lot)
            if is_mixed and isinstance(body, bytes):
                generated = spliced(body, lot.randbytes(8), lot)
            elif is_mixed and isinstance(generated, dict):
                # Each type of command has fields of its own.
                generated = generated if "type" in body else mixed(body, generated, lot)
            case.body = generated

    def _keep_in_bounds(self, case: Any) -> None:
        # The server would post to a browser's real push service, so every endpoint is put under ours.
        if isinstance(case.body, dict) and isinstance(case.body.get("endpoint"), str):
            case.body = case.body | {"endpoint": f"{self.site.server.push_origin}/{case.body['endpoint']}"}
        # A short time to keep would delete other operations' guests and games.
        if case.path == "/admin/settings" and isinstance(case.body, dict):
            short = [name for name, value in case.body.items() if type(value) is int and 0 < value < DAY_S]
            case.body = case.body | {name: DAY_S for name in short if name.startswith("keep_")}
        # Nothing ends a long poll here.
        waits = [str(seconds) for seconds in range(1, LONGEST_FEED_WAIT_S + 1)]
        if case.path == "/matches/feed" and str(case.query.get("wait_s") or 1) in waits:
            case.query = case.query | {"wait_s": 0}

    def filter_failure(self, context: Any, failure: Any, case: Any, response: Any) -> bool:
        """Whether it counts."""
        return not (failure.message.startswith("Invalid data should have been rejected") and is_lenient(case, failure))

    def after_call(self, context: Any, case: Any, response: Any) -> None:
        operation = case.operation.label
        # Schemathesis also tries methods that a route lacks.
        if not operation.startswith(f"{case.method.upper()} "):
            return
        has_succeeded = 200 <= response.status_code < 300
        self.tally.count(operation, None if has_succeeded else response.text)
        if not has_succeeded:
            return
        if self.samples[operation].uses_things_up:
            del self.things_to_change[operation]
        if operation == "PATCH /admin/settings":
            self.site.restore_settings()
        if response.headers.get("content-type") == ["application/json"]:
            page = response.json()
            if isinstance(page, dict) and isinstance(page.get("next"), str):
                self.cursors[operation] = page["next"]
