"""The rows on the work after a run: coverage, shrinking, and reviewing changed golden lines."""

import json
import math
import os
import re
from collections.abc import Iterator

import workload
from kernel_rows import floats, number
from measure import HERE, Bench, Failure, Row, duration
from scale_rows import MILLION, memory

ROUNDS = 5
TAIL_BUG = """struct s { const float *x; float *y; unsigned n; };
void reference(const struct s *v, unsigned worker, unsigned workers)
{ for (unsigned i = 0; i < v->n; i++) v->y[i] = v->x[i] + v->x[i]; }
void kernel(const struct s *v, unsigned worker, unsigned workers)
{
    for (unsigned i = 0; i < v->n; i++)
        v->y[i] = 2 * v->x[i];
    if (v->n > LIMIT && v->n % 4)
        v->y[v->n - 1] = v->x[v->n - 1];
}
"""
VERTEX = """#include <poplar/Vertex.hpp>
struct Axpy : poplar::Vertex {
  poplar::Input<poplar::Vector<float>> x;
  poplar::InOut<poplar::Vector<float>> y;
  unsigned n, passes;
  bool compute() {
    for (unsigned pass = 0; pass < passes; pass++)
      for (unsigned i = 0; i < n; i++)
        y[i] += 2 * x[i];
    return true;
  }
};
"""


def coverage(bench: Bench) -> Iterator[Row]:
    for name in "axpy.c", "axpy.h", "axpy.S":
        bench.write(name, (HERE / name).read_text())
    bench.write("Axpy.cpp", VERTEX)
    kernels = {
        "C": {"source": "axpy.c", "entry": "axpy"},
        "C++": {"source": "Axpy.cpp", "class": "Axpy"},
        "assembly": {"source": "axpy.S", "entry": "scalar"},
    }
    for language, kernel in kernels.items():
        for n_elems, n_cases, passes in (58, 20_000, 1), (4304, 1, 20_000):
            fields = [floats("x", "in", n_elems), floats("y", "inout", n_elems)]
            fields += [number("n", n_elems), number("passes", passes)]
            test = {"name": "t", "codelet": "custom", "matrix": {"seed": f"1..{n_cases}"}, "fields": fields, **kernel}
            words = "run", bench.write("covered.yaml", json.dumps({"tests": [test]})), "--no-golden", "-j1"
            plain = counted = math.inf
            for _ in range(ROUNDS):
                plain = min(plain, bench.batch(n_cases, *words).seconds)
                counted = min(counted, bench.batch(n_cases, *words, "--coverage", "c.info").seconds)
            work = f"`--coverage` of {language}, " + (f"{n_cases:,} small cases" if passes == 1 else "one long loop")
            added = counted / plain - 1
            yield Row(work, duration(counted), f"without: {duration(plain)}", f"{added:+.0%}", "≤ +30%", added <= 0.3)


def shrink(bench: Bench) -> Iterator[Row]:
    bench.write("tail.c", TAIL_BUG)
    cores = os.sched_getaffinity(0)
    for limit, smallest in (0, 1), (4296, 4297):
        fields: list[dict[str, str | int]] = [
            {"name": "x", "role": "in", "type": "float", "shape": "$n"},
            {"name": "y", "role": "out", "type": "float", "shape": "$n"},
            {"name": "n", "type": "uint", "value": "$n"},
        ]
        test = {"name": "t", "codelet": "custom", "source": "tail.c", "entry": "kernel", "reference": "reference",
                "defines": {"LIMIT": limit}, "matrix": {"n": [4301]}, "fields": fields}
        spec = bench.write("tail.yaml", json.dumps({"tests": [test]}))
        bench.tilecheck("run", spec, "--no-golden", "--out", f"tail-{limit}", status=1)
        os.sched_setaffinity(0, {min(cores)})
        try:
            done = bench.tilecheck("shrink", f"tail-{limit}")
        finally:
            os.sched_setaffinity(0, cores)
        tries = re.search(r"in (\d+) tries", done.output)
        if not tries or f"[{smallest}]" not in done.output.replace('"', ""):
            raise Failure(f"shrink should have reached n={smallest}:\n{done.output[:2000]}")
        work = f"Shrinking n=4301 to n={smallest}, on one core"
        yield Row(work, f"{duration(done.seconds)}; {int(tries[1]):,} tries", "", "", "≤ 5 s", done.seconds <= 5)


def review(bench: Bench) -> Iterator[Row]:
    spec = workload.spec(MILLION).replace("suite: small", "suite: reviewed")  # other groups' specs lie beside it
    suite = [bench.write("million.yaml", spec), "--golden", "golden-review"]
    first = bench.batch(MILLION, "regen", *suite, out="reviewed/old")
    changed = spec.replace("    matrix:", "    fill: iota\n    matrix:")
    for work, text, said in [
        ("A million changed lines", changed, "Old values are from reviewed/old"),
        ("A million renamed lines", spec.replace("name: rows", "name: new"), "1000000 renamed and same"),
    ]:
        bench.write("million.yaml", text)
        done = bench.batch(MILLION, "regen", *suite, "--dry-run", out="reviewed/new", weigh=True)
        if said not in done.output or "No stored run" in done.output:
            raise Failure(f"regen should have said '{said}':\n{done.output}")
        against = f"the first `regen`: {duration(first.seconds)}"
        yield Row(f"{work}, reviewed", duration(done.seconds), against, f"{done.seconds / first.seconds:.1f} times as long", "", None)
        yield memory(f"{work}, reviewed", done.peak_bytes, 200e6)
