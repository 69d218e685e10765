"""Decodes the version 1 fixtures by the tables of gamesched-records(5) alone.

Each line of a fixture holds the bytes of one field and a comment, `name = value`.
"""
import re
import struct
import sys
import zlib
from pathlib import Path

CODES = {"i8": "b", "u16": "H", "u8": "<B", "u32": "<I", "u64": "<Q", "i64": "<q"}
Layout = list[tuple[int, str, str]]


def require(condition: bool, what: str) -> None:
    if not condition:
        sys.exit(f"format: {what}")


def table(section: str) -> Layout:
    rows = re.findall(r"^\.It (\d+) Ta (\w+) Ta (\S+)", section, re.MULTILINE)
    return [(int(offset), CODES[code], name) for offset, code, name in rows]


def layouts(page: str) -> dict[str, Layout]:
    header, *sections = page.split("\n.Ss Node, version 2")[0].split("\n.Ss ")[1:]
    kinds = {}
    for section in sections:
        letter, size = re.findall(r"^Kind (\w), (\d+) bytes", section, re.MULTILINE)[0]
        kinds[letter] = table(header) + table(section)
        at = 0
        for offset, code, name in kinds[letter]:
            require(offset == at, f"{letter}: {name} does not follow the field before it")
            at += struct.calcsize(code)
        require(at == int(size), f"{letter}: the fields do not add up to {size} bytes")
    return kinds


def decode(data: bytes, layout: Layout) -> dict[str, int]:
    return {name: struct.unpack_from(code, data, offset)[0] for offset, code, name in layout}


def verify(path: Path, kinds: dict[str, Layout]) -> dict[str, int]:
    text = path.read_text()
    data = bytes.fromhex(re.sub("#.*", "", text))
    fields = decode(data, kinds[chr(data[2])])
    stated = {name: int(value, 0) for name, value in re.findall(r"# (\S+) = (-?\w+)", text)}
    require(fields == stated, f"{path.name}: the page reads {fields}, the comments say {stated}")
    require(data[:2] == b"GS" and fields["version"] == 1, f"{path.name}: magic or version")
    require(fields["size"] == len(data) == 255 - fields["inverse"], f"{path.name}: size")
    require(fields["checksum"] == zlib.crc32(data[:-4]), f"{path.name}: checksum")
    return fields


def reading(clock: dict[str, int]) -> int:
    """The page's formula for the time of a clock."""
    gained = clock["fraction"] * clock["den"] + (clock["age"] * clock["num"] << 32)
    return clock["time"] + (0 if clock["paused"] else gained // (clock["den"] << 32))


def verify_meanings(page: str, saved: dict[str, dict[str, int]]) -> None:
    ms = 705600
    require(reading(saved["loop"]) == saved["loop"]["game"] == 125 * ms, "the game's time")
    require(reading(saved["clock-scaled"]) == 100 * ms // 11 + 50 * ms, "the scaled clock's time")
    require(reading(saved["clock-paused"]) == 300 * ms, "the paused clock's time")
    bits = {name: int(bit) for bit, name in re.findall(r"^\.It (\d+) ([a-z-]+)$", page, re.M)}
    for node, flags in {
        "idle": "",
        "fixed": "pending fixed",
        "periodic": "pending repeats has-run",
        "each-tick": "pending ticks repeats",
        "paused-ticks": "pending ticks own-pause frozen",
        "owner-paused": "pending frozen",
    }.items():
        require(saved[f"node-{node}"]["flags"] == sum(bits[flag] for flag in flags.split()),
                f"the flags of node-{node}")


def main(source: Path) -> None:
    page = (source / "man/gamesched-records.5").read_text()
    kinds = layouts(page)
    saved = {path.stem: verify(path, kinds) for path in source.glob("tests/fixtures/v1/*.hex")}
    require({chr(fields["kind"]) for fields in saved.values()} == set(kinds), "a kind is missing")
    verify_meanings(page, saved)
    example = bytes.fromhex(re.findall(r"^47 53 .*", page, re.MULTILINE)[0])
    require(decode(example, kinds["O"]) == saved["owner"], "the page's example")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
