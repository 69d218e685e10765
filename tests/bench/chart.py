#!/usr/bin/python3
"""Draws the benchmark's first table, read from standard input, as an SVG chart."""
import sys

OURS, ORDERED, LIBEV = "#0b7a5b", "#8a94a3", "#d9a441"
PANEL_WIDTH, ROW_HEIGHT, LEFT, TOP, LONGEST = 250, 62, 90, 84, 160


def read_cells(lines: list[str]) -> dict[tuple[str, int], list[float]]:
    """Gives each cell's times: ours, the best order-keeping peer's, and libev's."""
    cells = {}
    for line in lines[lines.index("ns per operation") + 2:]:
        if line.startswith("geometric mean"):
            break
        name, pending, *columns = line.split()
        ours, *ordered, libev = map(float, columns[:5])
        cells[name, int(pending)] = [ours, min(ordered), libev]
    return cells


def text(x: float, y: float, words: str, extra: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{extra}>{words}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="13" fill="{colour}"/>'


def draw(cells: dict[tuple[str, int], list[float]]) -> list[str]:
    workloads = list(dict.fromkeys(name for name, _ in cells))
    sizes = sorted({size for _, size in cells})
    bold = ' font-weight="bold"'
    out = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + PANEL_WIDTH * len(sizes)}" '
           f'height="{TOP + ROW_HEIGHT * len(workloads)}" font-family="sans-serif" '
           'font-size="12" fill="#222">',
           '<rect width="100%" height="100%" fill="#fff"/>',
           text(12, 22, "Nanoseconds per operation (shorter is faster; a scale for each column)",
                bold)]
    for x, colour, name in [(12, OURS, "gamesched"),
                            (120, ORDERED, "best of libuv, Boost.Intrusive and BSD tree.h"),
                            (440, LIBEV, "libev (does not keep ties in order)")]:
        out += [bar(x, 33, 13, colour), text(x + 18, 44, name)]
    for row, name in enumerate(workloads):
        out.append(text(12, TOP + row * ROW_HEIGHT + 27, name, bold))
    for column, size in enumerate(sizes):
        x = LEFT + column * PANEL_WIDTH
        scale = LONGEST / max(max(cells[name, size]) for name in workloads)
        out.append(text(x, TOP - 10, f"{size:,} pending", bold))
        for row, name in enumerate(workloads):
            for i, (ns, colour) in enumerate(zip(cells[name, size], (OURS, ORDERED, LIBEV))):
                y = TOP + row * ROW_HEIGHT + i * 16
                out += [bar(x, y, ns * scale, colour),
                        text(x + ns * scale + 5, y + 11, f"{ns:.0f}")]
    return out + ["</svg>"]


if __name__ == "__main__":
    print("\n".join(draw(read_cells(sys.stdin.read().splitlines()))))
