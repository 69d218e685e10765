"""The lists of sources.sh, for the tools that are written in Python."""

import subprocess
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
TOP = TOOLS.parent.parent


def listed(array: str, top: Path) -> list[str]:
    """One of the arrays, for the tree at top.  Its paths are relative to that."""
    script = f'top_srcdir=. && . "$0" && printf "%s\\n" "${{{array}[@]}}"'
    return subprocess.check_output(["bash", "-c", script, TOOLS / "sources.sh"], cwd=top,
                                   text=True).splitlines()


def library_files(top: Path) -> list[str]:
    """Every source and header, as lib/LAYER/NAME."""
    return sorted(path.relative_to(top).as_posix() for path in top.glob("lib/**/*.[ch]"))
