"""Faults of C and C++ kernels that no single load or store shows, and right code that resembles them."""

import re

from workspace import WorkspaceTest, compilers, kinds, notes

HEAD = """#include <limits.h>
#include <stdbool.h>
#include <string.h>
struct s { const float *x; const int *k; float *y; unsigned short *h; unsigned n; };
struct tagged { unsigned char tag; unsigned short count; unsigned total; };
#define CALLED __attribute__((noinline))
CALLED void fill(float *to, const float *from, unsigned n) { while (n--) *to++ = *from++; }
CALLED float at(const float *from, int i) { return from[i]; }
CALLED void tag(struct tagged *t) { t->tag = 1; t->count = 2; t->total = 3; }
static const float table[3] = {1, 2, 3};
static float kept[4];
#ifdef __cplusplus
static const float made[2] = {at(table, 1), at(table, 2)};
#endif
static int done, limit;
static volatile unsigned char flags[8] __attribute__((aligned(4)));
"""
FIELDS = """[{name: x, role: in, type: float, shape: 5}, {name: k, role: in, type: int, shape: 64},
             {name: y, role: inout, type: float, shape: 6},
             {name: h, role: %s, type: ushort, shape: 8, align: 8}, {name: n, type: uint, value: 5}]"""
UNSET = "uninitialised-read", "depends on a local variable that was never set"
UNDEFINED = "undefined-behaviour"
WORDS = "unsigned *w = (unsigned *)v->h; w[1] = w[2] = w[3] = 0; "


class HiddenFaultTest(WorkspaceTest):
    def run_bodies(self, bodies, cc, ending, workers, h_role):
        """Makes a kernel of each body, on one line. x is 1 to 5, n is 5, and k[0] is 32."""
        self.write(f"spec/k{ending}", (HEAD + "".join(
            f"void k{i}(const struct s *v, unsigned worker, unsigned workers) {{ {body} }}\n"
            for i, body in enumerate(bodies))).encode())
        self.write("spec/k.yaml", (
            f"defaults: {{codelet: custom, source: k{ending}, workers: {workers},\n"
            f"  inputs: {{x: [1, 2, 3, 4, 5], k: {[32] + [0] * 63}}}, fields: {FIELDS % h_role}}}\n"
            "tests:\n" + "".join(f"- {{name: t{i}, entry: k{i}}}\n" for i in range(len(bodies)))).encode())
        cases = self.results("run", "--no-golden", status=None, env={"CC": cc, "CXX": cc})
        return [cases[f"k/t{i}"] for i in range(len(bodies))]

    def check(self, table, workers=1, h_role="inout", names=("gcc", "clang"), ending=".c"):
        """Each row is a body, with the kind and the words of its finding unless it must pass."""
        for cc in compilers(*names):
            cases = self.run_bodies([row[0] for row in table], cc, ending, workers, h_role)
            for line, (case, (body, *fault)) in enumerate(zip(cases, table), HEAD.count("\n") + 1):
                with self.subTest(cc=cc, body=body):
                    if not fault:
                        self.assertEqual(case["findings"], [])
                        continue
                    kind, words = fault
                    messages = [f["message"] for f in case["findings"] if f["kind"] == kind]
                    self.assertTrue(any(words in message for message in messages), case["findings"])
                    if not re.search(r"\b(fill|at)\(", body):
                        self.assertIn(f"k{ending}:{line} ", " ".join(messages))

    def test_a_local_that_is_never_set_and_reaches_an_output(self):
        self.check([
            ("float sum; for (unsigned i = 0; i < v->n; i++) sum += v->x[i]; v->y[0] = sum;", *UNSET),
            ("unsigned j; if (v->n > 9) j = 0; for (unsigned i = 0; i < v->n; i++) v->y[i] = v->x[j++];",
             "uninitialised-read", "crashes with SIGSEGV. Compiling"),
            ("float top; for (unsigned i = 0; i < v->n; i++) if (v->x[i] > top) top = v->x[i]; v->y[0] = top;", *UNSET),
            ("float low; for (unsigned i = 0; i < v->n; i++) if (v->x[i] < low) low = v->x[i]; v->y[0] = low;", *UNSET),
            ("int scale; if (v->n == 4) scale = 7; v->y[0] = scale;", *UNSET),
            ("int on; if (v->n == 4) on = 1; v->y[0] = on ? 1 : 2;", *UNSET),
            ("unsigned char c; if (v->n == 4) c = 9; v->h[0] = c;", *UNSET),
            ("float a[200]; for (unsigned i = 0; i < v->n; i++) a[i] = v->x[i]; v->y[0] = a[v->n];", *UNSET),
            ("float a[6]; memcpy(a, v->x, 4 * v->n); memcpy(v->y, a, sizeof a);", *UNSET),
            ("bool found; if (v->n == 4) found = true; v->y[0] = found;", *UNSET),
            ("float a[8]; fill(a, v->x, v->n); v->y[0] = a[v->n - 1];",),
            ("float tiny; memcpy(&tiny, v->k, 4); float low = -v->x[0]; v->y[0] = tiny > low ? tiny : low;",),
            ("float a[8], b[8]; fill(a, v->x, v->n); memcpy(b, a, sizeof a); v->y[0] = b[0];",),
            ("int scale; if (v->n > 2) scale = 7; v->y[0] = v->x[0]; if (v->n > 3) v->y[1] = scale;",),
            ("int t; if (v->n > 2) t = v->k[0]; if (v->n > 3) v->y[1] = (t | 0x01010101u) & 0xfefefefeu;",),
        ])

    def test_an_overrun_of_a_local_or_static_array(self):
        write, read = "out-of-bounds-write", "out-of-bounds-read"
        self.check([
            ("float a[4]; fill(a, v->x, v->n); v->y[0] = a[0];",
             write, "just past the end of the local variable 'a', which has 16 bytes"),
            ("float a[4], b[8]; fill(b, v->x, 5); fill(a, v->x, v->n); v->y[0] = a[0] + b[0];", write, "'a'"),
            ("float a[4], *p = a; for (unsigned i = 0; i < v->n; i++) *p++ = 1; v->y[0] = a[v->k[1]];", write, "'a'"),
            ("char a[19]; memcpy(a, v->x, 4 * v->n); v->y[0] = a[0];", write, "'a', which has 19 bytes"),
            ("float a[2]; fill(a, (const float *)v->k, 64); v->y[0] = a[0];", write, "'a'"),
            ("float a[5]; fill(a, v->x, 5); v->y[0] = at(a, -1);", read, "4 bytes before the start of"),
            ("int a[12], *p = a, k = v->n - 6; for (int i = 0; i < 13; i++) p[i + k] = v->k[i]; v->y[0] = p[v->n];", write, "'a'"),
            ("float a[v->n - 1]; fill(a, v->x, v->n); v->y[0] = a[0];", write, "outside a local array"),
            ("fill(kept, v->x, v->n);", write, "the static variable 'kept'"),
            ("v->y[0] = at(table, v->n - 2);", read, "the static variable 'table'"),
            ("float a[4] = {0}; v->y[0] = a[v->n];", "crash", "the index 5, which is outside an array of type 'float"),
            ("float a[5], b[v->n]; fill(a, v->x, v->n); fill(b, a, 5); fill(kept, b, 4); v->y[0] = at(table, 2);",),
        ])

    def test_locals_of_cxx(self):
        self.check([
            ("float a[4]; fill(a, v->x, v->n); v->y[0] = a[0];", "out-of-bounds-write", "'a'"),
            ("struct { float sum; } t; for (unsigned i = 0; i < v->n; i++) t.sum += v->x[i]; v->y[0] = t.sum;", *UNSET),
            ("v->y[0] = [](int n) __attribute__((noinline)) { if (n < 3) return 1; }(v->n);", "crash", "without one"),
            ("v->y[0] = at(made, 2);", "out-of-bounds-read", "the static variable 'made'"),
            ("v->y[0] = at(made, 1);",),
            ("static const float first = at(table, 0); v->y[0] = first;",),
        ], names=("g++", "clang++"), ending=".cpp")

    def test_a_template_that_returns_a_half_is_seen_under_gxx(self):
        self.write("spec/k.cpp", """
            #include <poplar/Vertex.hpp>
            using namespace poplar;
            template <class T> T twice(T x) { return x < T(0) ? T(x * T(3) - T(1)) : T(x + x); }
            struct K : Vertex {
                Input<Vector<half>> x;
                Output<Vector<half>> y;
                void compute() { y[0] = twice<half>(x[0]); y[1] = twice<half>(x[1]); }
            };
        """)
        self.write("spec/k.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.cpp, class: K, fields: [{name: x}, {name: y}],
                 inputs: {x: [1, -2]}, expect: {y: [2, -7]}}
        """)
        self.tilecheck("run", "--no-golden")

    def test_what_c_leaves_undefined(self):
        self.check([
            ("memcpy(v->y + 1, v->y, 4 * v->n);", UNDEFINED, "20 bytes, by memcpy or by assigning a struct, between ranges that overlap by 16"),
            ("__builtin_memcpy(v->y, v->y + 1, 8);", UNDEFINED, "overlap by 4"),
            ("memmove(v->y + 1, v->y, 4 * v->n); __builtin_memmove(v->y, v->y + 1, 8); memcpy(v->y, v->y + 3, 12);",),
            ("v->h[0] = (int)(v->x[2] * 1e9f);", UNDEFINED, "converts 3e+09 to 'int'"),
            ("v->h[0] = (unsigned)-v->x[0];", UNDEFINED, "converts -1 to 'unsigned int'"),
            ("v->h[0] = (unsigned char)(v->x[0] * 256);", UNDEFINED, "converts 256 to"),
            ("v->h[0] = (int)(v->k[1] / (v->x[0] - 1));", UNDEFINED, "nan to 'int'"),
            ("v->h[0] = (unsigned)(v->x[0] * -0.5f) + (int)(v->x[1] * 1e9f);",),
            ("v->h[0] = 1u << v->k[0];", UNDEFINED, "shifts a value of 32 bits by 32"),
            ("v->h[0] = v->n >> (v->k[1] - 1);", UNDEFINED, "by -1"),
            ("v->h[0] = (1 << (v->k[0] - 1)) + (-v->k[0] << 2) + (1ull << v->k[0]) + (INT_MAX + v->k[0]);",),
            ("v->h[0] = __builtin_clz(v->k[1]);", UNDEFINED, "zeros of 0"),
            ("v->h[0] = v->n / v->k[1];", "crash", "divides the integer 5 by zero"),
            ("v->h[0] = v->k[0] % v->k[1];", "crash", "divides the integer 32 by zero"),
            ("v->y[0] = (INT_MIN + v->k[1]) / (v->k[1] - 1);", "crash", "by -1, which overflows"),
            ("if (v->k[0]) __builtin_trap();", "crash", "the usual cause is __builtin_trap"),
        ])

    def test_a_merge_may_only_replace_unwritten_bytes_or_put_them_back(self):
        fault = "uninitialised-read", "loads a word with h[0], which nothing has written, and computes"
        self.check([
            (WORDS + "w[0] += 0x00020001;", *fault),
            (WORDS + "w[0] |= 0x00020001;", *fault),
            (WORDS + "w[0] = w[0] << 16 | 1;", *fault),
            (WORDS + "v->y[0] = w[0]; w[0] = 0;", *fault),
            (WORDS + "volatile unsigned *p = w; *p = (*p & 0xffff0000) | 1; *p = (*p & 0xffff) | 0x20000;",),
            (WORDS + "volatile unsigned *p = w; *p ^= (*p ^ 1) & 0xffff; v->h[1] = 2; *p += 0x10001;",),
        ], h_role="out")

    def test_a_struct_is_copied_with_its_padding(self):
        made = "struct tagged *t = (struct tagged *)v->h, *to = (struct tagged *)v->y; "
        self.check([
            (made + "tag(t); *to = *t;",),
            ("struct small { char a; short b; } *t = (void *)v->h; t->a = 1; t->b = 2; *(volatile struct small *)v->y = *(volatile struct small *)t;",),
            (made + "tag(t); tag(t + 1); memcpy(to, t, 2 * sizeof *t);",),
            (made + "tag(t); struct tagged own = *t; own.total++; *to = own;",),
            (made + "struct tagged own; tag(&own); to[1] = own; (void)t;",),
            (made + "t->tag = 1; t->count = 2; memcpy(to, t, sizeof *t);", "uninitialised-read", "nothing has written"),
            (made + "tag(t); memcpy(to, t, 2 * sizeof *t);", "uninitialised-read", "nothing has written"),
            (made + "tag(t); v->y[0] = ((volatile char *)t)[1]; (void)to;", "uninitialised-read", "may only be copied"),
        ], h_role="scratch")

    def test_the_padding_of_an_output_need_not_be_written(self):
        self.write("spec/k.c", """
            #include <string.h>
            struct pair { char c; int n; };
            struct s { struct pair *y; };
            #define KERNEL(name, ...) void name(const struct s *v, unsigned worker, unsigned workers) \\
                { for (int i = 0; i < 3; i++) { struct pair *p = v->y + i; __VA_ARGS__; } }
            KERNEL(members, p->c = 1; p->n = i)
            KERNEL(reference, p->n = i; p->c = 1)
            KERNEL(cleared, memset(p, 0, sizeof *p); p->c = 1; p->n = i)
            KERNEL(wrong, p->c = 2; p->n = i)
            KERNEL(half_a_member, p->c = 1; *(short *)&p->n = i)
        """)
        self.write("spec/k.yaml", """
            defaults: {codelet: custom, source: k.c, fields: [{name: y, role: out, type: int, shape: 6}]}
            tests:
              - {name: alone, matrix: &kernels {entry: [members, cleared, wrong, half_a_member]}}
              - {name: compared, reference: reference, matrix: *kernels}
        """)
        cases = self.results("run", "--no-golden", status=1)
        self.assertEqual({name: kinds(case) for name, case in cases.items() if kinds(case)}, {
            "k/alone/entry=half_a_member": {"output-unwritten"},
            "k/compared/entry=half_a_member": {"output-unwritten"},
            "k/compared/entry=wrong": {"mismatch"}})
        self.assertEqual({name for name, case in cases.items() if "taken for the padding" in notes(case)}, {
            "k/alone/entry=members", "k/alone/entry=wrong", "k/compared/entry=members",
            "k/compared/entry=cleared", "k/compared/entry=wrong", "k/compared/entry=half_a_member"})

    def test_a_failure_that_lies_only_in_padding_says_so(self):
        self.write("spec/k.c", """
            #include <string.h>
            struct pair { char c; int n; };
            struct s { struct pair *y; };
            #define KERNEL(name, ...) void name(const struct s *v, unsigned worker, unsigned workers) \\
                { __VA_ARGS__; v->y->n = 2; }
            KERNEL(members, v->y->c = 1)
            KERNEL(filled, memset(v->y, 7, sizeof *v->y); v->y->c = 1)
            KERNEL(wrong, v->y->c = 3)
        """)
        self.write("spec/k.yaml", """
            defaults: {codelet: custom, source: k.c, reference: filled,
                       fields: [{name: y, role: $use, type: int, shape: 2}]}
            tests: [{name: t, matrix: {use: [out, inout], entry: [members, wrong]}}]
        """)
        cases = self.results("run", "--no-golden", status=1)
        self.assertEqual(len(cases), 4)
        for name, case in cases.items():
            self.assertEqual(kinds(case), {"mismatch" if "inout" in name else "output-unwritten"})
            self.assertNotIn("not checked", notes(case))
            self.assertEqual("y is wrong only in bytes where a struct" in notes(case), "members" in name)

    def test_an_unrelated_padded_struct_hides_no_fault(self):
        self.write("spec/k.c", """
            struct pair { char c; int n; };
            const struct pair unrelated = {1, 2};
            struct s { int *y; };
            #define KERNEL(name, ...) void name(const struct s *v, unsigned worker, unsigned workers) \\
                { v->y[1] = 2; __VA_ARGS__; }
            KERNEL(reference, v->y[0] = 0xcd01)
            KERNEL(wrong, v->y[0] = 1)
            KERNEL(low_byte, *(char *)v->y = 1)
        """)
        self.write("spec/k.yaml", """
            defaults: {codelet: custom, source: k.c, fields: [{name: y, role: out, type: int, shape: 2}]}
            tests:
              - {name: compared, entry: wrong, reference: reference}
              - {name: expected, entry: wrong, expect: {y: [0xcd01, 2]}}
              - {name: alone, entry: low_byte}
        """)
        cases = self.results("run", "--no-golden", status=None)
        self.assertEqual([kinds(cases[f"k/{name}"]) for name in ("compared", "expected")], [{"mismatch"}] * 2)
        self.assertIn("3 bytes of y, the first in y[0], were taken for the padding of a struct",
                      notes(cases["k/alone"]))

    def test_a_stray_access_is_the_fault_of_the_field_that_it_left(self):
        for cc in compilers("gcc", "clang"):
            offsets = range(-120, -4, 6)
            cases = self.run_bodies([f"v->y[0] = v->y[{i}];" for i in offsets]
                                    + [f"v->y[{i}] = 1;" for i in offsets], cc, ".c", 1, "inout")
            for case, offset in zip(cases, 2 * list(offsets)):
                first = case["findings"][0]
                self.assertRegex(first["kind"], "out-of-bounds")
                self.assertEqual((first["tensor"], first["index"]), ("y", offset))
            self.assertEqual(set().union(*map(kinds, cases[len(offsets):])),
                             {"out-of-bounds-write", "guard-overwritten", "input-modified"})

    def test_a_loop_that_runs_on_into_the_next_field_is_one_fault(self):
        (case,) = self.run_bodies(["for (int i = 0; i < 100; i++) v->y[0] += v->x[i] > 0;"], "cc", ".c", 1, "inout")
        self.assertEqual([(f["kind"], f["tensor"], f["index"]) for f in case["findings"]],
                         [("out-of-bounds-read", "x", 5)])

    def test_a_kernel_may_go_by_the_distance_between_its_tensors(self):
        self.check([("v->y[0] = v->y - v->x;",),
                    ("v->y[0] = v->x[(int)(v->y + 1 - v->x)];",),
                    ("if (v->y - v->x > 10000) v->y[0] = 1 / v->k[1];",)])

    def test_a_stray_access_into_the_next_row(self):
        self.write("spec/k.c", """
            #include <tilecheck/kernel.h>
            struct s { tc_rows x; int *y; int at; };
            TC_KERNEL(k, struct s) { v->y[0] = ((const int *)v->x.row[0].data)[v->at]; }
        """)
        self.write("spec/k.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.c, entry: k, matrix: {at: 64..190},
                 fields: [{name: x, role: in, type: int, rows: [64, 64]}, {name: y, role: out, type: int, shape: 1},
                          {name: at, type: int, value: $at}]}
        """)
        for name, case in self.results("run", "--no-golden", status=1).items():
            self.assertIn(f"x row 0, index {name.split('=')[1]},", case["findings"][0]["message"])

    def test_races_on_static_variables(self):
        race = "worker-race"
        self.check([
            ("v->y[worker] = limit; if (worker == 2) limit = 1;", race, "loads it"),
            ("if (worker == 0) limit = 1; v->y[worker] = limit;", race, "stores to it"),
            ("flags[worker] = 1;", race, "another byte of the same 32-bit word"),
            ("if (worker < 2) flags[4 * worker] = 1; else v->y[worker] = flags[1];",),
            ("if (worker != 0 || done) return; done = 1;",),
            ("int sum = 0; for (unsigned i = 0; i < v->n; i++) if (worker == 1) sum += limit * i;"
             " if (worker == 1) limit = sum;",),
            ("for (unsigned i = 0; i < v->n; i++) { v->y[worker] = v->x[i]; if (worker == 0) limit++; }"
             " if (worker == 0) v->y[0] = limit;",),
        ], workers=3)
        self.check([("static float t[2]; t[0] = v->x[0]; t[1] = v->x[1]; v->y[worker] = t[0] * t[1];",
                     race, "stores to it")], workers=3, names=("gcc",))

    def test_races_on_the_state_of_a_class(self):
        self.write("spec/k.cpp", """
            #include <poplar/Vertex.hpp>
            using namespace poplar;
            struct K : MultiVertex {
                Output<Vector<int>> y;
                int level;
                volatile unsigned char marks[4];
                void compute(unsigned worker) {
                    y[worker] = level;
                    if (FAULT == 1 && worker == 5) level = 0;
                    if (FAULT == 2 && worker < 2) marks[worker] = 1;
                }
            };
        """)
        self.write("spec/k.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.cpp, class: K, defines: {FAULT: $f}, matrix: {f: 0..2},
                 fields: [{name: y, shape: 6}, {name: level, value: 3}]}
        """)
        cases = self.results("run", "--no-golden", status=1)
        self.assertEqual([kinds(cases[f"k/t/f={f}"]) for f in range(3)], [set(), {"worker-race"}, {"worker-race"}])
        self.assertIn("worker 5 at spec/k.cpp:9 stores to the vertex's state, and worker 0 at spec/k.cpp:8 loads it",
                      cases["k/t/f=1"]["findings"][0]["message"])

    def test_each_tile_has_its_own_static_variables(self):
        self.write("spec/k.c", """
            #include <stdio.h>
            struct s { const unsigned *offset; int *base, *sub; unsigned n_base, n_sub, region; };
            static unsigned calls = 10;
            void k(const struct s *v, unsigned worker, unsigned workers)
            {
                if (worker == 0)
                    printf("call %u\\n", ++calls);
            }
        """)
        self.write("spec/k.yaml", """
            tests:
              - {name: t, codelet: dynamic-slice, source: k.c, entry: k, type: int, shape: [4, 2, 48],
                 dims: [0, 1], sizes: [1, 1], offsets: [2, 1], tiles: 3, matrix: {seed: [1, 2]}}
        """)
        printed = self.tilecheck("run", "--no-golden", "-j1", status=1).stderr
        self.assertEqual(re.findall(r"call (\d+)", printed), 2 * (3 * ["11"] + 3 * ["12"]), printed)

    def test_an_unset_local_of_the_reference_is_the_references_fault(self):
        self.write("spec/k.c", """
            struct s { int *y; int n; };
            void k(const struct s *v, unsigned worker, unsigned workers) { v->y[0] = 3; }
            void r(const struct s *v, unsigned worker, unsigned workers) { int t; if (v->n) t = 3; v->y[0] = t; }
        """)
        self.write("spec/k.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.c, entry: k, reference: r,
                 fields: [{name: y, role: out, type: int, shape: 1}, {name: n, type: int, value: 0}]}
        """)
        self.assertIn("the reference 'r', not the kernel, is at fault (uninitialised-read)",
                      self.tilecheck("run", "--no-golden", status=1).stdout)

    def test_a_compiler_that_cannot_fill_locals_gets_a_note(self):
        for cc in compilers("gcc"):
            old = self.write("old-gcc", f"""
                #!/bin/sh
                case "$*" in
                -dumpversion) echo 11 ;;
                *auto-var-init*) exit 1 ;;
                *) exec {cc} "$@" ;;
                esac
            """)
            old.chmod(0o755)
            (case,) = self.run_bodies(["v->y[0] = 1;"], str(old), ".c", 1, "inout")
            self.assertEqual(case["status"], "pass")
            self.assertIn("gcc 12 or later", " ".join(note["message"] for note in case["notes"]))
