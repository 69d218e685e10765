"""Decodes the fixtures by the tables of gamesched-records(5) alone.

In most fixtures each line holds the bytes of one field and a comment, `name = value`.  The values
of the others are given here.  Those of version 4 lack some fields, so the page's widths are also
compared with the library's.
"""
import re
import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

MS = 705600
NONE = -2**63
Layout = list[tuple[str, str]]  # the type and the name of each field, with no gaps
Fields = dict[str, int]
Entry = list[tuple[int, str, str, str]]  # when a field is present, its type, name and meaning
Table = list[tuple[int, str, int, int]]  # the pieces, name, and narrow and wide bytes of each field


def require(condition: bool, what: str) -> None:
    if not condition:
        sys.exit(f"format: {what}")


def width(layout: Layout) -> int:
    return sum(int(kind[1:]) // 8 for kind, _ in layout)


def within(prefix: str, layout: Layout) -> Layout:
    return [(kind, f"{prefix}.{name}") for kind, name in layout]


class Page:
    """The lists of fields, and the tables, that the page gives."""

    def __init__(self, text: str) -> None:
        self.sections = dict(part.split("\n", 1) for part in text.split("\n.Ss ")[1:])
        self.lists: dict[str, str] = dict(re.findall(r"^\.It Li (\w+)\n(.*?)\.$", text,
                                                     re.M | re.S))
        self.array_entries: dict[str, Entry] = {"owner": [(0, "s1", "pauses", "")]}
        for name, table in zip(("clock", "node"), self.sections["Arrays"].split("\n.Bl ")[1:]):
            rows = re.findall(r"^\.It (\d+) Ta (\S+) Ta (\S+)(?: Ta (.*))?", table, re.M)
            self.array_entries[name] = [(int(when), a, b, c) for when, a, b, c in rows]

    def number(self, title: str, pattern: str) -> int:
        return int(re.findall(pattern, self.sections[title])[0])

    def named(self, title: str, names: str) -> int:
        """The sum of some numbers in a list such as "1 fixed, 2 ticks"."""
        return sum(self.number(title, rf"(\d+) {name}[,.]") for name in names.split())

    def flags(self, names: str) -> int:
        """Those of a node before version 4."""
        return sum(self.named("Fixed records" if name in ("pending", "frozen", "aside") else "Node",
                              name) for name in names.split())

    def fields(self, name: str) -> Layout:
        layout: Layout = []
        for kind, *label in map(str.split, self.lists[name].split(",")):
            if kind not in self.lists:
                layout.append((kind, label[0]))
            else:
                layout += within(label[0], self.fields(kind)) if label else self.fields(kind)
        return layout

    def table(self, title: str) -> Table:
        rows = re.findall(r"^\.It ([\d, ]+) Ta (\w+) Ta (\d) Ta (\d)", self.sections[title], re.M)
        return [(sum(map(int, pieces.split(","))), name, int(narrow), int(wide))
                for pieces, name, narrow, wide in rows]

    def entry(self, of: str) -> Table:
        table, ref = self.table(of.title()), self.table("Ref")
        if of == "clock":
            again = self.number("Clock", r"piece (\d+) the first five")
            return ([(piece, f"parent.{name}", a, b) for piece, name, a, b in ref] + table +
                    [(again, f"before.{name}", a, b) for _, name, a, b in table[:5]])
        refs = {"on": r"(\d+) a whole ref", "owner": r"(\d+) one to"} if of == "node" else {}
        return [(self.number("Node", pattern), f"{to}.{name}", a, b)
                for to, pattern in refs.items() for _, name, a, b in ref] + table

    def layout_of(self, data: bytes) -> Layout:
        kind, version = chr(data[2]), data[3]
        layout = self.fields("header") + self.fields(f"{kind}{version}") + [("u32", "checksum")]
        require(width(layout) == data[4], f"the size of {kind}{version}")
        if kind not in "JW":
            return layout
        if version == 4:
            return Body(self, data, layout).read(kind == "W")
        layout.append(("u32", "rows"))
        rows = [f"row{i}" for i in range(decode(data, layout)["rows"])]
        for row in rows:
            layout += within(row, self.fields("row"))
        if version == 3:
            return Array(self, data, layout).read_array(rows)
        fields = decode(data, layout)
        entries = {self.named("Body", of): self.fields(of) for of in ("node", "owner", "clock")}
        for row in rows:
            for index in range(fields[f"{row}.count"]):
                layout += within(f"part{fields[f'{row}.number']}.{index}",
                                 entries[fields[f"{row}.kind"]])
        return layout


class Body:
    """Finds the layout of a body, in which each field depends on those before it."""

    def __init__(self, page: Page, data: bytes, layout: Layout) -> None:
        self.page, self.data, self.layout = page, data, layout

    def take(self, kind: str, name: str) -> int:
        value = decode(self.data[width(self.layout):], [(kind, name)])[name]
        self.layout.append((kind, name))
        return value

    def entry(self, of: str, prefix: str) -> None:
        more = self.data[width(self.layout)] & self.page.number("Body", r"has bit (\d+)")
        pieces = self.take("u16" if more else "u8", f"{prefix}.pieces")
        is_wide = pieces & self.page.number("Body", r"piece (\d+)\.")
        for piece, name, narrow, wide in self.page.entry(of):
            if pieces & piece:
                self.take(f"u{8 * (wide if is_wide else narrow)}", f"{prefix}.{name}")

    def entries(self, objects: int, rows: list[str]) -> None:
        fields = decode(self.data, self.layout)
        parts = {of: [f"object{i}.part{fields[f'{row}.number']}.{index}"
                      for i in range(objects) for row in rows
                      if fields[f"{row}.kind"] == self.page.named("Body", of)
                      for index in range(fields[f"{row}.count"])]
                 for of in ("clock", "owner", "node")}
        offsets = {clock: self.take("u32", f"{clock}.offset") for clock in parts["clock"]}
        first = width(self.layout)
        for of, names in parts.items():
            for name in names:
                require(of != "clock" or offsets[name] == width(self.layout) - first,
                        f"{name} is not at its offset")
                self.entry(of, name)

    def read(self, is_world: bool) -> Layout:
        """Every fixture has one section."""
        if is_world:
            has_loop = self.take("u8", "has_loop")
            self.layout += self.page.fields("game") + (self.page.fields("loop") if has_loop else [])
        start = width(self.layout)
        head = {name: self.take(kind, f"section.{name}")
                for kind, name in self.page.fields("section")}
        rows = [f"row{i}" for i in range(head["rows"])]
        for row in rows:
            self.layout += within(row, self.page.fields("row"))
        self.entries(head["objects"], rows)
        require(head["size"] == width(self.layout) - start, "the size of a section")
        zeros = self.page.number("Body", r"(\d+) zeros")
        require(self.take(f"u{8 * zeros}", "zeros") == 0, "a body ends with zeros")
        return self.layout


class Array(Body):
    """The same for version 3."""

    def take(self, kind: str, name: str) -> int:
        if kind == "ref":
            ref = self.take("u8", f"{name}.type")
            if ref >= self.page.number("Arrays", r"from type (\d) on"):
                self.take("u64", f"{name}.id")
            if ref == self.page.number("Arrays", r"Type (\d) then has a u32"):
                self.take("u32", f"{name}.object")
            return ref
        if kind[0] == "s":
            bits = 8 * int(kind[1])
            short = self.take(f"u{bits}", name)
            return short if short < 2**bits - 1 else self.take("i64", f"{name}.long")
        return super().take(kind, name)

    def entry(self, of: str, prefix: str) -> None:
        (_, kind, name, _), *rest = self.page.array_entries[of]
        first = self.take(kind, f"{prefix}.{name}")
        periodic, flags = False, self.page.flags
        for when, kind, name, meaning in rest:
            present = first >= when if of == "clock" else first & when
            if present and (periodic or meaning != "only if it is periodic"):
                value = self.take(kind, f"{prefix}.{name}")
                if name == "flags":
                    periodic = value & flags("ticks repeats") == flags("repeats")

    def read_array(self, rows: list[str]) -> Layout:
        self.entries(self.take("s1", "objects"), rows)
        left = len(self.data) - width(self.layout)
        require(left <= 0 or self.take(f"u{8 * left}", "zeros") == 0, "an array ends with zeros")
        return self.layout


def decode(data: bytes, layout: Layout) -> Fields:
    fields = {}
    for kind, name in layout:
        size = width([(kind, name)])
        fields[name] = int.from_bytes(data[:size], "little", signed=kind[0] == "i")
        data = data[size:]
    return fields


def take_in(total: int, words: Iterable[int]) -> int:
    for word in words:
        total = ((total << 23 | total >> 41) * 5 + word * 0x9e3779b97f4a7c15) % 2**64
    return total


def body_sum(body: bytes, version: int) -> int:
    words = [int.from_bytes(body[at:at + 8], "little") for at in range(0, len(body) + 1, 8)]
    if version == 2:
        return take_in(len(body), words)
    whole = len(body) // 32 * 4
    others = [take_in(0, words[i:whole:4]) for i in (1, 2, 3)]
    return take_in(len(body), words[0:whole:4] + others + words[whole:])


def verify(path: Path, version: int, page: Page) -> Fields:
    text = path.read_text()
    data = bytes.fromhex(re.sub("#.*", "", text))
    layout = page.layout_of(data)
    fields = decode(data, layout)
    stated = {name: int(value, 0) for name, value in re.findall(r"# (\S+) = (-?\w+)", text)}
    require(not stated or fields == stated,
            f"{path.name}: the page reads {fields}, the comments say {stated}")
    require(data[:2] == b"GS" and fields["version"] == version, f"{path.name}: magic or version")
    head, body = data[:fields["size"]], data[fields["size"]:]
    require(width(layout) == len(data) and len(head) == 255 - fields["inverse"] and
            len(body) == fields.get("length", 0), f"{path.name}: size")
    require(fields["checksum"] == zlib.crc32(head[:-4]), f"{path.name}: checksum")
    require(not body or fields["sum"] == body_sum(body, version), f"{path.name}: sum")
    return fields


def verify_all(source: Path, version: int, page: Page) -> dict[str, Fields]:
    saved = {path.stem: verify(path, version, page)
             for path in source.glob(f"tests/fixtures/v{version}/*.hex")}
    require({chr(fields["kind"]) for fields in saved.values()} ==
            {name[0] for name in page.lists if name[1:] == str(version)},
            f"v{version}: a kind is missing")
    return saved


def reading(clock: Fields) -> int:
    """The page's formula for the time of a clock."""
    gained = clock["fraction"] * clock["den"] + (clock["age"] * clock["num"] << 32)
    stopped = clock["paused"] or clock.get("holds")
    return clock["time"] + (0 if stopped else gained // (clock["den"] << 32))


def require_values(saved: dict[str, Fields], meanings: dict[str, Fields]) -> None:
    for fixture, fields in meanings.items():
        for name, value in fields.items():
            require(saved[fixture].get(name) == value, f"{fixture}: {name} is not {value}")


def verify_meanings_1(page: Page, saved: dict[str, Fields]) -> None:
    require(reading(saved["loop"]) == saved["loop"]["game"] == 125 * MS, "the game's time")
    require(reading(saved["clock-scaled"]) == 100 * MS // 11 + 50 * MS, "the scaled clock's time")
    require(reading(saved["clock-paused"]) == 300 * MS, "the paused clock's time")
    for node, flags in {
        "idle": "",
        "fixed": "pending fixed",
        "periodic": "pending repeats has-run",
        "each-tick": "pending ticks repeats",
        "paused-ticks": "pending ticks own-pause frozen",
        "owner-paused": "pending frozen",
    }.items():
        require(saved[f"node-{node}"]["flags"] == page.flags(flags), f"the flags of node-{node}")


def verify_meanings_2(page: Page, saved: dict[str, Fields]) -> None:
    """The values follow from the scenes in tests/record/fixtures-v2.c."""
    ref = {name: page.named("Ref", name)
           for name in ("none", "game", "real", "part", "outside", "queue")}
    unlimited = page.number("Time", r"no chain limit (\d+)")
    meanings: dict[str, Fields] = {
        "node-aside": {"flags": page.flags("pending aside"), "depth": 0, "end": 3},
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
        "object-armed": {"part3.0.end": 80 * MS, "part4.0.end": 80 * MS, "part4.1.end": 80 * MS},
        "object-born": {"rows": 5, "part3.0.flags": 0},
        "object-asleep": {"part1.0.parent.type": ref["game"], "part2.0.pauses": 2,
                          "part3.0.end": 4 * MS, "part4.0.on.type": ref["none"],
                          "part4.0.owner.id": 2 << 32, "part5.0.parent.type": ref["none"]},
    }
    require_values(saved, meanings)


def verify_meanings_3(page: Page, saved: dict[str, Fields]) -> None:
    """The values follow from the scenes in tests/record/fixtures-v3.c."""
    require(reading(saved["clock-held"]) == 30 * MS, "the held clock's time")
    require(reading(saved["loop-held"]) == saved["loop-held"]["game"] == 40 * MS, "the game's time")
    require_values(saved, {
        "clock-held": {"holds": 2, "paused": 0, "num": 3},
        "loop-held": {"holds": 1, "paused": 0, "real": 50 * MS},
        "object-held": {"objects": 1, "object0.part5.0.holds": 1, "length": 398, "zeros": 0},
        "array-no-parts": {"rows": 0, "objects.long": 255},
        "array-party": {
            "objects": 4, "object0.part1.0.parent.id": 5 << 32, "object0.part1.0.parent.object": 3,
            "object0.part5.0.parent.object": 0, "object3.part1.0.rates": 0,
            "object2.part2.0.pauses": 1, "object0.part3.0.owner.object": 2,
            "object0.part3.0.end": 10 * MS, "object0.part3.0.span": 50 * MS,
            "object0.part4.0.flags": page.flags("pending fixed ticks"), "object0.part4.0.end": 5,
            "object1.part4.0.period": 1000 * MS, "object1.part4.0.runs": 2,
            "object1.part4.1.priority": -3, "object1.part4.1.cap": 1000,
            "object3.part4.1.pieces": 0},
        "array-long": {
            "object0.part1.0.rates": 2, "object0.part1.0.holds.long": 255,
            "object0.part1.0.age.long": 2**49, "object0.part1.0.time.long": 2**48 + 2**50,
            "object0.part1.0.before.age.long": 2**49 + 2**50,
            "object0.part1.0.before.time.long": 2**48, "object0.part2.0.pauses.long": 256,
            "object0.part3.0.depth": 260, "object0.part3.0.counter.long": 2**40,
            "object0.part4.1.end.long": 2**40 - 1, "object0.part4.1.period.long": 2**41,
            "object0.part4.1.policy": 1, "object0.part4.1.cap": 9,
            "object1.part3.0.end.long": 1 - 2**63, "object1.part4.0.end": 2**40 - 2},
    })
    names = {name for fields in saved.values() for name in fields}
    for entry in page.array_entries.values():
        for _, kind, name, _ in entry:
            for form in {"r": [".type", ".id", ".object"], "s": ["", ".long"]}.get(kind[0], [""]):
                require(any(re.fullmatch(rf"object\d+\.part\d+\.\d+\.{name}{form}", found)
                            for found in names), f"no array has {name}{form}")


def verify_meanings_4(page: Page, saved: dict[str, Fields]) -> None:
    """The values follow from the scenes in tests/record/fixtures-v4.c."""
    time = {"now": 40 * MS, "stepped": 40 * MS, "input": 40 * MS, "count": 5, "fixed.count": 1,
            "fixed.since": 30 * MS, "state": 0, "num": 1, "den": 1}
    beat, ticks, ran = "object0.part3.0", "object0.part4.0", "object0.part4.1"
    stun, stunned, far = "object1.part3.0", "object1.part4.0", "object1.part4.1"
    parts = {
        "section.objects": 2, "object0.part1.0.parent.type": page.named("Ref", "game"),
        "object0.part1.0.num": 2, "object0.part1.0.before.num": 1, "object0.part5.0.holds": 1,
        "object0.part5.0.parent.number": 1, "object1.part1.0.pieces": 0,
        f"{beat}.flags": page.named("Node", "repeats has-run late"), f"{beat}.end": 60 * MS,
        f"{beat}.span": 10 * MS, f"{beat}.period": 30 * MS, f"{beat}.runs": 2, f"{beat}.count": 5,
        f"{ticks}.flags": page.named("Node", "fixed ticks with-clock"), f"{ticks}.end": 2,
        f"{ran}.end": 35 * MS, f"{stun}.flags": page.named("Node", "stuns"), f"{stun}.end": 30 * MS,
        f"{stunned}.end": 15 * MS, f"{stunned}.gap": 40 * MS, f"{stunned}.owner.number": 2,
        f"{far}.priority": 256 - 2, f"{far}.on.type": page.named("Ref", "real"),
        f"{far}.end": (3600 * 10**6 - 40) * MS}
    require_values(saved, {
        "queue": {"now": 7 * MS, "pass": 7 * MS, "count": 1, "budget": 3, "chain": 100},
        "loop": {**time, "real.now": 40 * MS, "real.count": 1, "step": 10 * MS, "cap": 250 * MS},
        "array": {**parts, "section.number": 0, f"{beat}.callback": 1},
        "world": {**time, **parts, "section.number": 3, f"{beat}.callback": 1 + 7},
    })


def verify_widths(page: Page, header: str) -> None:
    def widths(table: str) -> list[tuple[int, int]]:
        body = re.findall(rf"#define {table}_FIELDS\(.*?\n\n", header, re.S)[0].split("\n", 1)[1]
        return [pair for inner, narrow, wide in
                re.findall(r"(\w+)_FIELDS\(|F\(\S+ +(\d), (\d),", body)
                for pair in (widths(inner) if inner else [(int(narrow), int(wide))])]

    for of, wanted in (("node", widths("CONTEXT") + widths("NODE")), ("clock", widths("CLOCK")),
                       ("owner", widths("OWNER"))):
        require([row[2:] for row in page.entry(of)] == wanted, f"the widths in the entry: {of}")
    require([width([field]) for field in page.fields("L4")] == [wide for _, wide in widths("TIME")],
            "the widths in a loop's record")


def main(source: Path) -> None:
    page = Page((source / "man/gamesched-records.5").read_text())
    verify_meanings_1(page, verify_all(source, 1, page))
    verify_meanings_2(page, verify_all(source, 2, page))
    verify_meanings_3(page, verify_all(source, 3, page))
    verify_meanings_4(page, verify_all(source, 4, page))
    verify_widths(page, (source / "lib/record/fields.h").read_text())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
