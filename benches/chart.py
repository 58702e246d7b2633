"""Draws latency against load. usage: python3 benches/chart.py < LINES_OF_curve > latency.svg"""

import json
import math
import sys

WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 720, 360, 70, 20, 130, 55
MOST_LOAD, MOST_MS = 12_000, 1000
COLOURS = {"SQLite": "#1a7f37", "Postgres": "#0550ae"}
DASHES = {"p99": "none", "p50": "4 4"}


def x(load: float) -> int:
    return round(LEFT + (WIDTH - LEFT - RIGHT) * load / MOST_LOAD)


def y(ms: float) -> int:
    return round(HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * math.log(min(max(ms, 1), MOST_MS), MOST_MS))


def text(left: int, top: int, words: str, anchor: str = "middle") -> str:
    return f'<text x="{left}" y="{top}" text-anchor="{anchor}">{words}</text>'


def main() -> None:
    runs = [json.loads(line) for line in sys.stdin]
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" style="font: 13px sans-serif">')
    print('<title>Latency of a move against load</title><rect width="100%" height="100%" fill="white"/>')
    for ms in (1, 3, 10, 30, 100, 300, MOST_MS):
        print(f'<path d="M{LEFT} {y(ms)}H{x(MOST_LOAD)}" stroke="#ddd"/>', text(LEFT - 8, y(ms) + 4, f"{ms} ms", "end"))
    for load in range(0, MOST_LOAD + 1, 2000):
        print(text(x(load), y(1) + 20, f"{load:,}"))
    print(text(x(MOST_LOAD / 2), HEIGHT - 12, "Moves offered a second"))
    for row, (database, percentile) in enumerate((name, one) for name in COLOURS for one in DASHES):
        own = (run for run in runs if run["database"] == database)
        points = " ".join(f"{x(run['offered_per_s'])},{y(run['latency_ms']['move'][percentile])}" for run in own)
        pen = f'fill="none" stroke="{COLOURS[database]}" stroke-width="2" stroke-dasharray="{DASHES[percentile]}"'
        left, top = x(MOST_LOAD) + 12, TOP + 10 + 22 * row
        print(f'<polyline points="{points}" {pen}/><path d="M{left} {top}h20" {pen}/>')
        print(text(left + 26, top + 4, f"{database} {percentile}", "start"))
    print("</svg>")


if __name__ == "__main__":
    main()
