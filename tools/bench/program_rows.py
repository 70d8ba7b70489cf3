"""The rows on users' programs across all tiles, and on references in Python."""

import json
import os
from collections.abc import Iterator

from kernel_rows import floats, number
from measure import HERE, Bench, Row, at_least, at_most, duration, megabytes, need_program
from peer_rows import PYTEST

TILES, STEPS, SHARE = 1472, 10, 500
N_SMALL, SMALL_ELEMS = 20_000, 58


def whole_device(source: str, entry: str, share: int) -> str:
    """In turn, every tile runs a vertex and passes its results to the next."""
    tensors = [{"name": name, "role": "inout", "type": "float", "shape": [TILES, share], "tiles": "all"}
               for name in "xy"]
    fields = [{"name": "x", "role": "in", "of": "x[$i]"}, {"name": "y", "role": "inout", "of": "y[$i]"},
              number("n", share), number("passes", 1)]
    vertex = {"source": str(HERE / source), "entry": entry, "for": {"i": f"0..{TILES - 1}"}, "fields": fields}
    shift = [{"from": "y[:-1]", "to": "x[1:]"}, {"from": "y[-1]", "to": "x[0]"}]
    steps = [{"compute": [vertex]}, {"copy": shift}] * (STEPS // 2)
    return json.dumps({"tests": [{"name": "t", "codelet": "program", "tensors": tensors, "steps": steps}]})


def program(bench: Bench) -> Iterator[Row]:
    def measure(source: str, entry: str, share: int) -> tuple[float, int]:
        spec = bench.write("program.yaml", whole_device(source, entry, share))
        runs = [bench.batch(1, "run", spec, "--no-golden", weigh=True) for _ in range(4)][1:]
        return min(run.seconds for run in runs), max(run.peak_bytes for run in runs)

    for language, source, entry in ("C", "axpy.c", "axpy"), ("assembly", "axpy.S", "scalar"):
        tenth, tenth_bytes = measure(source, entry, SHARE)
        seconds, peak_bytes = measure(source, entry, 10 * SHARE)
        work = f"A program in {language}, with {megabytes(80 * TILES * SHARE)} on {TILES} tiles"
        yield at_most(work, duration(seconds), f"a tenth: {duration(tenth)}", seconds / tenth, 11)
        ratio = peak_bytes / tenth_bytes
        yield Row(f"{work}: memory", megabytes(peak_bytes), f"a tenth: {megabytes(tenth_bytes)}",
                  f"{ratio:.1f} times as much", "≤ 10", ratio <= 10)


def python(bench: Bench) -> Iterator[Row]:
    fields = [floats("x", "in", SMALL_ELEMS), floats("y", "inout", SMALL_ELEMS),
              number("n", SMALL_ELEMS), number("passes", 1)]
    test = {"name": "t", "codelet": "custom", "source": str(HERE / "axpy.c"), "entry": "axpy",
            "reference": f"{HERE}/axpy_reference.py:axpy", "seed": f"1..{N_SMALL}", "fields": fields}
    words = [bench.write("python.yaml", json.dumps({"tests": [test]})), "--golden", "golden-python", "-j1"]
    bench.run(need_program("cc", "gcc"), "-O1", "-shared", "-fPIC", HERE / "axpy.c", "-o", "axpy.so")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])  # or tilecheck's interpreter would have a second one
    try:
        theirs = bench.python(*PYTEST, HERE / "peer_axpy.py", n_cases=N_SMALL).seconds / N_SMALL
        bench.batch(N_SMALL, "regen", *words)
        ours = min(bench.batch(N_SMALL, "run", *words).seconds for _ in range(3)) / N_SMALL
    finally:
        os.sched_setaffinity(0, cores)
    work = f"A small case with a numpy reference, of {N_SMALL:,} on one core"
    yield at_least(work, duration(ours), f"pytest: {duration(theirs)}", theirs / ours, 5)
