"""Small programs over a few kernels, with references in Python."""

import json
import os
import subprocess
import textwrap

from workspace import WorkspaceTest

KERNELS = """
#include <stdint.h>
#include <tilecheck/half.h>
struct floats { const float *from; float *to; unsigned n; };
struct shorts { uint16_t *to; unsigned n; };
struct rows { tc_rows from; float *to; };
TC_KERNEL(sum, struct floats)
{
    float total = 0;
    for (unsigned i = 0; i < v->n; i++)
        total += v->from[i];
    v->to[0] = total;
}
TC_KERNEL(twice, struct floats)
{
    for (unsigned i = worker; i < v->n; i += workers)
        v->to[i] = FACTOR * v->from[i];
}
TC_KERNEL(count, struct shorts)
{
    for (unsigned i = 0; i < v->n; i++)
        v->to[i] = (uint16_t)(i + 1);
}
TC_KERNEL(merge, struct shorts) /* keeps n of the word's other 16 bits */
{
    volatile uint32_t *word = (volatile uint32_t *)v->to;
    *word = (*word & v->n << 16) | 7;
}
TC_KERNEL(sum_rows, struct rows)
{
    for (unsigned r = 0; r < v->from.count; r++) {
        v->to[r] = 0;
        for (unsigned i = 0; i < v->from.row[r].length; i++)
            v->to[r] += ((const float *)v->from.row[r].data)[i];
    }
}
"""

ASSEMBLY = """
.text
.worker
.globl negate
negate:
    ld32 $m0, $mvertex_base, 0
    ld32 $m1, $mvertex_base, 1
    ld32 $m2, $mvertex_base, 2
    bri 2f
1:  ld32step $a0, $mzero, $m0+=, 1
    f32sub $a0, $azero, $a0
    st32step $a0, $mzero, $m1+=, 1
2:  brnzdec $m2, 1b
    exitz $mzero
"""

CLASSES = """
#include <poplar/Vertex.hpp>
using namespace poplar;
template <class T> struct Add : MultiVertex {
    Input<Vector<T, VectorLayout::SPAN, 8>> from;
    InOut<Vector<T>> to;
    bool compute(unsigned worker)
    {
        for (unsigned i = worker; i < from.size(); i += numWorkers())
            to[i] += from[i];
        return true;
    }
};
"""


def tensor(name, role, shape, where="tile: 0", type="float"):
    fill = ", fill: iota" if role in ("in", "inout") else ""
    return f"{{name: {name}, role: {role}, type: {type}, shape: {shape}, {where}{fill}}}"


def vertex(entry, source, target, n, keys=""):
    return (f"{{entry: {entry}, {keys} fields: [{{name: from, role: in, of: '{source}'}}, "
            f"{{name: to, role: out, of: '{target}'}}, {{name: n, type: uint, value: {n}}}]}}")


def compute(*vertices):
    return f"{{compute: [{', '.join(vertices)}]}}"


def copy(source, target, keys=""):
    return f"{{copy: {{from: '{source}', to: '{target}', {keys}}}}}"


SUM_TENSORS = [tensor("x", "in", 16, "tiles: 0..3"), tensor("parts", "scratch", 4, "tiles: 0..3"),
               tensor("gathered", "scratch", 4), tensor("total", "out", 1)]


def sum_steps(n=4, parts="0..3"):
    return [compute(vertex("sum", "x[4 * $i : 4 * $i + 4]", "parts[$i]", n, f"for: {{i: {parts}}},")),
            copy("parts", "gathered"), compute(vertex("sum", "gathered", "total", 4))]


class NumpyTest(WorkspaceTest):
    def numpy(self, script):
        """Runs a script in the workspace with tilecheck's Python, and reads the JSON that it prints."""
        done = subprocess.run(
            [os.environ.get("PYTHON") or "python3", "-c", "import json, numpy as np\n" + textwrap.dedent(script)],
            cwd=self.dir, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, "these tests need numpy; run `make setup test`\n" + done.stderr)
        return json.loads(done.stdout or "null")

    def case(self, *args, status=1):
        (case,) = self.results("run", "--no-golden", *args, status=status).values()
        return case

    def refusal(self, *args, env=None):
        return self.tilecheck("run", "--no-golden", *args, status=2, env=env).stderr

    def finding(self, kind, *args):
        findings = self.case(*args)["findings"]
        self.assertIn(kind, [it["kind"] for it in findings], findings)
        return next(it for it in findings if it["kind"] == kind)


class ProgramTest(NumpyTest):
    def setUp(self):
        super().setUp()
        self.write("spec/k.c", KERNELS)
        self.write("spec/k.S", ASSEMBLY)
        self.write("spec/k.cpp", CLASSES)

    def program(self, tensors, steps, returns=None, keys=(), factor=2):
        """Writes spec/p.yaml, whose step N is on line 8 + N. `returns` is the reference's dict."""
        if returns:
            self.write("spec/ref.py", f"import numpy as np\ndef f(x=None, y=None, **rest):\n    return {returns}\n")
            keys = [*keys, "reference: ref.py:f"]
        self.write("spec/p.yaml", "\n".join([
            "tests:", "  - name: t", "    codelet: program", "    source: k.c",
            f"    defines: {{FACTOR: {factor}}}", f"    tensors: [{', '.join(tensors)}]", "    steps:",
            *(f"      - {step}" for step in steps), *(f"    {key}" for key in keys)]).encode())

    def sum(self, **changes):
        self.program(SUM_TENSORS, sum_steps(**changes), "{'total': x.sum()}")
