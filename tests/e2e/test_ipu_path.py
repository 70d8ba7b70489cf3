"""`path: ipu`: what is compiled, what it is compared with, and what a spec may say of it."""

import os
import shutil

from ipu_path import IpuPathTest
from workspace import ROOT, compilers, kinds, notes

COPY = "for (unsigned i = 0; i < v->n; i++) v->y[i] = v->x[i];"
HALVES = """
    class V : public Vertex {
    public:
        Output<unsigned> y;
        void compute() {
    #ifdef __IPU__
            *y = %s;
    #else
            *y = %s;
    #endif
        }
    };
"""


class Twins(IpuPathTest):
    """The shipped example is the mended twin, and one edit makes each faulty one."""

    def twin(self, test, old=None, new=None):
        shutil.copytree(ROOT / "spec/examples/ipu", self.dir / "ipu")
        shutil.copy(ROOT / "spec/examples/ipu.yaml", self.dir / "k.yaml")
        source = self.dir / "ipu/Gain.cpp"
        if old:
            self.assertEqual(source.read_text().count(old), 1)
            source.write_text(source.read_text().replace(old, new))
        self.lines = source.read_text().splitlines()
        arguments = ["--nightly", "-k", test]
        # None of the faults shows on the portable path.
        self.cases(*arguments, "--set", "path=portable")
        cases = self.cases(*arguments, status=1 if old else 0)
        return {int(case["id"].split("=")[1]): case for case in cases if case["status"] != "pass"}

    def place(self, text):
        return f"ipu/Gain.cpp:{1 + next(i for i, it in enumerate(self.lines) if text in it)}"

    def message(self, case, kind):
        return next(it["message"] for it in case["findings"] if it["kind"] == kind)

    def test_the_mended_twins_pass_against_their_golden_lines(self):
        done = self.tilecheck("run", ROOT / "spec/examples/ipu.yaml", "--nightly",
                              "--golden", ROOT / "golden")
        self.assertIn("14 passed, 0 failed", done.stdout)
        self.assertNotIn("note:", done.stdout)

    def test_both_paths_share_those_lines(self):
        done = self.tilecheck("run", ROOT / "spec/examples/ipu.yaml", "--nightly",
                              "--golden", ROOT / "golden", "--set", "path=portable")
        self.assertIn("14 passed, 0 failed", done.stdout)
        self.assertNotIn("golden judge was off", done.stdout)

    def test_a_vector_loop_that_runs_into_its_tail(self):
        failed = self.twin("vectors", "i + 4 <= in.size()", "i < in.size()")
        self.assertEqual(sorted(failed), [1, 2, 3, 5, 6, 7, 9])
        self.assertIn(f"{self.place('store_postinc')} stores 8 bytes that reach out[5]",
                      self.message(failed[5], "out-of-bounds-write"))

    def test_a_misaligned_half4_store(self):
        failed = self.twin("vectors", "ONE_PTR, 8>> out", "ONE_PTR, 4>> out")
        self.assertEqual(sorted(failed), [4, 5, 6, 7, 8, 9])
        self.assertEqual(kinds(failed[8]), {"misaligned"})
        self.assertIn(f"{self.place('store_postinc')} stores 8 bytes",
                      self.message(failed[8], "misaligned"))

    def test_an_undeclared_clobber(self):
        failed = self.twin("inline", '"$a0", "$a1", ', '"$a0", ')
        self.assertEqual(sorted(failed), [1, 2, 100])
        self.assertEqual(kinds(failed[100]), {"undeclared-clobber"})
        message = self.message(failed[100], "undeclared-clobber")
        self.assertIn(f"{self.place('f32mul')} changes $a1, which the asm statement does not", message)
        self.assertIn(f"line 8 of the asm statement at {self.place('asm volatile')}", message)

    def test_an_inline_loop_that_is_wrong_only_for_a_count_of_zero(self):
        failed = self.twin("inline", "bri 2f", "nop")
        self.assertEqual(sorted(failed), [0])
        self.assertIn(self.place("1:  ld32step"), self.message(failed[0], "out-of-bounds-read"))


class Operations(IpuPathTest):
    def test_every_operation_agrees_with_the_hosts_compiler(self):
        self.write("k.yaml", f"""
            tests:
              - name: t
                codelet: custom
                source: {ROOT}/tests/e2e/vertices/operations.cpp
                entry: operations
                path: ipu
                workers: all
                matrix: {{fill: [random, edges]}}
                fields:
                  - {{name: a, role: in, type: uint, shape: 120}}
                  - {{name: b, role: in, type: uint, shape: 120}}
                  - {{name: x, role: in, type: float, shape: 120}}
                  - {{name: y, role: in, type: float, shape: 120}}
                  - {{name: out, role: out, type: uint, shape: [120, 6]}}
                  - {{name: n, type: uint, value: 120}}
        """)
        for clang in compilers("clang", *(f"clang-{release}" for release in range(15, 23))):
            with self.subTest(clang):
                for case in self.cases(env={"CLANG": clang}):
                    self.assertIn("its reference is the same code", notes(case))

    def test_half_is_an_arithmetic_type_that_obeys_the_case(self):
        body = """
            volatile half big = 60000;
            half2 pair = {v->x[1], v->x[2]};
            v->y[0] = v->n > 9 ? big : 0;
            v->y[1] = big + big;
            v->y[2] = (pair * pair + 1)[1] / 3;
            v->y[3] = (half)2048 + v->x[1];
        """
        for nanoo, overflow in [("true", "nan"), ("false", "65504")]:
            self.kernel(body, type="half", n=4,
                        keys=f"nanoo: {nanoo}, expect: {{y: [0, {overflow}, 1.667, 2048]}},")
            self.case()
        self.kernel(body, type="half", n=4, keys="traps: true,")
        self.assertIn("k.c:8 traps on overflow", self.finding("fp-exception"))

    def test_half_arithmetic_can_round_stochastically(self):
        self.kernel("for (unsigned i = 0; i < v->n; i++) v->y[i] = (half)2048 + v->x[1];",
                    type="half", n=64, keys="stochastic-rounding: true,")
        self.case("--out", "run")
        raw = self.tilecheck("show", "run", "k/t/n=64", "--tensor", "y", "--raw", text=False).stdout
        self.assertEqual({raw[i:i + 2] for i in range(0, 128, 2)}, {b"\x00\x68", b"\x01\x68"})

    def test_a_float_that_no_integer_holds_converts_as_on_the_card(self):
        self.kernel("volatile float f = 3e9f; v->y[0] = (int)f; v->y[1] = (int)(f / -1.1e9f);",
                    n=2, keys="expect: {y: [0x80000000, 0xfffffffe]},")
        self.case()

    def test_addresses_and_sizes_have_32_bits(self):
        self.kernel("""
            unsigned address = (unsigned)v->x + 7;
            size_t back = -1;
            v->y[0] = *(const unsigned *)(address & ~3u);
            v->y[1] = (v->x + 3)[back];
            v->y[2] = (back + 2 == 1) + sizeof(long) * 10 + sizeof(void *) * 100;
            v->y[3] = address >= 0x4c000 && address < 0xe8000;
        """, before="#include <stddef.h>", n=4, keys="expect: {y: [1, 2, 441, 1]},")
        self.case()

    def test_constants_that_must_be_computed(self):
        self.kernel("""
            static const unsigned table[4] __attribute__((aligned(16))) = {5, 6, 7, 8};
            v->y[0] = *(const unsigned *)((unsigned)&table[3] & ~7u);
            v->y[1] = (unsigned char)(unsigned)&table[1] % 16 + ((unsigned)table < 9);
            v->y[2] = ((half2)0x42003c00u)[v->n - 2];
        """, n=3, keys="expect: {y: [7, 4, 3]},")
        self.case()

    def test_the_device_decides_the_predefined_names(self):
        self.vertex(HALVES % ("__IPU_ARCH_VERSION__", 0), "[{name: y}]",
                    "matrix: {d: [1, 2, 21]}, device: ipu$d, expect: {y: [$d]},")
        self.assertEqual(len(self.cases()), 3)

    def test_printf_takes_the_cards_sizes(self):
        self.kernel(r"""
            printf("%-4d|%#x|%lu|%lld|%5.2f|%s|%c|%hhd|%*u|%%\n", -3, 255u, 7ul, -5000000000ll,
                   v->n / 3.0, "text", 'c', 255, 3, 9u);
            puts("100%"); putchar('!');
        """ + COPY, before="#include <stdio.h>", keys="expect: {y: [0]},", n=1)
        self.assertIn("-3  |0xff|7|-5000000000| 0.33|text|c|-1|  9|%\n100%\n!",
                      self.tilecheck("run", "k.yaml", "--no-golden").stderr)

    def test_rows_and_several_sources(self):
        self.write("sum.cpp", """
            static unsigned bias() { return 100; }
            extern "C" unsigned sum(const unsigned *x, unsigned n)
            { return n ? x[0] + sum(x + 1, n - 1) : bias(); }
        """)
        self.write("k.c", """
            #include <tilecheck/kernel.h>
            struct s { tc_rows in; unsigned *out; };
            unsigned sum(const unsigned *x, unsigned n);
            static unsigned bias(void) { return 1000; }
            static unsigned set_at_start;
            __attribute__((constructor)) static void start(void) { set_at_start = 10000; }
            TC_KERNEL(kernel, struct s) {
                for (unsigned r = worker; r < v->in.count; r += workers)
                    v->out[r] = sum(v->in.row[r].data, v->in.row[r].length) + bias() + set_at_start;
            }
        """)
        self.write("k.yaml", """
            tests:
              - {name: t, codelet: custom, source: [k.c, sum.cpp], entry: kernel, path: ipu,
                 workers: all, inputs: {in: [[1, 2], [], [4]]}, expect: {out: [11103, 11100, 11104]},
                 fields: [{name: in, role: in, type: uint, rows: [2, 0, 1]},
                          {name: out, role: out, type: uint, shape: 3}]}
        """)
        self.case()


class Structs(IpuPathTest):
    SOURCE = """
        #include <stddef.h>
        #ifndef __cplusplus
        #include <tilecheck/half.h>
        #endif
        enum mode { FIRST, SECOND };
        struct s {
            const quarter *q;
            char tag;
            size_t count;
            struct { short taps[2]; int shift : 3; enum mode mode; } how;
            long long wide;
            const int *list;
            half2 gains;
            int *y;
        };
        void kernel(const struct s *v, unsigned worker, unsigned workers) {
            const int all[] = {((const char *)v->q)[1], v->tag, (int)v->count, v->how.taps[1],
                               v->how.shift, v->how.mode, (int)(v->wide >> 32), v->list[1],
                               (int)v->gains[1]};
            for (int i = 0; i < 8; i++)
                v->y[i] = all[i + 1] + all[0];
        }
    """

    def write_test(self, ending, count="{name: count, type: uint, value: 3}"):
        self.write(f"k.{ending}", self.SOURCE)
        self.write("k.yaml", f"""
            tests:
              - name: t
                codelet: custom
                source: k.{ending}
                entry: kernel
                path: ipu
                fields:
                  - {{name: q, role: in, type: quarter, layout: span}}
                  - {{name: tag, type: char, value: 2}}
                  - {count}
                  - {{name: how, value: {{taps: [0, 4], shift: -3, mode: SECOND}}}}
                  - {{name: wide, type: longlong, value: 0x700000000}}
                  - {{name: list, type: int, value: [0, 8]}}
                  - {{name: gains, value: [0, 9]}}
                  - {{name: y, role: out, type: int}}
                inputs: {{q: {{bits: [0, 10]}}}}
                expect: {{y: [12, 13, 14, 7, 11, 17, 18, 19]}}
        """)

    def test_a_function_gets_its_struct_with_the_cards_sizes(self):
        for ending in ["c", "cpp"]:
            self.write_test(ending)
            self.assertEqual(notes(self.case()), "")

    def test_fields_are_compared_with_that_struct(self):
        for ending in ["c", "cpp"]:
            self.write_test(ending, count="{name: count, type: float, value: 3}")
            self.assertIn("k.yaml:10:16: error: the field 'count' is a value of type float, but "
                          "the member 'count' has type size_t", self.refusal())

    def test_a_reference_takes_a_size_t_that_another_member_follows(self):
        self.write("k.c", """
            struct s { int *y; __SIZE_TYPE__ n; long k; int last; };
            void kernel(const struct s *v, unsigned w, unsigned ws) { *v->y = v->n + (v->k < 0) + v->last; }
        """)
        self.write("k.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.c, entry: kernel, path: ipu, fields: [
                  {name: y, role: out, type: int, shape: 1}, {name: n, type: uint, value: 10},
                  {name: k, type: int, value: -3}, {name: last, type: int, value: 100}]}
        """)
        self.assertIn("the same code", notes(self.case()))

    def test_c_that_needs_an_ipu_can_be_drafted(self):
        self.write("k.c", self.SOURCE)
        draft = self.tilecheck("init", "--from", "k.c").stdout
        self.assertIn("path: ipu", draft)
        self.assertIn("{name: count, type: uint, value: 8}", draft)
        self.write("k.yaml", draft.encode())
        self.case()


class Findings(IpuPathTest):
    def test_each_names_its_line(self):
        for kind, body, message in [
            ("uninitialised-read", "unsigned sum; if (v->n > 99) sum = 0;\nif (sum) v->y[0] = 1;",
             "k.c:6 branches on a value whose bits come from the local variable 'sum'"),
            ("uninitialised-read", "unsigned t[2]; t[0] = 1; " + COPY + "\nv->y[0] = t[1];",
             "k.c:6 stores to y[0] from a value whose bits come from a load at k.c:6 of a local"),
            ("out-of-bounds-write", "char t[3], *p = t;\np[v->n - 5] = 0;",
             "k.c:6 stores just past the end of the local array 't'"),
            ("out-of-bounds-write", "int t[3], *p = t;\np[v->n - 9] = 0;",
             "k.c:6 stores just before the local array 't'"),
            ("out-of-bounds-write", "static int t[2], u[2] = {1}; int *p = t;\np[v->n - 6] = u[0];",
             "k.c:6 stores 4 bytes"),
            ("crash", "int t[2][4];\nt[0][v->n - 4] = 0;", "k.c:6 stops: it indexes outside an array"),
            ("undefined-behaviour", ";\nv->y[0] = 1u << 4 * v->n;",
             "k.c:6 shifts an integer of 32 bits by 32"),
            ("input-modified", ";\n*(unsigned *)v->x = 1;", "k.c:6 stores 4 bytes to x[0]"),
            ("out-of-bounds-read", ";\nv->y[0] = *(volatile unsigned *)0;", "k.c:6 "),
            ("out-of-bounds-write", ";\nmemset(v->y, 0, 4 * v->n + 1);", "k.c:6 "),
            ("undefined-behaviour", COPY + "\nmemcpy(v->y + 1, v->y, 8);", "overlap by 4"),
            ("undefined-behaviour", "volatile double d = 1e10;\nv->y[0] = (int)d;",
             "k.c:6 converts 1e+10 to an integer type that cannot hold it"),
            ("misaligned", "struct pair { long long a; } p = {0};\n*(struct pair *)(v->y + 1) = p;",
             "k.c:6 stores 8 bytes"),
            ("crash", ";\nv->y[0] = 1 / v->x[0];", "k.c:6 stops: it divides an integer by zero"),
            ("crash", ";\nassert(v->n * 2 < 3);", "k.c:6 stops: assert(v->n * 2 < 3) failed"),
            ("crash", ";\n__builtin_trap();", "k.c:6 stops: it hit a trap"),
            ("crash", ";\n__builtin_assume(v->n == 1);", "k.c:6 stops: __builtin_assume"),
            ("crash", "uint2 p = {1, 2};\np[v->n - 6] += 1;",
             "k.c:6 stops: it indexes outside an array or a vector"),
            ("crash", ";\ntc_convert_value(0, (tc_conversion){99, 0, 0, 0});", "two element types"),
            ("stack-overflow", "unsigned t[99] = {0};\nkernel(v, t[0], workers);",
             "nested too deeply"),
        ]:
            with self.subTest(body):
                self.kernel(body, before='#include "all.h"')
                self.write("all.h", "#include <assert.h>\n#include <string.h>\n"
                                    "#include <tilecheck/kernel.h>\n")
                self.assertIn(message, self.finding(kind))

    def test_a_fault_inside_the_cxx_library_is_blamed_on_its_caller(self):
        self.kernel(";\nstd::fill_n(v->y, v->n + 1, 0);", before="#include <algorithm>", ending="cpp")
        self.assertIn("k.cpp:6 stores 4 bytes to y[8]", self.finding("out-of-bounds-write"))

    def test_workers_race_on_the_halves_of_a_word(self):
        self.kernel("v->y[worker] = v->x[worker];", type="half", n=6, keys="workers: all,")
        self.assertIn("k.c:5", self.finding("worker-race"))

    def test_an_endless_loop_times_out(self):
        self.kernel("#ifdef __IPU__\nfor (;;) {}\n#endif")
        self.assertIn("k.c:6 is still running", self.finding("timeout", "--timeout", "0.3"))

    def test_a_maths_function_traps(self):
        self.kernel("v->y[0] = logf(v->x[0]);", before="#include <math.h>", type="float", n=1,
                    keys="traps: true,")
        self.assertIn("k.c:5 traps on division by zero", self.finding("fp-exception"))

    def test_compute_that_returns_false_fails(self):
        self.vertex("struct V : Vertex { bool compute() { return false; } };", "[]")
        messages = [it["message"] for it in self.case(status=1)["findings"]]
        self.assertIn("worker 0 stops: compute() returned false", messages)
        self.assertIn("the reference 'V', which is the portable half, has a fault", messages[0])

    def test_a_supervisor_has_no_floats(self):
        self.vertex("""
            struct V : SupervisorVertex { InOut<float> y;
                void compute() { *y *= 2; } };
        """, "[{name: y}]")
        self.assertIn("v.cpp:4 computes with floats", self.finding("bad-instruction"))


class References(IpuPathTest):
    def test_the_portable_half_is_the_reference(self):
        self.vertex(HALVES % (1, 1), "[{name: y}]")
        self.assertEqual(notes(self.case()), "")
        self.vertex(HALVES % (1, 2), "[{name: y}]")
        self.assertIn("the portable half", self.finding("mismatch"))

    def test_the_portable_path_names_the_key_that_tests_the_rest(self):
        self.vertex(HALVES % (1, 2), "[{name: y}]")
        self.assertIn("was not tested; add 'path: ipu'", notes(self.case("--set", "path=portable")))

    def test_a_header_of_both_paths_is_no_ipu_half(self):
        self.vertex("#include <ipudef.h>\nstruct V : Vertex { Output<int> y; void compute() { *y = 1; } };",
                    "[{name: y}]", "expect: {y: [1]},")
        self.assertEqual(notes(self.case("--set", "path=portable")), "")

    def test_a_reference_or_a_whole_expect_replaces_it(self):
        source = HALVES % (1, "no such code")
        self.vertex(source, "[{name: y}]", "expect: {y: [1]},")
        self.case()
        self.write("r.c", "void one(unsigned *const *y, unsigned w, unsigned n) { **y = 1; }")
        self.vertex(source, "[{name: y}]", "reference: one, reference-source: r.c,")
        self.assertNotIn("nothing checked", notes(self.case()))

    def test_a_broken_portable_half_is_an_error(self):
        self.vertex(HALVES % (1, "misspelt"), "[{name: y}]")
        error = self.refusal()
        self.assertIn("v.cpp:10:", error)
        self.assertIn("it is the kernel's own portable half", error)
        self.assertEqual(self.refusal(), error)

    def test_a_source_for_the_ipu_alone_says_that_it_has_no_reference(self):
        self.kernel('asm("setzi $m0, 1" ::: "$m0");' + COPY)
        done = self.tilecheck("run", "k.yaml", "--no-golden")
        self.assertRegex(done.stdout, r"no portable half .* \(unknown register name")
        self.assertIn("nothing checked the values", done.stdout)
        self.assertNotIn("error", done.stderr)

    def test_a_class_that_ships_as_assembly_says_so(self):
        self.vertex("""
            class V : public Vertex { static const bool isExternalCodelet = true;
                public: void compute() {} };
        """, "[]")
        self.assertIn("the card runs its assembly", notes(self.case()))


class Refusals(IpuPathTest):
    def test_code_that_cannot_run_is_refused_at_its_line(self):
        for body, message in [
            (";\nunsigned t[v->n]; t[0] = 1;", "length is not a constant"),
            (";\n__sync_fetch_and_add(v->y, 1);", "an atomic operation"),
            ("void *malloc(unsigned);\nmalloc(4);", "this uses 'malloc', which 'source' does not"),
            ("extern int gone;\nv->y[0] = gone;", "this uses 'gone'"),
            (";\nv->y[0] = (unsigned)__builtin_return_address(0);", "a built-in of clang's"),
            ("long long r;\n__builtin_mul_overflow(*(long long *)v->x, 3ll, &r);", "more than 32"),
            ("_BitInt(99) w = v->n;\nv->y[0] = w * w;", ""),
            ("void *to = &&end;\ngoto *to; end:;", ""),
        ]:
            with self.subTest(body):
                self.kernel(body)
                self.assertRegex(self.refusal(), r"k\.c(:[56]:\d+)?: error: .*" + message)

    def test_what_does_not_fit_a_tile_is_refused(self):
        for before, body, message in [
            ("", "char t[1 << 24]; t[v->n] = 0;", "local variables are larger than a tile's"),
            ("char t[1 << 24];", "t[v->n] = 0;", "the variable 't' is larger than a tile's"),
            ("static void f(int n, ...) {}", "f(1, 2);", "variable number of arguments"),
            ("#define X(s) s s s s s s s s s s", "X(X(X(X(X(v->y[v->n] = 1;)))))", "does not fit"),
        ]:
            with self.subTest(message):
                self.kernel(body, before=before)
                self.assertIn(message, self.refusal())

    def test_a_missing_function_or_compute(self):
        self.kernel(COPY)
        self.assertIn("defines no function 'other'", self.refusal("--set", "entry=other"))
        self.vertex("struct V : Vertex { void compute(); };", "[]")
        self.assertIn("add the assembly that has __runCodelet_V", self.refusal())

    def test_keys_that_the_path_cannot_honour(self):
        for keys, message in [
            ("device: cpu,", "cpu has no IPU path"),
            ("expect: {max-cycles: 9},", "'max-cycles' cannot be checked"),
            ("expect: {max-tile-total-bytes: 9},", "the card's compiler would make other code"),
            ("defines: {__IPU__: 1},", "C and C++ get it with 'path: ipu'"),
        ]:
            with self.subTest(keys):
                self.kernel(COPY, keys=keys)
                self.assertIn(message, self.refusal())
        self.write("k.yaml", "tests: [{name: t, codelet: block-transpose, type: float, "
                             "shape: [8, 8], block-size: 2, path: ipu}]")
        self.assertIn("'path: ipu' needs 'source'", self.refusal())

    def test_the_path_has_no_cycles(self):
        self.kernel(COPY)
        self.assertIsNone(self.case().get("cycles"))

    def test_an_old_spec_keeps_its_variable_named_path(self):
        self.kernel(COPY)
        spec = (self.dir / "k.yaml").read_text()
        self.write("k.yaml", spec.replace("path: ipu,", "").replace("['k.c']", "$path")
                   .replace("{n: [8]}", "{n: [8], path: [k.c]}").encode())
        self.assertEqual(self.case()["id"], "k/t/n=8,path=k.c")


class Compilers(IpuPathTest):
    def test_gcc_cannot_serve_the_path(self):
        self.kernel(COPY)
        self.assertRegex(self.refusal(env={"CLANG": "gcc"}),
                         r"k.yaml:2:\d+: error: 'path: ipu' needs clang 14 or later, and 'gcc' is "
                         r"none. gcc cannot serve this path.*make setup")
        self.assertIn("'absent' cannot be run", self.refusal(env={"CLANG": "absent"}))

    def test_the_portable_half_may_use_either_compiler(self):
        self.vertex(HALVES % (1, 2), "[{name: y}]")
        for compiler in compilers("g++", "clang++"):
            self.assertEqual(kinds(self.case(status=1, env={"CXX": compiler})), {"mismatch"})

    def test_a_second_run_compiles_nothing_until_a_header_changes(self):
        env = {"XDG_CACHE_HOME": str(self.dir / "cache")}
        for variable, compiler in [("CLANG", "clang"), ("CXX", "c++")]:
            script = self.write(compiler, f'#!/bin/sh\necho " $* " >>{self.dir}/log\n'
                                          f'exec {compiler} "$@"\n')
            os.chmod(script, 0o755)
            env[variable] = str(script)

        def count_compilations():
            self.write("log", "")
            self.case(env=env)
            log = (self.dir / "log").read_text()
            return log.count(" -c ") + log.count(" -S ")

        for body in ["*y = VALUE;", '*y = VALUE; asm("" ::: "$m0");']:
            self.write("value.h", "#define VALUE 1\n")
            self.vertex('#include "value.h"\nstruct V : Vertex { Output<int> y; '
                        f"void compute() {{ {body} }} }};", "[{name: y}]")
            self.assertGreater(count_compilations(), 0)
            self.assertEqual(count_compilations(), 0)
        self.write("value.h", "#define VALUE 2\n")
        self.assertGreater(count_compilations(), 0)
        for entry in (self.dir / "cache").rglob("*.ll"):
            entry.write_bytes(entry.read_bytes()[:100])
        self.assertEqual(count_compilations(), 1)

    def test_ir_that_cannot_be_read_is_refused(self):
        script = self.write("clang", """
            #!/bin/sh
            clang "$@" || exit
            for last; do :; done
            case $last in *.ll) sed -i 's/ = load i32/ = load quux i1x/' "$last";; esac
        """)
        os.chmod(script, 0o755)
        self.kernel(COPY)
        self.assertIn("k.c: error: clang's IR for this file has something that tilecheck cannot",
                      self.refusal(env={"CLANG": str(script)}))
