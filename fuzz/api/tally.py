"""Counts each operation's successes. One that has had none was only fuzzed as far as its first refusal."""

from collections import Counter
from typing import Any

NEVER_SUCCEED = {
    "GET /events/ws": "a WebSocket",
    "GET /matches/{id}/embed/ws": "a WebSocket",
    "GET /rooms/{id}/ws": "a WebSocket",
    "GET /tournaments/{id}/ws": "a WebSocket",
    "GET /ws": "a WebSocket",
    "POST /administrators": "its link works once, and has made the run's administrator",
}


class Tally:
    def __init__(self, description: Any) -> None:
        routes = description["paths"].items()
        self.operations = [f"{method.upper()} {route}" for route, methods in routes for method in methods]
        self.requests = Counter[str]()
        self.successes = Counter[str]()
        self.first_refusals: dict[str, str] = {}

    def count(self, operation: str, refusal: str | None) -> None:
        self.requests[operation] += 1
        if refusal is None:
            self.successes[operation] += 1
        else:
            self.first_refusals.setdefault(operation, refusal)

    def report(self, is_filtered: bool) -> bool:
        """Prints the counts, and says whether every operation that could succeed did."""
        tried = [operation for operation in self.operations if self.requests[operation] or not is_filtered]
        missed = [operation for operation in tried if not self.successes[operation] and operation not in NEVER_SUCCEED]
        print("\n  2xx   all")
        for operation in tried:
            reason = f"  ({NEVER_SUCCEED[operation]})" if operation in NEVER_SUCCEED else ""
            print(f"{self.successes[operation]:5} {self.requests[operation]:5}  {operation}{reason}")
        print(f"{self.successes.total():5} {self.requests.total():5}  in all")
        for operation in missed:
            print(f"Never got a 2xx: {operation}: {self.first_refusals.get(operation, 'it was not sent')}")
        return not missed
