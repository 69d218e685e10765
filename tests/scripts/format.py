"""Decodes the fixtures by the tables of gamesched-records(5) alone.

Each line of a fixture holds the bytes of one field and a comment, `name = value`.
"""
import re
import sys
import zlib
from pathlib import Path

MS = 705600
NONE = -2**63
Layout = list[tuple[str, str]]  # the type and the name of each field, with no gaps
Fields = dict[str, int]


def require(condition: bool, what: str) -> None:
    if not condition:
        sys.exit(f"format: {what}")


def width(layout: Layout) -> int:
    return sum(int(kind[1:]) // 8 for kind, _ in layout)


def within(prefix: str, layout: Layout) -> Layout:
    return [(kind, f"{prefix}.{name}") for kind, name in layout]


def between(layout: Layout, first: int, last: int) -> Layout:
    return [field for i, field in enumerate(layout) if first <= width(layout[:i]) <= last]


class Page:
    """The layouts that the page gives.  Every offset and size in it must agree with them."""

    def __init__(self, text: str) -> None:
        self.sections = dict(part.split("\n", 1) for part in text.split("\n.Ss ")[1:])
        self.groups: dict[str, Layout] = {"ref": [("u8", "type"), ("u64", "id")]}
        self.header = self.table("Header", 0, [])
        self.records: dict[tuple[str, int], Layout] = {}
        for title in "Node", "Owner", "Queue", "Clock", "Loop":
            layout = self.table(title, 0, self.header)
            self.records[title[0], 1] = self.sized(title, r"Kind \w, (\d+) bytes", layout)
        self.read_version_2()
        self.read_objects()

    def number(self, title: str, pattern: str) -> int:
        return int(re.findall(pattern, self.sections[title])[0])

    def sized(self, title: str, pattern: str, layout: Layout) -> Layout:
        require(width(layout) == self.number(title, pattern), f"{title}: the size in '{pattern}'")
        return layout

    def table(self, title: str, index: int, start: Layout) -> Layout:
        text = self.sections[title].split(".Bl -column")[index + 1].split(".El")[0]
        layout = list(start)
        for offset, kind, name in re.findall(r"^\.It (\d+) Ta (\S+) Ta (\S+)", text, re.M):
            require(int(offset) == width(layout), f"{title}: {name} is not at {offset}")
            if kind == r"\&":
                first, last = re.findall(r"bytes (\d+) to (\d+) of a version 2 node", text)[0]
                layout += between(self.records["N", 2], int(first), int(last))
            else:
                layout += within(name, self.groups[kind]) if kind in self.groups else [(kind, name)]
        return layout

    def read_version_2(self) -> None:
        title = "Node, version 2"
        node = self.table(title, 0, self.records["N", 1][:-1])
        self.records["N", 2] = self.sized(title, r"Kind N, (\d+) bytes", node)
        title = "Queue and loop, version 2"
        group = self.sized(title, r"of (\d+) bytes", self.table(title, 0, []))
        self.groups["group"] = group
        *queue, checksum = self.records["Q", 1]
        self.sized(title, r"one group at offset (\d+)", queue)
        self.records["Q", 2] = self.sized(title, r"takes (\d+) bytes", queue + group + [checksum])
        loop = self.table(title, 1, self.records["L", 1][:-1])
        self.records["L", 2] = self.sized(title, r"Kind L takes (\d+)", loop)

    def read_objects(self) -> None:
        title = "Object"
        head = self.table(title, 0, self.header)
        self.records["J", 2] = self.sized(title, r"head of (\d+)", head)
        self.row = self.sized(title, r"row takes (\d+)", self.table(title, 1, []))
        self.sized(title, r"ref of (\d+) bytes", self.groups["ref"])
        clock = within("parent", self.groups["ref"]) + between(
            self.records["C", 1], self.number(title, r"then bytes (\d+) to"),
            self.number(title, r"to (\d+) of a clock's"))
        entries = {
            "node": self.sized(title, r"node's entry takes (\d+)", self.table(title, 2, [])),
            "owner": [("u32", "pauses")],
            "clock": self.sized(title, r"clock's entry takes (\d+)", clock),
        }
        self.entries = {self.number(title, rf"Ta .*(\d) {name}\b"): layout
                        for name, layout in entries.items()}

    def layout_of(self, data: bytes) -> Layout:
        layout = list(self.records[chr(data[2]), data[3]])
        if chr(data[2]) != "J":
            return layout
        layout.append(("u32", "rows"))
        rows = [f"row{i}" for i in range(decode(data, layout)["rows"])]
        for row in rows:
            layout += within(row, self.row)
        fields = decode(data, layout)
        for row in rows:
            for index in range(fields[f"{row}.count"]):
                entry = self.entries[fields[f"{row}.kind"]]
                layout += within(f"part{fields[f'{row}.number']}.{index}", entry)
        return layout


def decode(data: bytes, layout: Layout) -> Fields:
    fields = {}
    for kind, name in layout:
        size = width([(kind, name)])
        fields[name] = int.from_bytes(data[:size], "little", signed=kind[0] == "i")
        data = data[size:]
    return fields


def body_sum(body: bytes) -> int:
    total, k = len(body), 0x9e3779b97f4a7c15
    for at in range(0, len(body) + 1, 8):
        word = int.from_bytes(body[at:at + 8], "little")
        total = ((total << 23 | total >> 41) * 5 + word * k) % 2**64
    return total


def verify(path: Path, version: int, page: Page) -> Fields:
    text = path.read_text()
    data = bytes.fromhex(re.sub("#.*", "", text))
    layout = page.layout_of(data)
    fields = decode(data, layout)
    stated = {name: int(value, 0) for name, value in re.findall(r"# (\S+) = (-?\w+)", text)}
    require(fields == stated, f"{path.name}: the page reads {fields}, the comments say {stated}")
    require(data[:2] == b"GS" and fields["version"] == version, f"{path.name}: magic or version")
    head, body = data[:fields["size"]], data[fields["size"]:]
    require(width(layout) == len(data) and len(head) == 255 - fields["inverse"] and
            len(body) == fields.get("length", 0), f"{path.name}: size")
    require(fields["checksum"] == zlib.crc32(head[:-4]), f"{path.name}: checksum")
    require(not body or fields["sum"] == body_sum(body), f"{path.name}: sum")
    return fields


def verify_all(source: Path, version: int, page: Page) -> dict[str, Fields]:
    saved = {path.stem: verify(path, version, page)
             for path in source.glob(f"tests/fixtures/v{version}/*.hex")}
    require({chr(fields["kind"]) for fields in saved.values()} ==
            {kind for kind, of in page.records if of == version}, f"v{version}: a kind is missing")
    return saved


def reading(clock: Fields) -> int:
    """The page's formula for the time of a clock."""
    gained = clock["fraction"] * clock["den"] + (clock["age"] * clock["num"] << 32)
    return clock["time"] + (0 if clock["paused"] else gained // (clock["den"] << 32))


def verify_meanings_1(page: Page, saved: dict[str, Fields]) -> None:
    require(reading(saved["loop"]) == saved["loop"]["game"] == 125 * MS, "the game's time")
    require(reading(saved["clock-scaled"]) == 100 * MS // 11 + 50 * MS, "the scaled clock's time")
    require(reading(saved["clock-paused"]) == 300 * MS, "the paused clock's time")
    bits = {name: int(bit)
            for bit, name in re.findall(r"^\.It (\d+) ([a-z-]+)$", page.sections["Node"], re.M)}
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


def verify_meanings_2(page: Page, saved: dict[str, Fields]) -> None:
    """The values follow from the scenes in tests/record/fixtures-v2.c."""
    ref = {name: int(number) for number, name in
           re.findall(r"(?:^\.It|,) (\d) ([a-z]+)(?=,|$)", page.sections["Object"], re.M)}
    aside = page.number("Node, version 2", r"may hold (\d+), set aside")
    unlimited = page.number("Queue and loop, version 2", r"(\d+) for none")
    meanings: dict[str, Fields] = {
        "node-aside": {"flags": 32 + aside, "depth": 0, "end": 3},
        "node-deep": {"depth": 260 % 256, "depth.high": 1},
        "node-priority": {"priority": 7},
        "node-idle": {"flags": 0, "priority": -9},
        "queue-in-tick": {"chain": 300, "broken": 1, "spent": 560, "front.game": 4},
        "loop-in-step": {"update.chain": unlimited, "update.broken": 0, "fixed.broken": 1,
                         "fixed.front.game": 20 * MS, "fixed.front.real": NONE, "stepping": 1},
        "loop-in-update": {"update.spent": 2, "update.front.game": 3 * MS, "pass": 5 * MS,
                           "update.front.real": 2 * MS, "fixed.broken": 0, "stepping": 0},
        "object-busy": {"part1.0.parent.type": ref["outside"], "part1.0.num": 2,
                        "part3.0.on.type": ref["part"], "part3.0.on.id": 1 << 32,
                        "part3.0.end": 0, "part3.0.priority": 1, "part4.0.on.type": ref["queue"],
                        "part4.0.owner.type": ref["outside"], "part4.1.on.type": ref["real"],
                        "part4.1.end": -5 * MS, "part4.1.counter": 2, "part5.0.paused": 1},
        "object-asleep": {"part1.0.parent.type": ref["game"], "part2.0.pauses": 2,
                          "part3.0.end": 4 * MS, "part4.0.on.type": ref["none"],
                          "part4.0.owner.id": 2 << 32, "part5.0.parent.type": ref["none"]},
    }
    for fixture, fields in meanings.items():
        for name, value in fields.items():
            require(saved[fixture][name] == value, f"{fixture}: {name} is not {value}")


def main(source: Path) -> None:
    text = (source / "man/gamesched-records.5").read_text()
    page = Page(text)
    first = verify_all(source, 1, page)
    verify_meanings_1(page, first)
    verify_meanings_2(page, verify_all(source, 2, page))
    example = bytes.fromhex(re.findall(r"^47 53 .*", text, re.MULTILINE)[0])
    require(decode(example, page.records["O", 1]) == first["owner"], "the page's example")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
