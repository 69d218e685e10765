#!/usr/bin/python3
"""Checks that lib/ stands in layers: no file outside one, no use of a higher one, and no circle.

A module is x.c with x.h.  It depends on another if it includes that one's header, or uses a
function or an object that the other defines.  The public headers belong to no layer, so a call of
a public function shows only in the objects.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sources import TOP, library_files, listed

LAYERS = ("base", "order", "queue", "loop", "record", "inspect")
CC = shlex.split(os.environ.get("CC", "cc"))

COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""",
                                re.DOTALL)
INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">]+)', re.MULTILINE)
STATIC_FUNCTION = re.compile(r"^static\b[^;={}]*?\b(\w+)\((?!\()[^;{}]*\)\s*\{", re.MULTILINE)


class Use(NamedTuple):
    user: str
    used: str
    how: str

    def __str__(self) -> str:
        return f"{self.user} {self.how} {self.used}"


Graph = dict[str, dict[str, Use]]


def layer(file: str) -> int | None:
    folder = Path(file).parts[1]
    return LAYERS.index(folder) if folder in LAYERS else None


def module(file: str) -> str:
    return file.rpartition(".")[0]


def code(path: Path) -> str:
    return COMMENT_OR_LITERAL.sub(lambda match: match[1] or " ", path.read_text())


def includes(top: Path, files: list[str]) -> Iterator[Use]:
    for file in files:
        for quote, name in INCLUDE.findall(code(top / file)):
            folders = [os.path.dirname(file), "lib"] if quote == '"' else ["lib"]
            paths = (os.path.normpath(f"{folder}/{name}") for folder in folders)
            if found := next((path for path in paths if path in files), None):
                yield Use(file, found, "includes")


def unit(top: Path, file: str) -> str:
    """C that emits all of a file's code.  An inline function needs its address taken for that."""
    names = STATIC_FUNCTION.findall(code(top / file)) if file.endswith(".h") else []
    return f'#include "{file}"\n' + "".join(
        f"__attribute__((used)) static void (*keep_{name})(void) = (void (*)(void)){name};\n"
        for name in set(names))


def symbols(top: Path, file: str, flags: list[str]) -> Iterator[tuple[str, bool]]:
    """Each external name, and whether the file defines it."""
    with tempfile.NamedTemporaryFile(suffix=".o") as target:
        if subprocess.run([*CC, *flags, "-c", "-o", target.name, "-x", "c", "-"], cwd=top,
                          input=unit(top, file), text=True).returncode:
            sys.exit(f"layers: {file} does not compile by itself")
        table = subprocess.check_output(["nm", "-Pg", "--quiet", target.name], text=True)
    for line in table.splitlines():
        name, kind = line.split()[:2]
        yield name, kind not in "Uvw"


def references(top: Path, files: list[str]) -> Iterator[Use]:
    # Unoptimised, so that no call is folded away.
    flags = ["-std=c11", "-O0", "-w", *listed("library_includes", top)]
    found = [(file, *symbol) for file in files for symbol in symbols(top, file, flags)]
    home = {name: file for file, name, defined in found if defined}
    for file, name, defined in found:
        if not defined and name in home:
            yield Use(file, home[name], f"uses {name} of")


def strays(top: Path, files: list[str]) -> Iterator[str]:
    scripts = [path.relative_to(top).as_posix() for path in sorted(top.glob("lib/**/*.py"))]
    return (f"outside the layers: {file}" for file in files + scripts if layer(file) is None)


def upward(uses: list[Use]) -> Iterator[str]:
    for use in uses:
        user, used = layer(use.user), layer(use.used)
        if user is not None and used is not None and user < used:
            yield f"upward: {use}"


def shortest_circle(graph: Graph, start: str) -> list[Use]:
    seen = set()
    paths: deque[tuple[str, list[Use]]] = deque([(start, [])])
    while paths:
        here, path = paths.popleft()
        for there, use in graph.get(here, {}).items():
            if there == start:
                return [*path, use]
            if there not in seen:
                seen.add(there)
                paths.append((there, [*path, use]))
    return []


def circles(uses: list[Use]) -> Iterator[str]:
    """Every module that lies on a circle is in at least one of these."""
    graph: Graph = {}
    for use in uses:
        if module(use.user) != module(use.used):
            graph.setdefault(module(use.user), {}).setdefault(module(use.used), use)
    shown: set[str] = set()
    for start in sorted(graph):
        if start not in shown and (circle := shortest_circle(graph, start)):
            shown.update(module(use.user) for use in circle)
            yield "circle: " + "; ".join(map(str, circle))


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("top", nargs="?", type=Path, default=TOP, help="the folder that holds lib/")
    top = parser.parse_args().top
    files = library_files(top)
    if not files:
        parser.error(f"there are no sources in {top / 'lib'}")
    uses = [*includes(top, files), *references(top, files)]
    faults = [*strays(top, files), *upward(uses), *circles(uses)]
    print("\n".join(faults) or "layers: no stray file, no upward use and no circle")
    return not faults


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
