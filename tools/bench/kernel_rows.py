"""The rows on running a kernel: the access checker's cost, and the simulator's speed."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from measure import HERE, Bench, Row, Word, at_least, at_most, duration, need_program

ELEMS = 4304  # a multiple of the product's width
AXPY_ACCESSES = 3  # for each element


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


def time_element(time_passes: Callable[[int], float], passes: int) -> float:
    """Start-up is taken off by timing a single pass as well."""
    many, one = (min(time_passes(n) for _ in range(3)) for n in (passes + 1, 1))
    return (many - one) / (ELEMS * passes)


def time_kernel(bench: Bench, loop: Loop, passes: int, **kernel: str) -> float:
    for suffix in "chS":
        bench.write(f"{loop.name}.{suffix}", (HERE / f"{loop.name}.{suffix}").read_text())
    fields = [*loop.fields, number("passes", passes)]
    test = {"name": loop.name, "codelet": "custom", "fields": fields, **kernel}
    spec = bench.write("loop.yaml", json.dumps({"tests": [test]}))
    return bench.batch(1, "run", spec, "--no-golden").seconds


def time_plain(bench: Bench, loop: Loop, passes: int, *wrapper: Word) -> float:
    words = *wrapper, bench.program("plain_loops"), loop.name, ELEMS
    return time_element(lambda n: bench.run(*words, n).seconds, passes)


def time_memcheck(bench: Bench, loop: Loop, passes: int) -> float:
    return time_plain(bench, loop, passes, need_program("valgrind", "valgrind"), "-q")


def checker(bench: Bench) -> Iterator[Row]:
    ours = time_element(lambda n: time_kernel(bench, AXPY, n, source="axpy.c", entry="axpy"), 20_000)
    work, shown = "A checked load or store, in a user's axpy", duration(ours / AXPY_ACCESSES)
    plain = time_plain(bench, AXPY, 200_000)
    yield at_most(work, shown, f"unchecked: {duration(plain / AXPY_ACCESSES)}", ours / plain, 25)
    theirs = time_memcheck(bench, AXPY, 10_000)
    yield at_least(work, shown, f"memcheck: {duration(theirs / AXPY_ACCESSES)}", theirs / ours, 1)


def simulator(bench: Bench) -> Iterator[Row]:
    def row(work: str, loop: Loop, entry: str, issues: float, passes: int, target: float) -> Row:
        """`issues` counts the instructions for an element, and a bundle counts as one."""
        kernel = {"source": f"{loop.name}.S", "entry": entry}
        # Once against the C loop, to show that it does the same work.
        reference = {"reference": loop.name, "reference-source": f"{loop.name}.c"}
        time_kernel(bench, loop, 3, **kernel, **reference)
        ours = time_element(lambda n: time_kernel(bench, loop, n, **kernel), passes)
        theirs = time_memcheck(bench, loop, passes)
        shown = f"{duration(ours)}; {issues / ours / 1e6:.0f} M instructions/s"
        return at_least(work, shown, f"memcheck: {duration(theirs)}", theirs / ours, target)

    yield row("An element of axpy, simulated in a scalar loop", AXPY, "scalar", 6, 10_000, 1)
    yield row("An element of axpy, simulated in a bundled `rpt` loop", AXPY, "bundled", 1.5, 10_000, 2)
    yield row("An element of a matrix product, simulated in an AMP loop", PRODUCT, "on_amp", 1, 2_000, 1)
