#!/usr/bin/python3
"""Draws the benchmark's drawn cells, read from standard input, as an SVG chart."""
import math
import sys

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 760, 440, 60, 730, 76, 390
FEWEST, MOST = 6, 1_300_000
BUSY, QUIET = 'fill="#0b7a5b"', 'fill="#fff" stroke="#0b7a5b" stroke-width="1.5"'

Cell = tuple[int, float, bool]


def read_cells(lines: list[str]) -> list[Cell]:
    """Gives each cell's pending, its ratio, and whether it has an operation a frame or more."""
    titles = [i for i, line in enumerate(lines) if line.startswith("drawn workloads")]
    cells = []
    for line in lines[titles[0] + 2:] if titles else []:
        if "|" not in line:
            break
        figures, work = line.split("|")
        _, pending, *_, ratio = figures.split()
        if ratio != "-":
            cells.append((int(pending), float(ratio[:-1]), float(work.split(",")[1]) >= 1))
    return cells


def text(x: float, y: float, words: str, anchor: str = "start", extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{extra}>{words}</text>'


def rule(x1: float, y1: float, x2: float, y2: float, colour: str, extra: str = "") -> str:
    return f'<path d="M{x1:.0f} {y1:.0f}L{x2:.0f} {y2:.0f}" stroke="{colour}"{extra}/>'


def dot(x: float, y: float, style: str) -> str:
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4.5" {style}/>'


def draw(cells: list[Cell]) -> list[str]:
    logs = [math.log2(max(ratio, 0.01)) for _, ratio, _ in cells]
    low, high = min(math.floor(min(logs)), -1), max(math.ceil(max(logs)), 1)
    mean = sum(logs) / len(logs)
    dashed = ' stroke-dasharray="6 4" stroke-width="1.5"'

    def x_of(pending: int) -> float:
        return LEFT + (RIGHT - LEFT) * math.log(pending / FEWEST) / math.log(MOST / FEWEST)

    def y_of(log: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (log - low) / (high - low)

    out = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
           'font-family="sans-serif" font-size="12" fill="#222">',
           '<rect width="100%" height="100%" fill="#fff"/>',
           text(LEFT, 24, "Speed of a loop against the best order-keeping peer "
                "(above 1x, gamesched is faster)", extra=' font-weight="bold"'),
           dot(LEFT + 5, 46, BUSY), text(LEFT + 16, 50, "a drawn workload"),
           dot(LEFT + 150, 46, QUIET), text(LEFT + 161, 50, "one with under an operation a frame"),
           rule(LEFT + 410, 46, LEFT + 440, 46, "#d9822b", dashed),
           text(LEFT + 447, 50, f"geometric mean, {2 ** mean:.2f}x"),
           text((LEFT + RIGHT) / 2, BOTTOM + 38, "timers pending", "middle")]
    for power in range(1, 7):
        x = x_of(10 ** power)
        out += [rule(x, TOP, x, BOTTOM, "#e3e6ea"),
                text(x, BOTTOM + 18, f"{10 ** power:,}", "middle")]
    for log in range(low, high + 1):
        out += [rule(LEFT, y_of(log), RIGHT, y_of(log), "#e3e6ea" if log else "#222"),
                text(LEFT - 8, y_of(log) + 4, f"{2 ** log:g}x", "end")]
    out.append(rule(LEFT, y_of(mean), RIGHT, y_of(mean), "#d9822b", dashed))
    for (pending, _, busy), height in zip(cells, logs):
        out.append(dot(x_of(pending), y_of(height), BUSY if busy else QUIET))
    return out + ["</svg>"]


if __name__ == "__main__":
    found = read_cells(sys.stdin.read().splitlines())
    if not found:
        sys.exit("chart.py: the input has no drawn cell with a ratio")
    print("\n".join(draw(found)))
