"""Tests of a kernel in assembly that adds STEP, or else 1, to each word of x, giving y."""

from workspace import WorkspaceTest

ADD = """
#ifndef STEP
#define STEP 1
#endif
.globl add_step
add_step:
    ld32 $m0, $mvertex_base, $mzero, 0
    ld32 $m1, $mvertex_base, $mzero, 1
    ld32 $m2, $mvertex_base, $mzero, 2
    bri 2f
1:  ld32step $m3, $mzero, $m0+=, 1
    add $m3, $m3, STEP
    st32step $m3, $mzero, $m1+=, 1
2:  brnzdec $m2, 1b
    exitz $mzero
"""
ADD_IN_C = """
struct s { const unsigned *x; unsigned *y; unsigned n; };
void %s(const struct s *v, unsigned worker, unsigned workers)
{
    for (unsigned i = 0; i < v->n; i++)
        v->y[i] = v->x[i] + 1;
}
"""
FIELDS = """[{name: x, role: in, type: uint, shape: 5}, {name: y, role: out, type: uint, shape: 5},
             {name: n, type: uint, value: 5}]"""


class AssemblyTest(WorkspaceTest):
    def setUp(self):
        super().setUp()
        self.write("spec/k.S", ADD)
        self.write("spec/ref.c", ADD_IN_C % "in_c")

    def spec(self, keys, fields=FIELDS):
        self.write("spec/k.yaml",
                   f"tests:\n  - {{name: t, codelet: custom, {keys},\n     fields: {fields}}}\n".encode())

    def case(self, *args, status=0):
        (case,) = self.results("run", "--no-golden", *args, status=status).values()
        return case

    def refusal(self):
        return self.tilecheck("run", "--no-golden", status=2).stderr
