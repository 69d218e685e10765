"""recipes.py DIRECTORY: write the manual's recipes there as headers, for tests/recipes to include.

The code under the heading "Time away" becomes time-away.h.  An indented block is a table of calls,
and its row "tick(now)  sched_queue_tick(q, now)" becomes the macro ROW_TICK.  It is an error
if no driver names a header or a row; the compiler then refuses a recipe's function that the driver
does not use.
"""

import re
import sys
from pathlib import Path

from manual import DISPLAY, unescape

TOP = Path(__file__).resolve().parents[2]
PAGE = "gamesched-recipes.7"
ROW = re.compile(r" *(\w[\w ]*?)(?:\(.*\))?  +(sched_\w+\(.*\))")


def macro_of(line: str, where: str) -> str:
    row = ROW.fullmatch(line)
    if not row:
        sys.exit(f"{where}: not a row of a table of calls: {line}")
    return f"#define ROW_{row[1].upper().replace(' ', '_')} {row[2]}\n"


def code_of(section: str, where: str) -> str:
    code = ""
    for block in DISPLAY.finditer(section):
        text = unescape(block[1], where)
        if block[0].startswith(".Bd -literal -offset"):
            code += "".join(macro_of(line, where) for line in text.splitlines() if line)
        else:
            code += text
    return code


def main() -> None:
    directory = Path(sys.argv[1])
    directory.mkdir(parents=True, exist_ok=True)
    drivers = "".join(path.read_text(encoding="utf-8") for path in TOP.glob("tests/recipes/*.c"))
    text = (TOP / "man" / PAGE).read_text(encoding="utf-8")
    for section in re.split(r"^\.S[hs] ", text, flags=re.M)[1:]:
        heading = section.partition("\n")[0]
        where = f"{PAGE}: {heading}"
        code = code_of(section, where)
        if not code:
            continue
        name = "-".join(re.findall(r"\w+", heading.lower())) + ".h"
        for use in [f'#include "{name}"', *re.findall(r"ROW_\w+", code)]:
            if not re.search(re.escape(use) + r"\W", drivers):
                sys.exit(f"{where}: no driver in tests/recipes has {use}")
        (directory / name).write_text(code, encoding="utf-8")


if __name__ == "__main__":
    main()
