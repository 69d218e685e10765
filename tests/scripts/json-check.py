"""Feeds hostile names to programs/writer.c, and reads its output with a strict JSON parser."""
import codecs
import json
import random
import signal
import subprocess
import sys
from collections import Counter
from typing import Any, NoReturn

Row = dict[str, Any]


def same(got: object, wanted: object, what: str) -> None:
    if got != wanted:
        sys.exit(f"json: {what}: got {got!r}, wanted {wanted!r}")


def refuse(constant: str) -> NoReturn:
    sys.exit(f"json: {constant} is not JSON")


def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    same(len(dict(pairs)), len(pairs), "distinct keys")
    return dict(pairs)


def parse(output: bytes) -> Any:
    return json.loads(output.decode("utf-8"), parse_constant=refuse, object_pairs_hook=unique)


def run(mode: str, names: list[bytes]) -> bytes:
    return subprocess.run([sys.argv[1], mode], input=b"".join(name + b"\n" for name in names),
                          stdout=subprocess.PIPE, check=True).stdout


def hostile_names() -> list[bytes]:
    pick = random.Random(1)
    usable = [byte for byte in range(1, 256) if byte != 10]
    names = [b"", b'"},{"', b"\\", b"\\u0041", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xc0\xaf"]
    names += [text.encode() for text in ("\u2028\u202e", "\u65e5" * 300, "\U0001f600", "e\u0301")]
    names += [bytes([byte]) for byte in usable]
    names += [bytes(pick.choices(usable[100:], k=40)) for _ in range(100)]
    return names + [b"leak"] * 5


def one_mark_a_byte(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return "\ufffd", error.start + 1


def verify_dump(names: list[bytes], texts: list[str]) -> None:
    clock: Row = {"parent": None, "time": 0, "scale": [1, 1], "paused": False, "holds": 0,
                  "fraction": 0}
    roots = [{**clock, "clock": name} for name in ("real", "game")]
    same(parse(run("dump", [])), {"flicks_per_second": 705600000, "pending": 0, "nodes": [],
                                  "clocks": roots, "summary": []}, "no nodes")
    dump = parse(run("dump", names))
    same((dump["pending"], len(dump["nodes"])), (len(names), len(names)), "pending")
    rows = {row["end"]: row for row in dump["nodes"]}
    for end, text in enumerate(texts, 1):
        priority = (end - 1) % 256 - 128
        same(rows[end].pop("priority", None), priority or None, "a priority")
        same(rows[end], {"callback": text, "name": text, "owner": text, "clock": text,
                         "phase": "update", "state": "once", "end": end, "remaining": end,
                         "period": None, "ticks": None, "duration": end, "late": None,
                         "all_ticks": 0, "runs": 0, "policy": "catch-up", "cap": 1000, "depth": 0,
                         "set_aside": False, "owner_pauses": 0, "pauses_owner": False}, "a row")
    same(dump["clocks"],
         roots + [{**clock, "clock": text, "parent": "game"} for text in texts[::-1]], "the clocks")
    same(dump["summary"][0], {"callback": "leak", "count": 5}, "the commonest callback")
    shown = sum(count for _, count in Counter(names).most_common(32))
    same(dump["summary"][32:], [{"callback": "(others)", "count": len(names) - shown}], "the rest")


def verify_record() -> None:
    clock: Row = {"object": 0, "number": 1, "index": 0, "kind": "clock", "parent": None}
    owner: Row = {"object": 0, "number": 2, "index": 0, "kind": "owner", "pauses": 0}
    node: Row = {"object": 0, "number": 3, "index": 0, "kind": "node"}
    same(parse(run("record", [b"orc"])), {"flicks_per_second": 705600000, "parts": [
        {**clock, "parent": "game", "time": 0, "scale": [1, 1], "paused": False, "holds": 0,
         "anchor_age": 0, "anchor_time": 0, "anchor_fraction": 0},
        {**clock, "object": 1}, owner, {**owner, "object": 1},
        {**node, "owner": "0.2.0", "on": "0.1.0", "state": "once", "phase": "update",
         "remaining": 1, "duration": 1, "priority": -128},
        {**node, "object": 1, "owner": None, "state": "idle", "priority": 0}]}, "a record")


def verify_world() -> None:
    loop, *parts = parse(run("world", [b"orc"]))["parts"]
    same((loop["kind"], loop["game"]), ("loop", 0), "a world's time")
    same([(part["group"], part["object"], part["kind"]) for part in parts],
         [(7, i, kind) for kind in ("clock", "owner", "node") for i in (0, 1)], "a world's parts")
    same((parts[4]["owner"], parts[4]["on"]), ("7.0.2.0", "7.0.1.0"), "a world's links")


def verify_trace(names: list[bytes], texts: list[str]) -> None:
    metadata, *events = parse(run("trace", names))
    same(metadata["ph"], "M", "the first event")
    same([event["ts"] for event in events], [125 * (i + 1) for i in range(len(events))], "times")
    same(Counter(event.get("cat", "end") for event in events),
         {"arm": len(names) + 1, "run": len(names) + 3, "end": len(names) + 3, "cancel": 1},
         "events")
    slices = [event["name"] if event["ph"] == "B" else None
              for event in events if event["ph"] in "BE"]
    same(slices[:6], ["outer", "middle", "inner", None, None, None], "nested runs")
    same(slices[6:], [part for text in texts for part in (text, None)], "runs")
    for event, text in zip(events, texts):
        same(event["args"], {"node": text, "owner": text, "clock": text, "phase": "update"}, "args")


def verify_crash() -> None:
    crashed = subprocess.run([sys.argv[1], "crash"], input=b"", stdout=subprocess.PIPE, check=False)
    same(crashed.returncode, -signal.SIGABRT, "the end of the program")
    # The trace format lets the closing bracket be missing.
    events = parse(crashed.stdout + b"]")
    same("".join(event["ph"] for event in events), "Mi" + "BE" * 9 + "B", "events before a crash")


def main() -> None:
    codecs.register_error("bytewise", one_mark_a_byte)
    names = hostile_names()
    texts = [name.decode("utf-8", "bytewise") for name in names]
    verify_dump(names, texts)
    verify_record()
    verify_world()
    verify_trace(names, texts)
    verify_crash()


main()
