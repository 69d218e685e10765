"""Compile and run the programs in the given documents, and compare their output.

A program is a literal block of a manual page, or a ```c or ```cpp block of a Markdown file, that
defines main().  Its output is the next block, which in Markdown must be a ```text block.  It is
compiled in the oldest language that its text allows.  It runs in a scratch directory.
"""

import difflib
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple

FLAGS = ["-O0", "-Wall", "-Wextra", "-Werror"]
CXX_SIGNS = {"c++20": re.compile(r"\bco_await\b"),
             "c++17": re.compile(r"^#include <gamesched\.hpp>$", re.M),
             "c++11": re.compile(r"^#include <\w+>$", re.M)}
MAIN = re.compile(r"\bmain\s*\([^)]*\)\s*\{")
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
DISPLAY = re.compile(r"^\.Bd -literal[^\n]*\n(.*?)^\.Ed$", re.M | re.S)
ESCAPES = {"\\e": "\\", "\\&": "", "\\-": "-"}


class Block(NamedTuple):
    where: str
    text: str
    may_be_code: bool
    may_be_output: bool


class Program(NamedTuple):
    where: str
    code: str
    output: str


def unescape(text: str, where: str) -> str:
    """Give the text as a reader sees it.  There, a bare \\n would not be a newline."""
    for escape in re.findall(r"\\.?", text):
        if escape not in ESCAPES:
            sys.exit(f"{where}: unknown escape {escape}; write a backslash as \\e")
    return re.sub(r"\\.", lambda match: ESCAPES[match[0]], text)


def blocks_of(path: Path) -> Iterator[Block]:
    text = path.read_text(encoding="utf-8")
    markdown = path.suffix == ".md"
    for match in (FENCE if markdown else DISPLAY).finditer(text):
        line = text.count("\n", 0, match.start()) + 1
        where = f"{path.name}:{line}"
        if markdown:
            yield Block(where, match[2], match[1] in ("c", "cpp"), match[1] == "text")
        else:
            yield Block(where, match[1], True, not MAIN.search(match[1]))


def programs_of(path: Path) -> Iterator[Program]:
    blocks = list(blocks_of(path))
    for index, block in enumerate(blocks):
        if not block.may_be_code or not MAIN.search(block.text):
            continue
        if index + 1 == len(blocks) or not blocks[index + 1].may_be_output:
            sys.exit(f"{block.where}: the program's output does not follow it")
        code, output = block.text, blocks[index + 1].text
        if path.suffix != ".md":
            code, output = unescape(code, block.where), unescape(output, block.where)
        yield Program(block.where, code, output)


def build_command(code: str, binary: Path) -> list[str]:
    """Write the source beside the binary, and give the command that compiles it."""
    standard = next((name for name, sign in CXX_SIGNS.items() if sign.search(code)), "c11")
    compiler, suffix = ("CC", ".c") if standard == "c11" else ("CXX", ".cpp")
    source = binary.with_suffix(suffix)
    source.write_text(code, encoding="utf-8")
    return [*shlex.split(os.environ[compiler]), f"-std={standard}", *FLAGS,
            f"-I{os.environ['top_srcdir']}/include", str(source), "-o", str(binary),
            *shlex.split(os.environ["SCHED_LIBS"])]


def fault_of(program: Program) -> str:
    """Say what is wrong with a program, or return an empty string."""
    with tempfile.TemporaryDirectory() as scratch:
        binary = Path(scratch, "example")
        for step, command, where in (("the compiler", build_command(program.code, binary), None),
                                     ("the program", [str(binary)], scratch)):
            try:
                done = subprocess.run(command, cwd=where, capture_output=True, text=True,
                                      timeout=60)
            except subprocess.TimeoutExpired:
                return f"{step} did not finish"
            if done.returncode:
                return f"{step} exited with {done.returncode}\n{done.stderr}"
    return "".join(difflib.unified_diff(program.output.splitlines(True),
                                        done.stdout.splitlines(True), "shown", "printed"))


def main() -> int:
    programs = [program for name in sys.argv[1:] for program in programs_of(Path(name))]
    if not programs:
        sys.exit("no program was found")
    with ThreadPoolExecutor(max_workers=2) as pool:
        faults = list(pool.map(fault_of, programs))
    for program, fault in zip(programs, faults):
        if fault:
            print(f"{program.where}: {fault}", file=sys.stderr)
    print(f"{faults.count('')} of {len(programs)} programs print what is shown")
    return 1 if any(faults) else 0


if __name__ == "__main__":
    sys.exit(main())
