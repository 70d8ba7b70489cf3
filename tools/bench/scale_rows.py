"""The rows on tilecheck's own cost: the access checker, a whole device, a million cases."""

import json
import math
from collections.abc import Callable, Iterator
from statistics import median

import workload
from measure import HERE, Bench, Result, Row, at_least, duration, megabytes, need_program
from peer_rows import small_suite

AXPY_ELEMS = 4300
MILLION = 1_000_000


def at_most(work: str, ours: str, peer: str, ratio: float, target: float) -> Row:
    return Row(work, ours, peer, f"{ratio:.1f} times as long", f"≤ {target:g}", ratio <= target)


def memory(work: str, peak_bytes: int, limit_bytes: float) -> Row:
    target = f"≤ {megabytes(limit_bytes)}"
    return Row(f"{work}: memory", megabytes(peak_bytes), "", "", target, peak_bytes <= limit_bytes)


def time_access(time_passes: Callable[[int], float], passes: int) -> float:
    """Start-up is taken off by timing a single pass as well."""
    many, one = (min(time_passes(n) for _ in range(3)) for n in (passes + 1, 1))
    return (many - one) / (3 * AXPY_ELEMS * passes)


def time_kernel(bench: Bench, passes: int, **kernel: str) -> float:
    fields = [
        {"name": "x", "role": "in", "type": "float", "shape": AXPY_ELEMS, "align": 8},
        {"name": "y", "role": "inout", "type": "float", "shape": AXPY_ELEMS, "align": 8},
        {"name": "n", "type": "uint", "value": AXPY_ELEMS},
        {"name": "passes", "type": "uint", "value": passes},
    ]
    test = {"name": "axpy", "codelet": "custom", "fields": fields, **kernel}
    spec = bench.write("axpy.yaml", json.dumps({"tests": [test]}))
    return bench.batch(1, "run", spec, "--no-golden").seconds


def assembly_row(bench: Bench, entry: str, memcheck_seconds: float) -> Row:
    kernel = {"source": "axpy.S", "entry": entry}
    # Once against the C loop, to show that it does the same work.
    time_kernel(bench, 3, **kernel, **{"reference": "axpy", "reference-source": "axpy.c"})
    ours = 3 * time_access(lambda n: time_kernel(bench, n, **kernel), 10_000)
    work = f"An element of that axpy in {entry} assembly, simulated and checked"
    peer = f"memcheck: {duration(memcheck_seconds)}"
    return at_least(work, duration(ours), peer, memcheck_seconds / ours, 1)


def checker(bench: Bench) -> Iterator[Row]:
    for name in ("axpy.c", "axpy.h", "axpy.S"):
        bench.write(name, (HERE / name).read_text())
    program = bench.program("plain_axpy")
    ours = time_access(lambda n: time_kernel(bench, n, source="axpy.c", entry="axpy"), 20_000)
    plain = time_access(lambda n: bench.run(program, AXPY_ELEMS, n).seconds, 200_000)
    work = "A checked load or store, in a user's axpy"
    yield at_most(work, duration(ours), f"unchecked: {duration(plain)}", ours / plain, 25)
    valgrind = need_program("valgrind", "valgrind")
    theirs = time_access(lambda n: bench.run(valgrind, "-q", program, AXPY_ELEMS, n).seconds, 10_000)
    yield at_least(work, duration(ours), f"memcheck: {duration(theirs)}", theirs / ours, 1)
    for entry in ("scalar", "bundled"):
        yield assembly_row(bench, entry, 3 * theirs)


def device(bench: Bench) -> Iterator[Row]:
    def slice_and_update(shape: list[int]) -> tuple[float, int]:
        test = {"name": "device", "codelet": "dynamic-slice-update", "type": "half", "shape": shape}
        test |= {"dims": [0], "sizes": [1], "offsets": [13]}
        spec = bench.write("device.yaml", json.dumps({"tests": [test]}))
        runs = [bench.batch(1, "run", spec, "--no-golden", weigh=True) for _ in range(3)]
        return min(run.seconds for run in runs), max(run.peak_bytes for run in runs)

    shape = [15, 812, 512]
    seconds, peak_bytes = slice_and_update(shape)
    tensor_bytes = 2 * (math.prod(shape) + 2 * math.prod(shape[1:]))  # base, slice and update
    work = f"Slicing {megabytes(tensor_bytes)} on 1472 tiles"
    yield memory(work, peak_bytes, 6 * tensor_bytes + 50e6)
    longer, peak_bytes = slice_and_update([15, 812, 5120])
    work = f"Slicing {megabytes(10 * tensor_bytes)} on 1472 tiles"
    yield memory(work, peak_bytes, 60 * tensor_bytes + 50e6)
    yield at_most(work, duration(longer), f"a tenth: {duration(seconds)}", longer / seconds, 11)


def median_run(bench: Bench, n_cases: int, *words: str, out: str) -> Result:
    """The middle one of three by time, with the highest peak of them all."""
    runs = [bench.batch(n_cases, "run", *words, out=out, weigh=True) for _ in range(3)]
    return Result(median(run.seconds for run in runs), "", max(run.peak_bytes for run in runs))


def million(bench: Bench) -> Iterator[Row]:
    suite = small_suite(bench, MILLION // 10)
    tenth = median_run(bench, MILLION // 10, *suite, "-j1", out="a").seconds
    suite = [bench.write("million.yaml", workload.spec(MILLION)), "--golden", "golden-million"]
    regen = bench.batch(MILLION, "regen", *suite, weigh=True)
    one = median_run(bench, MILLION, *suite, "-j1", out="a")
    two = median_run(bench, MILLION, *suite, "-j2", out="b")
    work, ours = "A million small cases", duration(one.seconds)
    yield memory(f"{work}, `run` or `regen`", max(r.peak_bytes for r in (regen, one, two)), 200e6)
    yield at_most(f"{work}, `-j1`", ours, f"100,000: {duration(tenth)}", one.seconds / tenth, 11)
    speed_up = one.seconds / two.seconds
    yield at_least(f"{work}, `-j2`", duration(two.seconds), f"`-j1`: {ours}", speed_up, 1.7)

    show = min(bench.tilecheck("show", "a", workload.case_id(7777)).seconds for _ in range(3))
    inflate = bench.run("gzip", "--test", *(bench.folder / "a").glob("*.gz")).seconds
    peer = f"inflating the run: {duration(inflate)}"
    yield at_least("`show` of one case of the million", duration(show), peer, inflate / show, 10)

    def diff(work: str, status: int, target: float | None, *flags: str) -> Iterator[Row]:
        running = 2 * one.seconds
        done = bench.tilecheck("diff", "a", "b", *flags, status=status, weigh=True)
        peer = f"running both with `-j1`: {duration(running)}"
        yield at_least(work, duration(done.seconds), peer, running / done.seconds, target)
        yield memory(work, done.peak_bytes, 200e6)

    yield from diff("`diff` of two such runs, alike", 0, 2)
    bench.batch(MILLION, "run", *suite, "--set", "fill=iota", out="b")
    yield from diff("`diff` of two such runs, every case changed", 1, 2)
    yield from diff("The same, with `--json`", 1, None, "--json", "diff.json")
