"""Float arithmetic in C and C++ kernels, as the ISA manual defines it for the IPU."""

import json
import platform

from workspace import WorkspaceTest, compilers, kinds

QUIET, SIGNALLING, ONE, HALF, FOUR = 0x7fc00123, 0x7f800123, 0x3f800000, 0x3f000000, 0x40800000
INFINITY, SMALLEST, SUBNORMAL, MINUS = 0x7f800000, 0x00800000, 0x00400000, 0x80000000
FIXED_NAN = 0x7fd9c07e if platform.machine() == "x86_64" else 0x7fc00000

# The result is stored as an integer, so that a NaN is compared bit for bit.
KERNEL = """
    #include <math.h>
    #include <tilecheck/kernel.h>
    #ifdef __cplusplus
    #include <cmath>
    #include <poplar/HalfFloat.hpp>
    #endif
    typedef float pair __attribute__((vector_size(8)));
    struct s { const float *x; unsigned *y; };
    static unsigned bits(float value) { union { float f; unsigned u; } both = {value}; return both.u; }
    #ifdef __cplusplus
    extern "C"
    #endif
    void kernel(const struct s *v, unsigned worker, unsigned workers)
    {
        const float a = v->x[0], b = v->x[1];
        switch (v->y[0]) {
        %s
        }
    }
"""


class FloatsTest(WorkspaceTest):
    def run_rows(self, rows, source="k.c", **keys):
        """Each row is an expression in a and b, their bits, the result, and whether it traps."""
        self.write(source, KERNEL % "\n".join(
            f"case {i}: v->y[0] = {row[0]}; break;" for i, row in enumerate(rows)))
        self.write("s.yaml", json.dumps({"tests": [{
            "name": f"t{i}", "codelet": "custom", "source": source, "entry": "kernel", "traps": True,
            "fields": [{"name": "x", "role": "in", "type": "float"},
                       {"name": "y", "role": "inout", "type": "uint"}],
            "inputs": {"x": {"bits": [a, b]}, "y": [i]}, "expect": {"y": [result]}, **keys,
        } for i, (_, a, b, result, _) in enumerate(rows)]}))
        variable, names = ("CC", ("gcc", "clang")) if source == "k.c" else ("CXX", ("g++", "clang++"))
        for compiler in compilers(*names):
            cases = self.results("run", "s.yaml", "--no-golden", env={variable: compiler},
                                 status=int(any(row[4] for row in rows)))
            for i, row in enumerate(rows):
                with self.subTest(compiler=compiler, row=row):
                    case = cases[f"s/t{i}"]
                    self.assertEqual(kinds(case), {"fp-exception"} if row[4] else set(), case)

    def test_subnormals_are_zeros_of_their_sign(self):
        self.run_rows([
            ("bits(a * b)", SMALLEST, HALF, 0, False),
            ("bits(a * b)", MINUS | SMALLEST, HALF, MINUS, False),
            ("bits(a * b)", SUBNORMAL, FOUR, 0, False),
            ("bits(a - b)", SMALLEST + 1, SMALLEST, 0, False),
            ("bits(a / b)", ONE, SUBNORMAL, INFINITY, True),
            ("bits((float)((double)a * b))", SMALLEST, HALF, 0, False),
            ("bits(expf(a))", 0xc2be0000, 0, 0, False),
            ("a == b", SUBNORMAL, 0, 1, False),
            ("fpclassify(a) == FP_ZERO", SUBNORMAL, 0, 1, False),
            ("bits(a)", SUBNORMAL, 0, SUBNORMAL, False),
            ("bits(a * b)", SMALLEST, ONE, SMALLEST, False)])

    def test_cpu_keeps_subnormals(self):
        self.run_rows([("bits(a * b)", SMALLEST, HALF, SUBNORMAL, False),
                       ("bits(a * b)", SUBNORMAL, FOUR, 0x01000000, False),
                       ("fpclassify(a) == FP_SUBNORMAL", SUBNORMAL, 0, 1, False)], device="cpu")

    def test_all_six_comparisons_signal_on_a_quiet_nan(self):
        for source in "k.c", "k.cpp":
            self.run_rows([
                (form % op, a, HALF, int(op in true_ones) * scale, a == QUIET)
                for op in ("==", "!=", "<", "<=", ">", ">=")
                for form, scale in (("a %s b", 1), ("bits(a %s b ? 4.0f : 0.0f)", FOUR))
                for a, true_ones in ((QUIET, ["!="]), (HALF, ["==", "<=", ">="]))], source)

    def test_what_c_keeps_quiet_stays_quiet(self):
        rows = [("!!$isnan(a)", 1), ("!!$isinf(a)", 0), ("!!$isfinite(a)", 0), ("!!$isnormal(a)", 0),
                ("!!$isnormal(b)", 1), ("$fpclassify(a) == FP_NAN", 1), ("$isgreater(a, b)", 0),
                ("$islessequal(b, a)", 0), ("$isunordered(a, b)", 1), ("$isless(b, 1.0f)", 1),
                ("!$isnan(a) && a == b", 0), ("!$isnan(a) && a > b", 0), ("$isnan(a) ? 7 : a != b", 7),
                ("bits($fmax(a, b))", HALF), ("bits($fmin(b, a))", HALF)]
        rows += [(f"!!$isnan(${name}(a))", 1) for name in ("floor", "ceil", "trunc", "rint", "sqrt")]
        for source, prefix in ("k.c", ""), ("k.cpp", "std::"):
            self.run_rows([(text.replace("$", prefix), QUIET, HALF, result, False)
                           for text, result in rows], source)

    def test_arithmetic_makes_one_nan_and_a_copy_keeps_its_own(self):
        self.run_rows([(f"bits(a {op} b)", a, b, FIXED_NAN, SIGNALLING in (a, b)) for op in "+-*/"
                       for a, b in ((QUIET, HALF), (HALF, MINUS | QUIET), (SIGNALLING, HALF))] + [
            ("bits(a - b)", INFINITY, INFINITY, FIXED_NAN, True),
            ("bits((float)(a * 0.1))", QUIET, 0, FIXED_NAN, False),
            ("bits(((pair){a, b} * (pair){b, b})[0])", QUIET, HALF, FIXED_NAN, False),
            ("bits(((pair){a, b} + (pair){b, b})[1])", QUIET, HALF, ONE, False),
            ("bits(a)", QUIET, 0, QUIET, False)])

    def test_a_half_infinity_compares_and_widens_but_does_not_add(self):
        infinity = "half::fromBits(0x7c00)"
        self.run_rows([(f"bits({infinity})", 0, 0, INFINITY, False),
                       (f"{infinity} > half(a)", ONE, 0, 1, False),
                       (f"({infinity} + half(a)).bit16()", ONE, 0, 0x7ece, True),
                       ("half(a) == half(b)", QUIET, ONE, 0, True)], "k.cpp")


class BuiltInFloatsTest(WorkspaceTest):
    """The references of the built-in codelets flush as their kernels do."""

    def run_tests(self, tests):
        self.write("s.yaml", json.dumps({"tests": [
            {"name": f"t{i}", **test} for i, test in enumerate(tests)]}))
        self.tilecheck("run", "s.yaml", "--no-golden")

    def test_multi_update_add(self):
        # The last product is a subnormal until it is rounded.
        self.run_tests([{
            "codelet": "multi-update-add", "device": device, "type": "float", "shape": [1, 4],
            "offsets": [0], "scale": 0.5,
            "inputs": {"base": {"bits": [0, SUBNORMAL, SMALLEST, 0]},
                       "slices": {"bits": [SMALLEST, 0, SUBNORMAL, 0x00ffffff]}},
            "expect": {"base": {"bits": base}},
        } for device, base in (("ipu2", [0, 0, SMALLEST, SMALLEST]),
                               ("cpu", [SUBNORMAL, SUBNORMAL, 0x00a00000, SMALLEST]))])

    def test_ctc(self):
        totals = {"bits": [0, SUBNORMAL, MINUS | SUBNORMAL, SMALLEST, 1]}
        common = {"type": "float", "matrix": {"device": ["ipu2", "cpu"]},
                  "inputs": {"candidateBeamProbTotal": totals}}
        self.run_tests([{**common, "codelet": "ctc-reduce"},
                        {**common, "codelet": "ctc-rank", "beamwidth": 5},
                        *({**common, "codelet": "ctc-top-k", "beamwidth": 5, "partitions": n}
                          for n in (1, 3))])


class AgreementTest(WorkspaceTest):
    def test_c_and_assembly_agree_on_every_pair_of_edges(self):
        self.write("k.S", """
            .text
            .globl pairs
            .align 4
            pairs:
              ld32 $m0, $mvertex_base, $mzero, 0
              ld32 $m1, $mvertex_base, $mzero, 1
              ld32 $m2, $mvertex_base, $mzero, 2
              setzi $m3, 0
            1:
              ld32 $a0, $m0, $mzero, $m3
              setzi $m4, 0
            2:
              ld32 $a1, $m0, $mzero, $m4
              f32mul $a2, $a0, $a1
              st32step $a2, $mzero, $m1+=, 1
              f32add $a2, $a0, $a1
              st32step $a2, $mzero, $m1+=, 1
              f32div $a2, $a0, $a1
              st32step $a2, $mzero, $m1+=, 1
              f32cmpeq $a2, $a0, $a1
              st32step $a2, $mzero, $m1+=, 1
              add $m4, $m4, 1
              cmpult $m5, $m4, $m2
              brnz $m5, 2b
              add $m3, $m3, 1
              cmpult $m5, $m3, $m2
              brnz $m5, 1b
              exitz $mzero
        """)
        self.write("k.c", """
            #include <tilecheck/half.h>
            struct s { const float *x; float *y; unsigned n; };
            TC_KERNEL(in_c, struct s)
            {
                for (unsigned i = 0; i < v->n * v->n; i++) {
                    const float a = v->x[i / v->n], b = v->x[i % v->n];
                    float *y = v->y + 4 * i;
                    y[0] = a * b, y[1] = a + b, y[2] = a / b;
                    y[3] = (tc_float_bits){.bits = -(a == b)}.value;
                }
            }
        """)
        self.write("s.yaml", json.dumps({"tests": [{
            "name": "t", "codelet": "custom", "source": "k.S", "entry": "pairs",
            "reference": "in_c", "reference-source": "k.c",
            "fields": [{"name": "x", "role": "in", "type": "float", "shape": 64, "fill": "edges"},
                       {"name": "y", "role": "out", "type": "float", "shape": 4 * 64 * 64},
                       {"name": "n", "type": "uint", "value": 64}]}]}))
        for compiler in compilers("gcc", "clang"):
            self.tilecheck("run", "s.yaml", "--no-golden", env={"CC": compiler})
