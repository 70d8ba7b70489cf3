"""The rows on running a kernel: the access checker's cost, and the simulator's speed."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from measure import HERE, Bench, Row, Word, at_least, at_most, duration, need_program

ELEMS = 4304  # a multiple of the product's width
AXPY_ACCESSES = 3  # for each element
ROUNDS = 7

# What times a given number of passes, and how many to time. A single pass stands for start-up.
Side = tuple[Callable[[int], float], int]


@dataclass
class Loop:
    """NAME.c and NAME.S do the same work. Their last field is the number of passes."""

    name: str
    fields: list[dict[str, str | int]]


def floats(name: str, role: str, count: int, **keys: int) -> dict[str, str | int]:
    return {"name": name, "role": role, "type": "float", "shape": count, "align": 8, **keys}


def number(name: str, value: int) -> dict[str, str | int]:
    return {"name": name, "type": "uint", "value": value}


AXPY = Loop("axpy", [floats("x", "in", ELEMS), floats("y", "inout", ELEMS), number("n", ELEMS)])
PRODUCT = Loop(
    "product",
    [
        floats("x", "in", ELEMS, overread=40),
        floats("w", "in", 64),
        floats("y", "out", ELEMS),
        number("n_rows", ELEMS // 8),
    ],
)


def time_elements(*sides: Side) -> list[float]:
    """The sides take turns, so that a slow spell of the machine is not charged to one of them."""
    rounds = [[(run(passes + 1), run(1)) for run, passes in sides] for _ in range(ROUNDS)]
    return [
        (min(many for many, _ in times) - min(one for _, one in times)) / (ELEMS * passes)
        for times, (_, passes) in zip(zip(*rounds), sides)
    ]


def time_kernel(bench: Bench, loop: Loop, passes: int, **kernel: str) -> float:
    for suffix in "chS":
        bench.write(f"{loop.name}.{suffix}", (HERE / f"{loop.name}.{suffix}").read_text())
    fields = [*loop.fields, number("passes", passes)]
    test = {"name": loop.name, "codelet": "custom", "fields": fields, **kernel}
    spec = bench.write("loop.yaml", json.dumps({"tests": [test]}))
    return bench.batch(1, "run", spec, "--no-golden").seconds


def checked(bench: Bench, loop: Loop, passes: int, **kernel: str) -> Side:
    return lambda n: time_kernel(bench, loop, n, **kernel), passes


def plain(bench: Bench, loop: Loop, passes: int, *wrapper: Word) -> Side:
    words = *wrapper, bench.program("plain_loops"), loop.name, ELEMS
    return lambda n: bench.run(*words, n).seconds, passes


def memcheck(bench: Bench, loop: Loop, passes: int) -> Side:
    return plain(bench, loop, passes, need_program("valgrind", "valgrind"), "-q")


def checker(bench: Bench) -> Iterator[Row]:
    ours, alone, theirs = time_elements(
        checked(bench, AXPY, 20_000, source="axpy.c", entry="axpy"),
        plain(bench, AXPY, 200_000),
        memcheck(bench, AXPY, 10_000),
    )
    work, shown = "A checked load or store, in a user's axpy", duration(ours / AXPY_ACCESSES)
    yield at_most(work, shown, f"unchecked: {duration(alone / AXPY_ACCESSES)}", ours / alone, 25)
    yield at_least(work, shown, f"memcheck: {duration(theirs / AXPY_ACCESSES)}", theirs / ours, 1)


def simulator(bench: Bench) -> Iterator[Row]:
    def row(work: str, loop: Loop, entry: str, issues: float, passes: int, target: float) -> Row:
        """`issues` counts the instructions for an element, and a bundle counts as one."""
        kernel = {"source": f"{loop.name}.S", "entry": entry}
        # Once against the C loop, to show that it does the same work.
        reference = {"reference": loop.name, "reference-source": f"{loop.name}.c"}
        time_kernel(bench, loop, 3, **kernel, **reference)
        ours, theirs = time_elements(checked(bench, loop, passes, **kernel), memcheck(bench, loop, passes))
        shown = f"{duration(ours)}; {issues / ours / 1e6:.0f} M instructions/s"
        return at_least(work, shown, f"memcheck: {duration(theirs)}", theirs / ours, target)

    yield row("An element of axpy, simulated in a scalar loop", AXPY, "scalar", 6, 10_000, 1)
    yield row("An element of axpy, simulated in a bundled `rpt` loop", AXPY, "bundled", 1.5, 10_000, 2)
    yield row("An element of a matrix product, simulated in an AMP loop", PRODUCT, "on_amp", 1, 2_000, 1)


def ipu_path(bench: Bench) -> Iterator[Row]:
    bench.write("inline.c", (HERE / "axpy_inline.h").read_text())
    inline = {"source": "inline.c", "entry": "axpy", "path": "ipu"}
    time_kernel(bench, AXPY, 3, **inline, **{"reference": "axpy", "reference-source": "axpy.c"})
    in_statement, in_file, compiled, portable = time_elements(
        checked(bench, AXPY, 5_000, **inline),
        checked(bench, AXPY, 5_000, source="axpy.S", entry="scalar"),
        checked(bench, AXPY, 500, source="axpy.c", entry="axpy", path="ipu"),
        checked(bench, AXPY, 10_000, source="axpy.c", entry="axpy"),
    )
    against = f"in an assembly file: {duration(in_file)}"
    yield at_most("An element of axpy, in inline assembly", duration(in_statement), against, in_statement / in_file, 1.2)
    against = f"the portable path: {duration(portable)}"
    yield at_most("An element of axpy, in C on the IPU path", duration(compiled), against, compiled / portable, 30)
