"""`same-as`, `address`, and `tc_size` for the reference of a class."""

from programs import ASSEMBLY, CLASSES, NumpyTest
from workspace import kinds, notes

KERNELS = """
#include <tilecheck/kernel.h>
struct s { const float *x; float *y; unsigned n; };
TC_KERNEL(reverse, struct s) /* wrong in place */
{
    for (unsigned i = worker; i < v->n; i += workers)
        v->y[i] = v->x[v->n - 1 - i];
}
struct add { const float *from; float *to; };
TC_KERNEL(add, struct add)
{
    for (unsigned i = 0; i < tc_size(v->from + SHIFT); i++)
        v->to[i] += v->from[i];
}
"""
X, N = "{name: x, role: in, type: float, shape: 4}", "{name: n, type: uint, value: 4}"
SHARING = "{name: y, role: out, same-as: x}"


class FieldTest(NumpyTest):
    def custom(self, *fields, keys="source: k.S, entry: negate, reference: 'ref.py:negate'", shift=0):
        for name, text in ("k.c", KERNELS), ("k.S", ASSEMBLY), ("k.cpp", CLASSES):
            self.write(f"spec/{name}", text)
        self.write("spec/ref.py", "negate = lambda x: {'y': 0 - x}\nreverse = lambda x: {'y': x[::-1]}\n"
                                  "both = lambda x: {'x': x, 'y': x}\n")
        self.write("spec/s.yaml", f"tests:\n  - {{name: t, codelet: custom, defines: {{SHIFT: {shift}}}, {keys},\n"
                                  f"     fields: [{', '.join(fields)}]}}")


class SameAsTest(FieldTest):
    def test_assembly_works_in_place(self):
        for fields in [(X, SHARING), (X, "{name: y, role: out, type: float, shape: 4, align: 16, same-as: x}"),
                       ("{name: x, role: in, same-as: y, range: [1, 2]}", "{name: y, role: out, type: float, shape: 4}")]:
            self.custom(*fields, N)
            self.assertEqual(self.case(status=0)["notes"], [])
        self.assertIn("y: inout float[4]", self.tilecheck("show", "traces/latest", "s/t").stdout)

    def test_a_kernel_that_is_wrong_only_in_place(self):
        keys = "source: k.c, entry: reverse, reference: 'ref.py:reverse'"
        self.custom(X, "{name: y, role: out, type: float, shape: 4}", N, keys=keys + ", workers: 2")
        self.case(status=0)
        self.custom(X, SHARING, N, keys=keys)
        self.assertEqual(kinds(self.case()), {"mismatch"})
        self.custom(X, SHARING, N, keys=keys + ", workers: 2")
        self.assertIn("worker-race", kinds(self.case()))

    def test_data_goes_by_either_name(self):
        keys = "source: k.S, entry: negate, inputs: {x: [1, 2, 3, 4]}, expect: {y: [-1, -2, -3, %d]}"
        for last, status in (-4, 0), (4, 1):
            self.custom(X, SHARING, N, keys=keys % last)
            self.case(status=status)

    def test_a_class_works_in_place(self):
        self.custom("{name: from, shape: 3}", "{name: to, same-as: from}",
                    keys="source: k.cpp, class: Add<float>, inputs: {from: [1, 2, 3]}, expect: {to: [2, 4, 6]}")
        self.case(status=0)
        self.write("spec/k.cpp", CLASSES.replace("struct Add", 'struct [[poplar::constraint("elem(*from) != elem(*to)")]] Add'))
        self.assertIn("both fields lie in the tensor 'from'", notes(self.case(status=0)))

    def test_the_reference_returns_it_once(self):
        self.custom(X, SHARING, N, keys="source: k.S, entry: negate, reference: 'ref.py:both'")
        self.assertIn("which are one tensor", self.finding("crash")["message"])

    def test_mistakes(self):
        for field, keys, message in [
            ("role: out, same-as: z", "", "'z' is not a tensor"),
            ("role: out, same-as: n", "", "'n' is not a tensor"),
            ("role: out, same-as: y", "", "'y' is not a tensor"),
            ("role: out, same-as: x, type: int", "", "has another 'type'"),
            ("role: out, same-as: x, shape: 5", "", "has another 'shape'"),
            ("role: scratch, same-as: x", "", "only scratch can share"),
            ("type: int, value: 1, same-as: x", "", "takes no 'same-as'"),
            ("role: out, same-as: x", "apart: [x, y]", "cannot lie apart"),
            ("role: out, same-as: x", "inputs: {x: [1, 2, 3, 4], y: [1, 2, 3, 4]}", "give data for only one"),
        ]:
            with self.subTest(message):
                self.custom(X, f"{{name: y, {field}}}", N, keys=f"source: k.S, entry: negate, {keys or 'seed: 1'}")
                self.assertRegex(self.refusal(), rf"^spec/s.yaml:\d:\d+: error: .*{message}")


class AddressTest(FieldTest):
    def pin(self, address):
        self.custom("{name: x, role: in, type: float, shape: 4, address: 0x70000}",
                    f"{{name: y, role: out, type: float, shape: 4, address: {address}}}", N)

    def test_a_tensor_lies_at_its_address(self):
        self.pin("0x70090")
        self.case(status=0)
        self.assertIn("tile 0 at 0x70090", self.tilecheck("show", "traces/latest", "s/t").stdout)

    def test_mistakes(self):
        for address, message in [("0x7008c", "'y' meets 'x'"), ("0x80002", "a multiple of 4"), ("16", "from 0x4c000"),
                                 ("0x80000, rows: [1]", "takes no")]:
            self.pin(address)
            self.assertIn(message, self.refusal())


class SizeTest(FieldTest):
    FIELDS = "{name: from, shape: $n}", "{name: to, shape: $n}"
    KEYS = "source: k.cpp, class: Add<float>, reference: add, reference-source: k.c, matrix: {n: %s}"

    def test_the_reference_of_a_class_sees_sizes(self):
        self.custom(*self.FIELDS, keys=self.KEYS % "[0, 1, 25]")
        cases = self.results("run", "--no-golden")
        self.assertEqual([case["notes"] for case in cases.values()], [[]] * 3)

    def test_another_pointer_has_no_size(self):
        self.custom(*self.FIELDS, keys=self.KEYS % "[25]", shift=1)
        self.assertIn("tc_size takes a pointer", self.finding("crash")["message"])
