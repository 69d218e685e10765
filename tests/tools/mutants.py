#!/usr/bin/python3
"""Tests the tests: flips each comparison and drops each statement in lib/, one at a time.

All mutants are compiled into one copy of the library, and the environment switches one on.  A
first run without any finds which Check suites reach which mutants.  Each mutant then meets only
those, the quickest first and the model last, until one fails or hangs.
"""

import argparse
import hashlib
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from mutate import Finder, Mutant, instrument
from sources import TOOLS, TOP, library_files, listed

BUILD = TOP / ".build" / "mutants"
COPY = BUILD / "copy"
LAST_SURVIVORS = BUILD / "last-survivors"
PASS_MARK = 95
# Every survivor sits through the whole of the model, so it gets a short run and no shrinking.
MODEL_OPTIONS = ["-n", "2000000", "-t", "0"]
CC = shlex.split(os.environ.get("CC", "cc"))


class CompileError(Exception):
    pass


@dataclass
class Killer:
    """A Check suite, or the model."""
    name: str
    command: list[str]
    seconds: float = 0  # of processor time, without a mutant
    reaches: set[int] = field(default_factory=set)

    def environment(self, **more: str) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("CK_", "MUTANT"))}
        return {**inherited, "CK_FORK": "no", "CK_RUN_SUITE": self.name,
                "TMPDIR": str(BUILD / "scratch"), **more}

    def survey(self) -> None:
        log = BUILD / "reached"
        log.write_text("")
        before = processor_time()
        result = subprocess.run(self.command, env=self.environment(MUTANT_LOG=str(log)),
                                cwd=BUILD / "scratch", capture_output=True, text=True,
                                errors="replace")
        if result.returncode:
            sys.exit(f"mutants: {self.name} fails with no mutant:\n{result.stdout}{result.stderr}")
        self.seconds = processor_time() - before
        self.reaches = set(map(int, log.read_text().split()))

    def kills(self, number: int) -> bool:
        # The limit is on processor time, so that a busy machine does not pass for a hang.
        allowed = 0.25 + 4 * self.seconds
        environment = self.environment(MUTANT=str(number), MUTANT_MS=str(int(allowed * 1000)))
        with subprocess.Popen(self.command, env=environment, cwd=BUILD / "scratch",
                              stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL, start_new_session=True) as process:
            try:
                return process.wait(10 + 10 * allowed) != 0
            except subprocess.TimeoutExpired:  # it is blocked, or the hang is in a child
                os.killpg(process.pid, signal.SIGKILL)
                return True


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check_flags(option: str) -> list[str]:
    if not shutil.which("pkg-config") or subprocess.call(["pkg-config", "check"]):
        sys.exit("mutants: Check is missing (Debian: check pkg-config)")
    return shlex.split(subprocess.check_output(["pkg-config", option, "check"], text=True))


def run_compiler(*arguments: str | Path) -> bytes:
    result = subprocess.run([*CC, *arguments], cwd=COPY, capture_output=True)
    if result.returncode:
        raise CompileError(result.stderr.decode(errors="replace"))
    return result.stdout


def compile_file(source: Path, flags: list[str]) -> Path:
    """An object is named after all that went into it, so one that exists is up to date."""
    name = source.relative_to(COPY)
    digest = hashlib.sha256(repr([CC, flags]).encode() + run_compiler(*flags, "-E", name))
    target = BUILD / "objects" / f"{digest.hexdigest()}.o"
    if not target.exists():
        run_compiler(*flags, "-c", name, "-o", target.with_suffix(".part"))
        target.with_suffix(".part").rename(target)
    return target


def build(pool: ThreadPoolExecutor) -> list[Killer]:
    # At -O1, or with no pattern in it, a variable can get the value that a mutant withheld.
    flags = ["-std=c11", "-Og", "-ftrivial-auto-var-init=pattern", f'-DTOP_SRCDIR="{TOP}"',
             *listed("suite_includes", COPY), "-include", "tests/tools/switch.h",
             "-DSCHED_ASSERTIONS", "-fexceptions", *check_flags("--cflags")]
    library, suites, model = ([COPY / name for name in listed(f"{part}_sources", COPY)]
                              for part in ("library", "suite", "model"))
    library.append(COPY / "tests/tools/switch.c")
    sources = library + suites + model
    objects = dict(zip(sources, pool.map(lambda path: compile_file(path, flags), sources)))
    for stale in set((BUILD / "objects").iterdir()) - set(objects.values()):
        stale.unlink()
    run_compiler("-o", BUILD / "check", *(objects[path] for path in suites + library),
                 "-Wl,--wrap=_ck_assert_failed,--wrap=_mark_point", *check_flags("--libs"), "-lm")
    run_compiler("-o", BUILD / "model", *(objects[path] for path in model + library), "-lm")
    killers = [Killer(f"{path.parent.name}/{path.name}", [str(BUILD / "check")])
               for path in suites
               if re.search(r"^TEST(_EVERYWHERE)?\(", path.read_text(), re.MULTILINE)]
    return killers + [Killer("model", [str(BUILD / "model"), *MODEL_OPTIONS])]


def build_mutants(mutants: dict[int, Mutant], sources: dict[str, str],
                  pool: ThreadPoolExecutor) -> list[Killer]:
    """Takes the mutants that do not compile out of the dictionary."""
    while True:
        for file, source in sources.items():
            own = {number: mutant for number, mutant in mutants.items() if mutant.file == file}
            (COPY / file).write_text(instrument(source, own))
        try:
            return build(pool)
        except CompileError as error:
            places = re.findall(r"(lib/[\w./-]+):(\d+):\d+: error", str(error))
            refused = [n for n, m in mutants.items() if (m.file, str(m.line)) in places]
            if not refused:
                sys.exit(f"mutants: the build fails:\n{error}")
            for number in refused:
                print(f"does not compile, left out: {mutants.pop(number).key}")


def copy_tree() -> None:
    for directory in (COPY, BUILD / "scratch"):
        shutil.rmtree(directory, ignore_errors=True)
    for name in ("include", "lib", "tests"):
        shutil.copytree(TOP / name, COPY / name, copy_function=shutil.copyfile)
    for name in ("objects", "scratch"):
        (BUILD / name).mkdir(exist_ok=True)


def explained_keys() -> set[str]:
    explained: set[str] = set()
    waiting: list[str] = []
    for line in (TOOLS / "survivors.txt").read_text().splitlines():
        if line.startswith("lib/"):
            waiting.append(line.rstrip())
        elif line[:1].isspace() and line.strip():
            explained.update(waiting)
            waiting = []
        elif waiting:
            break
    if waiting:
        sys.exit(f"mutants: survivors.txt gives no reason for {waiting[-1]}")
    return explained


def hunt(mutants: dict[int, Mutant], killers: list[Killer], pool: ThreadPoolExecutor) -> list[int]:
    """Returns the survivors."""
    def first_killer(number: int) -> str | None:
        return next((k.name for k in killers if number in k.reaches and k.kills(number)), None)

    numbers = list(mutants)
    for killer in killers:
        killer.survey()
    killers.sort(key=lambda killer: (killer.name == "model", killer.seconds))
    slowest = sorted(killers, key=lambda killer: -killer.seconds)[:8]
    seconds = sum(killer.seconds for killer in killers)
    print(f"{len(numbers)} mutants; the tests take {seconds:.1f} s, above all",
          ", ".join(f"{k.name} {k.seconds:.2f}" for k in slowest), flush=True)
    survivors = []
    kills: Counter[str] = Counter()
    for done, (number, name) in enumerate(zip(numbers, pool.map(first_killer, numbers)), 1):
        if name:
            kills[name] += 1
        else:
            survivors.append(number)
            print(f"survives: {mutants[number].key}", flush=True)
        if done % 100 == 0:
            print(f"{done} tried, {len(survivors)} survive", flush=True)
    if kills:
        print("killed by:", ", ".join(f"{name} {count}" for name, count in kills.most_common()))
    return survivors


def report(tried: list[Mutant], survivors: list[Mutant], explained: set[str], score: bool) -> bool:
    unexplained = [mutant for mutant in survivors if mutant.key not in explained]
    for mutant in unexplained:
        print(f"{mutant.key}\t(line {mutant.line})")
    for mutant in tried:
        if mutant.key in explained and mutant not in survivors:
            print(f"killed, so needs no place in survivors.txt: {mutant.key}")
    killed = len(tried) - len(survivors)
    print(f"{killed} of {len(tried)} killed ({100 * killed / len(tried):.1f}%);"
          f" {len(survivors)} survive, {len(unexplained)} of them unexplained")
    if score and 100 * killed < PASS_MARK * len(tried):
        print(f"mutants: fewer than {PASS_MARK}% were killed")
        return False
    return not unexplained


def files_named(name: str) -> list[str]:
    """Takes a file or a folder, with or without the folders that lead to it."""
    part = f"/{Path(name).as_posix().removeprefix(f'{TOP}/')}/"
    return [file for file in library_files(TOP) if part in f"/{file}/"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE",
                        help="only these files or folders of lib/, such as queue/pass.c or order")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--survivors", action="store_true",
                        help="only those that survived when last tried, with no pass mark")
    parser.add_argument("--list", action="store_true", help="print the mutants, and run nothing")
    arguments = parser.parse_args()
    for name in arguments.files:
        if not files_named(name):
            parser.error(f"there is no {name} in lib/")
    arguments.files = [file for name in arguments.files for file in files_named(name)]
    if arguments.jobs < 1:
        parser.error("at least one job is needed")
    if arguments.survivors and not LAST_SURVIVORS.exists():
        parser.error("no earlier run has left its survivors")
    return arguments


def main() -> bool:
    arguments = parse_arguments()
    explained = explained_keys()
    last = set(LAST_SURVIVORS.read_text().splitlines() if LAST_SURVIVORS.exists() else [])
    # Every mutant is built even if few are tried, so that the next run can reuse the objects.
    sources = {file: (TOP / file).read_text() for file in library_files(TOP)}
    mutants = dict(enumerate(m for file in sources for m in Finder(file, sources[file]).find()))
    keys = {mutant.key for mutant in mutants.values()}
    chosen = [number for number, mutant in mutants.items()
              if mutant.file in (arguments.files or sources)
              and (mutant.key in last or not arguments.survivors)]
    if arguments.list or not chosen:
        print("\n".join(mutants[number].key for number in chosen) or "no mutants to try")
        return bool(chosen or arguments.survivors)
    for key in sorted(explained - keys):
        print(f"no such mutant, so needs no place in survivors.txt: {key}")
    copy_tree()
    pool = ThreadPoolExecutor(arguments.jobs)
    try:
        killers = build_mutants(mutants, sources, pool)
        chosen = [number for number in chosen if number in mutants]
        alive = hunt({number: mutants[number] for number in chosen}, killers, pool)
        survivors = [mutants[number] for number in alive]
    finally:
        pool.shutdown(cancel_futures=True)
    tried = [mutants[number] for number in chosen]
    last = (last & keys) - {m.key for m in tried} | {m.key for m in survivors}
    LAST_SURVIVORS.write_text("".join(f"{key}\n" for key in sorted(last)))
    return report(tried, survivors, explained, score=not arguments.survivors)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
