"""The gdb command sched-list.  See gamesched-gdb(7).

It only reads memory, so it works on a core file, and it trusts nothing that it reads.
"""
import unicodedata
from typing import NamedTuple, Optional

import gdb

SECOND = 705600000
NEVER = 2**63 - 1
CLOCK_DEPTH = 16
LONGEST_NAME, LONGEST_CALLBACK = 64, 96

# A node's place and flags, as in queue/nest.h and queue/node.h.
TIMED, TICKS, PAUSED, ASIDE = range(4)
SEQ_BITS = 56
IN_FIXED, BY_TICKS, REPEATS, OWN_PAUSE, WITH_CLOCK, PAUSES_OWNER = 1, 2, 4, 8, 32, 64
# A queue's kind, as in private.h, and a slot's state and a link's sides, as in order/slot.h.
ROOT, SPLIT = 2, 3
PREV, NEXT = range(2)
RUNG_SLOTS, DEEPEST_RUNG = 64, 12

WRAPPERS = {"gamesched::loop": "sched_loop", "gamesched::clock": "sched_clock",
            "gamesched::clock_ref": "sched_clock", "gamesched::queue": "sched_queue",
            "gamesched::queue_ref": "sched_queue"}

TITLES = ["address", "callback", "name", "owner", "state", "end", "remaining", "period",
          "priority"]


class Row(NamedTuple):
    key: tuple[int, int, int]
    cells: list[str]


class Moment(NamedTuple):
    time: Optional[int]  # None if the clocks above are damaged
    stopped: bool


def escape(character: str) -> str:
    if character.isprintable() and character != "\\":
        try:
            character.encode(gdb.host_charset())
            return character
        except (UnicodeError, LookupError):
            pass
    if character == "\\":
        return "\\\\"
    return "".join(f"\\x{byte:02x}" for byte in character.encode("utf-8", "surrogateescape"))


def text_at(pointer: gdb.Value, longest: int = LONGEST_NAME) -> Optional[str]:
    """A name, safe for a terminal.  None if there is none, or its memory is gone."""
    address, raw = int(pointer), b""
    if not address:
        return None
    try:
        # Byte by byte, since the name may end where the memory does.
        while len(raw) <= longest and not raw.endswith(b"\0"):
            raw += bytes(gdb.selected_inferior().read_memory(address + len(raw), 1))
    except gdb.MemoryError:
        return None
    text = "".join(map(escape, raw[:-1].decode("utf-8", "surrogateescape")))
    return text if raw.endswith(b"\0") else text + "..."


def label(pointer: gdb.Value) -> str:
    """The name of an owner or a clock, or else its address."""
    if not pointer:
        return "-"
    try:
        return text_at(pointer["name"]) or hex(int(pointer))
    except gdb.MemoryError:
        return hex(int(pointer))


def callback_of(node: gdb.Value) -> str:
    """The symbol says more than the text given to sched_node_init(), which may be a variable.

    The C++ header's names say more than its symbols.
    """
    address, text = int(node["fn"]), text_at(node["fn_name"], LONGEST_CALLBACK) or ""
    symbol = node["fn"].format_string().partition(" <")[2]
    if symbol and not text.startswith("gamesched::"):
        return "".join(map(escape, symbol[:-1]))
    return text or (hex(address) if address else "-")


def pace_of(queue: gdb.Value) -> Optional[gdb.Value]:
    """That of the clock which a queue is part of."""
    if int(queue["kind"]) < ROOT:
        return None
    clock = (queue - int(queue["phase"])).cast(gdb.lookup_type("struct sched_clock").pointer())
    return clock["pace"]


def moment_of(queue: gdb.Value, depth: int = 0) -> Moment:
    """What sched__nest_time() gives without asking a source, and whether that time stands still."""
    try:
        pace = pace_of(queue)
        stands = pace is not None and not pace["rate"]["num"]
        if pace is None or not queue["parent"]:
            return Moment(int(queue["seen"]), stands)
        parent_at, local_at, fraction, num, den = (int(pace["rate"][field]) for field in (
            "parent_at", "local_at", "fraction", "num", "den"))
    except gdb.MemoryError:
        return Moment(None, False)
    above = moment_of(queue["parent"], depth + 1) if depth < CLOCK_DEPTH else Moment(None, False)
    if above.time is None or not den:
        return Moment(None, stands)
    passed = (max(above.time - parent_at, 0) * num + (fraction * den >> 32)) // den
    return Moment(min(local_at + passed, NEVER), stands or above.stopped)


def remaining(place: int, end: int, now: Optional[int]) -> Optional[int]:
    if place == PAUSED or end == NEVER:
        return max(end, 0)
    return None if now is None else min(max(end - now, 0), NEVER)


def seconds(flicks: Optional[int]) -> str:
    if flicks is None:
        return "?"
    if flicks == NEVER:
        return "never"
    whole, part = divmod(abs(flicks) * 10**6 // SECOND, 10**6)
    return f"{'-' if flicks < 0 else ''}{whole}.{part:06}"


def state_of(place: int, flags: int, owner: gdb.Value, stopped: bool) -> str:
    """As in dump.c.  Tick nodes on an Update queue go on when their clock stops."""
    if place == PAUSED:
        by_owner = owner and (owner["pauses"] or owner["pausing_nodes"] and ~flags & PAUSES_OWNER)
        if flags & (OWN_PAUSE | WITH_CLOCK) == WITH_CLOCK and not by_owner:
            return "clock-stopped"
        return "paused" if flags & OWN_PAUSE else "owner-paused"
    if stopped and flags & (BY_TICKS | IN_FIXED) != BY_TICKS:
        return "clock-stopped"
    if flags & BY_TICKS:
        return "each-tick" if flags & REPEATS else "after-ticks"
    return "periodic" if flags & REPEATS else "once"


def owner_of(node: gdb.Value) -> gdb.Value:
    """As in queue/owned.h.  It is null if the next node, through which it is found, is damaged."""
    after = node["owner_next"]
    is_sound = after and not damage_at(after["link"].address)
    address = int(after["owner_mix"]) ^ int(node) if is_sound else 0
    return gdb.Value(address).cast(gdb.lookup_type("struct sched_owner").pointer())


def row_of(node: gdb.Value, place: int, moment: Moment) -> Row:
    link = node["link"]
    flags, end, rank = int(link["flags"]), int(link["end"]), int(link["rank"])
    periodic = flags & (REPEATS | BY_TICKS) == REPEATS
    return Row(({TICKS: 0, PAUSED: 2}.get(place, 1), end, rank), [
        hex(int(node)),
        callback_of(node),
        text_at(node["name"]) or "-",
        label(owner_of(node)),
        state_of(place, flags, owner_of(node), moment.stopped),
        seconds(end) if place in (TIMED, ASIDE) else "-",
        "-" if flags & BY_TICKS else seconds(remaining(place, end, moment.time)),
        seconds(int(node["period"])) if periodic else "-",
        str(rank >> SEQ_BITS),
    ])


def is_pending(link: gdb.Value) -> bool:
    """The test of sched_tag_()."""
    address = int(link)
    return int(link["address_tag"]) == ((address ^ address >> 31) | 1) * 0x9e3779b1 & 0xffffffff


def damage_at(link: gdb.Value) -> Optional[str]:
    try:
        link.dereference().fetch_lazy()
    except gdb.MemoryError:
        return f"a link leads to {int(link):#x}, which cannot be read"
    if not is_pending(link):
        return f"node {int(link):#x} was freed or overwritten while pending"
    return None


def follow(link: gdb.Value, side: int, found: dict[int, gdb.Value], end: int) -> Optional[str]:
    """Adds a ring's links until it comes to the end.  Returns any damage that ended the walk."""
    while int(link) not in found:
        if damage_at(link):
            return damage_at(link)
        found[int(link)] = link
        link = link["side"][side]
        if int(link) == end:
            return None
    return f"the links make a cycle at node {int(link):#x}"


def in_ring(first: gdb.Value, end: gdb.Value, faults: list[str]) -> list[gdb.Value]:
    """The links from first round to end.  Those beyond any damage are reached backward."""
    found: dict[int, gdb.Value] = {}
    fault = follow(first, NEXT, found, int(end))
    if fault:
        faults.append(fault)
        if found or first != end:  # or else end itself is damaged
            follow(end["side"][PREV], PREV, found, int(end))
    return list(found.values())


def in_slots(slot: gdb.Value, faults: list[str], depth: int = 0) -> list[gdb.Value]:
    """The links at or under a slot."""
    try:
        if int(slot["state"]) == SPLIT and depth < DEEPEST_RUNG:
            rung = slot["to"]["rung"]
            if int(rung["parent"]) != int(slot.address):
                raise gdb.MemoryError
            backlog = rung["backlog"]
            links = in_ring(backlog["side"][NEXT], backlog.address, faults) if slot["count"] else []
            return links + [link for i in range(RUNG_SLOTS) if int(rung["used"]) >> i & 1
                            for link in in_slots(rung["slot"][i], faults, depth + 1)]
    except gdb.MemoryError:
        faults.append("its calendar was freed or overwritten")
        return []
    last = slot["to"]["last"]
    return in_ring(last, last, faults) if last else []


def in_tree(root: gdb.Value, faults: list[str]) -> list[gdb.Value]:
    """The links of a tree, but for those under any damage."""
    found: dict[int, gdb.Value] = {}
    waiting = [root] if root else []
    while waiting:
        link = waiting.pop()
        fault = (f"the links make a cycle at node {int(link):#x}" if int(link) in found
                 else damage_at(link))
        if fault:
            faults.append(fault)
            continue
        found[int(link)] = link
        waiting += [link["side"][side] for side in (0, 1) if link["side"][side]]
    return list(found.values())


def rows_of(queue: gdb.Value, faults: list[str]) -> list[Row]:
    node_type = gdb.lookup_type("struct sched_node").pointer()
    runner = queue["runner"].dereference() if queue["runner"] else queue["as"]["own"]
    orders = [queue["order"][place] for place in (TIMED, TICKS, PAUSED)]
    places = [in_slots(order["top"], faults) + in_tree(order["root"], faults) for order in orders]
    rows, moment = [], moment_of(queue)
    for place, links in enumerate(places + [in_tree(runner["aside"], faults)]):
        for link in links:
            node = link.cast(node_type)
            try:
                if node["queue"] == queue:
                    rows.append(row_of(node, place, moment))
                elif place != ASIDE:  # that tree serves all the queues of a phase
                    faults.append(f"node {int(node):#x} says that it is on another queue")
            except gdb.MemoryError:
                faults.append(f"node {int(node):#x} cannot be read")
    return sorted(rows)


def columns(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
               for c in text)


def write_table(lines: list[list[str]]) -> None:
    widths = [max(map(columns, column)) for column in zip(*lines)]
    for line in lines:
        cells = (cell + " " * (width - columns(cell)) for cell, width in zip(line, widths))
        gdb.write("  " + "  ".join(cells).rstrip() + "\n")


def list_queue(queue: gdb.Value, title: str, even_if_empty: bool) -> int:
    faults: list[str] = []
    rows, count = rows_of(queue, faults), int(queue["count"])
    if len(rows) != count:
        faults.append(f"the queue counts {count} nodes")
    if rows or faults or even_if_empty:
        gdb.write(f"{title}: {len(rows)} pending\n")
    if rows:
        shown = len(TITLES) - all(row.cells[-1] == "0" for row in rows)
        write_table([line[:shown] for line in [TITLES] + [row.cells for row in rows]])
    for fault in faults:
        gdb.write(f"  damaged: {fault}\n")
    return len(rows)


def describe(clock: gdb.Value) -> str:
    if not clock["loop"]:
        return "not attached"
    pace, moment = clock["pace"], moment_of(clock["update"].address)
    num, den = int(pace["num"]), int(pace["den"])
    facts = [f"time {seconds(moment.time)}"]
    if num != den:
        facts.append(f"scale {num}" + (f"/{den}" if den != 1 else ""))
    if pace["paused"]:
        facts.append("paused")
    if pace["holds"]:
        facts.append(f"holds {int(pace['holds'])}")
    if moment.stopped and not pace["paused"] and not pace["holds"]:
        facts.append("stopped")
    return ", ".join(facts)


def list_clock(clock: gdb.Value, depth: int, seen: set[int]) -> int:
    title = f"clock {label(clock)}"
    gdb.write(f"{title}: {describe(clock)}\n")
    total = sum(list_queue(clock[phase].address, f"{title}, {phase}", False)
                for phase in ("fixed", "update"))
    seen.add(int(clock))
    child = clock["children"]
    while child:
        try:
            if (int(child) in seen or depth == CLOCK_DEPTH
                    or child["update"]["parent"] != clock["update"].address):
                break
            total += list_clock(child, depth + 1, seen)
            child = child["next"]
        except gdb.MemoryError:
            break
    if child:
        gdb.write(f"{title}: damaged: the clocks under it lead to {int(child):#x}\n")
    return total


def pointer_to(expression: str) -> tuple[Optional[str], gdb.Value]:
    """The tag of the struct that an expression stands for, and a pointer to it."""
    value = gdb.parse_and_eval(expression)
    while value.type.strip_typedefs().code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_REF,
                                               gdb.TYPE_CODE_RVALUE_REF):
        value = value.referenced_value()
    tag = value.type.strip_typedefs().unqualified().tag
    if tag not in WRAPPERS:
        return tag, value.address
    queue = (value["game_"] if tag == "gamesched::loop" else value)["where_"]["queue"]
    if not queue:
        raise gdb.GdbError(f"sched-list: this {tag} is empty")
    # A loop starts with its game clock, and a clock with its Update queue.
    return WRAPPERS[tag], queue.cast(gdb.lookup_type(f"struct {WRAPPERS[tag]}").pointer())


class SchedList(gdb.Command):
    """List the pending nodes of a gamesched queue, clock or loop.
Usage: sched-list EXPRESSION
EXPRESSION is a struct sched_queue, sched_clock or sched_loop, its C++ wrapper,
or a pointer to one."""

    def __init__(self) -> None:
        super().__init__("sched-list", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        try:
            tag, pointer = pointer_to(argument) if argument.strip() else (None, None)
            if tag not in ("sched_queue", "sched_clock", "sched_loop") or pointer is None:
                raise gdb.GdbError("sched-list: give a queue, a clock or a loop in memory, "
                                   "or a pointer to one")
            if tag == "sched_queue":
                time = seconds(moment_of(pointer).time)
                list_queue(pointer, f"queue {int(pointer):#x}, time {time}", True)
                return
            roots = [pointer] if tag == "sched_clock" else [
                pointer[root].address for root in ("real", "game")]
            gdb.write(f"{sum(list_clock(root, 0, set()) for root in roots)} pending in all\n")
        except gdb.error as error:
            raise gdb.GdbError(f"sched-list: {error}") from error


SchedList()
