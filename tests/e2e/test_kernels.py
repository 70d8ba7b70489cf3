"""Users' kernels: what is found in them, and what cannot get past the checker."""

import shutil

from kernels import COPY, KernelTest
from workspace import ROOT, compilers, kinds, last_line


class FindingsTest(KernelTest):
    def test_each_fault_is_found_at_its_line_under_each_compiler(self):
        faults = {
            "out-of-bounds-read": "v->y[0] = v->x[v->n];",
            "out-of-bounds-write": "v->y[-1] = 0;",
            "input-modified": "((float *)v->x)[1] = 7;",
            "misaligned": "v->y[0] = *(const float *)((const char *)v->x + 2);",
            "mismatch": "v->y[3] = 99;",
        }
        for compiler in compilers("gcc", "clang"):
            for kind, fault in faults.items():
                with self.subTest(compiler=compiler, kind=kind):
                    self.kernel(f"{COPY}\n{fault}", "reference: reference,")
                    found = [(it["kind"], it["source"], it["tile"], it["worker"])
                             for it in self.case(env={"CC": compiler})["findings"]]
                    self.assertIn((kind, "spec/k.c:6", 0, 0), found)

    def test_a_race_names_both_workers_and_both_lines(self):
        self.kernel(f"{COPY}\nif (worker == 4) v->y[1] = 5;", "workers: all,")
        (race,) = self.case()["findings"]
        self.assertRegex(race["message"], r"worker 4 at spec/k.c:6 .* worker 1 at spec/k.c:5")

    def test_workers_that_share_a_static_race_unless_each_has_its_own_part(self):
        for index, status in ("0", 1), ("worker", 0):
            self.kernel(f"static volatile float t[6]; t[{index}] = 1;\n{COPY}", "workers: all,")
            for compiler in compilers("gcc", "clang"):
                for race in self.case(status=status, env={"CC": compiler})["findings"]:
                    self.assertRegex(race["message"], "worker 1 at spec/k.c:5 stores to a static .* worker 0 at spec/k.c:5")

    def test_an_access_that_the_compiler_merged_still_gets_a_line(self):
        self.kernel("for (unsigned i = 0; i < v->n; i++) { float t;\nif (v->n & 8)\nt = v->x[v->n - i];\n"
                    "else\nt = v->x[i];\nv->y[i] = t; }")
        for compiler in compilers("gcc", "clang"):
            (finding,) = self.case(env={"CC": compiler})["findings"]
            self.assertRegex(finding["message"], "(at spec/k.c:7|near spec/k.c:[5-9]) loads")

    def test_a_million_faults_are_one_finding(self):
        self.kernel(COPY + "\nfor (int i = 0; i < 1000000; i++) (void)*(volatile float *)&v->x[8];")
        (finding,) = self.case()["findings"]
        self.assertEqual((finding["count"], finding["tensor"], finding["index"]), (1000000, "x", 8))

    def test_overread_permits_just_those_bytes(self):
        for last, status in (9, 0), (10, 1):
            self.kernel(COPY + f"(void)*(volatile float *)&v->x[{last}];", x_keys=", overread: 8")
            self.case(status=status)

    def test_a_kernel_that_dies_costs_only_its_case(self):
        deaths = ["*(volatile int *)0 = 1;", "exit(0);", "abort();", "assert(!worker && !v->n);",
                  "v->y[0] = deep(1);", "*(float *)&exit = 0;", "for (;;) {}"]
        body = "".join(f"if (v->n == {n}) {{ {death} }}\n" for n, death in enumerate(deaths, 1))
        self.kernel(body + COPY, "reference: reference,", range(1, len(deaths) + 3), before=(
            "#include <assert.h>\n#include <stdlib.h>\n"
            "int deep(int n) { volatile int a[99] = {n}; return n ? deep(n + 1) + a[1] : 0; }"))
        cases = self.results("run", "--no-golden", "-j1", "--timeout", 1, status=1)
        wild, crash = {"out-of-bounds-write"}, {"crash"}
        self.assertEqual([kinds(case) for case in cases.values()],
                         [wild, crash, crash, crash, crash, wild, {"timeout"}, set(), set()])
        self.assertIn("k.c:", cases["k/t/n=7"]["findings"][0]["source"])

    def test_statics_start_afresh_in_every_case(self):
        self.kernel("static int calls; v->y[0] = calls++;\nfor (int i = 1; i < v->n; i++) v->y[i] = i;",
                    "reference: reference,", range(1, 6))
        self.tilecheck("run", "--no-golden", "-j1")

    def test_library_calls_are_checked_or_refused(self):
        for call in "memcpy(v->y, v->x, 36);", COPY + "v->y[0] = memcmp(v->x, v->y, 36);", \
                COPY + "v->y[0] = !memchr((const char *)v->x + 32, 1, v->n);":
            self.kernel(call, before="#include <string.h>")
            self.assertIn("out-of-bounds-read", kinds(self.case()))
        self.kernel('strcpy((char *)v->y, (const char *)v->x);', before="#include <string.h>")
        self.assertIn("'strcpy'", self.refusal())
        self.kernel("for (int i = 0; i < 8; i++) v->y[i] = expf(v->x[i]);", before="#include <math.h>")
        notes = " ".join(note["message"] for note in self.case(status=0)["notes"])
        self.assertIn("libm", notes)
        self.assertIn("nothing checked the values", notes)

    def test_a_struct_passed_by_value_is_checked_or_refused(self):
        pair = "struct p { float a[8]; }; %s struct p turn(struct p p) { p.a[0] = p.a[7]; return p; }"
        calls = ("*(struct p *)v->y = turn((struct p){{1}});",
                 COPY + "v->y[0] = turn(*(const struct p *)v->x).a[0];")
        for cc in compilers("gcc", "clang"):
            for call in calls:
                self.kernel(call, before=pair % "", n=[7])
                self.assertTrue(kinds(self.case(env={"CC": cc})) & {"out-of-bounds-read", "out-of-bounds-write"})
                self.kernel(call, before=pair % "__attribute__((noinline))", n=[7])
                if cc == "gcc":
                    self.assertIn("spec/k.c:5 passes or returns a struct", self.refusal({"CC": cc}))
            self.kernel("struct p p = *(const struct p *)v->x; p = turn(p); *(struct p *)v->y = p;",
                        before=pair % "__attribute__((noinline))", n=[7])
            self.assertIn("out-of-bounds-read", kinds(self.case(env={"CC": cc})))


class KeysTest(KernelTest):
    def test_tolerance_loosens_the_reference_but_not_the_golden_line(self):
        nudge = COPY + "v->y[7] += 0.001f;"
        self.kernel(nudge, "reference: reference, tolerance: {abs: 0.0001},")
        self.assertEqual(kinds(self.case()), {"mismatch"})
        self.kernel(nudge, "reference: reference, tolerance: {abs: 0.01},")
        self.tilecheck("regen")
        self.kernel(COPY, "reference: reference, tolerance: {abs: 0.01},")
        self.assertEqual(kinds(self.results("run", status=1)["k/t/n=8"]), {"golden-mismatch"})

    def test_show_marks_only_the_elements_outside_the_tolerance(self):
        self.kernel(COPY + "v->y[2] += 0.001f; v->y[5] = 77;", "reference: reference, tolerance: {abs: 0.01},")
        self.case("--out", "r")
        shown = self.tilecheck("show", "r", "k/t/n=8", "--tensor", "y", status=None).stdout
        (marked,) = [line for line in shown.splitlines() if "<- expected" in line]
        self.assertIn("77", marked)

    def test_a_faulty_reference_is_blamed_and_not_believed(self):
        self.kernel(keys="reference: bad, reference-source: bad.c,")
        self.write("spec/bad.c", "void bad(float *const *v) { v[1][8] = 0; }")
        (finding,) = self.case()["findings"]
        self.assertRegex(finding["message"], "the reference 'bad'.*spec/bad.c:1")

    def test_what_the_reference_leaves_unwritten_must_stay_so(self):
        self.write("spec/r.c", "void r(float *const *v) { v[1][0] = 0; }")
        for body, status in ("v->y[0] = 0;", 0), (COPY, 1):
            self.kernel(body, "reference: r, reference-source: r.c,")
            self.case(status=status)

    def test_apart_moves_a_tensor_to_another_memory_element(self):
        body = COPY + "assert((uintptr_t)((char *)v->y - (const char *)v->x) > 8192);"
        for keys, status in ("", 1), ("apart: [x, y],", 0):
            self.kernel(body, keys, before="#include <assert.h>\n#include <stdint.h>")
            self.case(status=status)

    def test_rows_quarters_state_lists_ranges_and_defines(self):
        self.write("spec/inc/bias.h", "#define BIAS (2 * HALF_BIAS)\n")
        self.write("spec/r.c", """
            #include <tilecheck/half.h>
            #include "bias.h"
            struct s { tc_rows in; const quarter *q; const int *sorted; float *sums; const short *w; };
            TC_KERNEL(sum, struct s) {
                for (unsigned r = 0; r < v->in.count; r++) {
                    float sum = BIAS + tc_quarter_to_float(v->q[0], TC_METADATA(TC_F152, 3));
                    for (unsigned i = 0; i < v->in.row[r].length; i++)
                        sum += v->w[r] * tc_half_to_float(((half *)v->in.row[r].data)[i]);
                    v->sums[r] = sum;
                }
                for (int i = 1; i < 50; i++)
                    if (v->sorted[i - 1] > v->sorted[i] || v->sorted[0] < 3 || v->sorted[i] > 9)
                        tc_kernel_fail("not sorted, or out of range");
            }
        """)
        self.write("spec/r.yaml", """
            tests:
              - name: t
                codelet: custom
                source: [r.c]
                entry: sum
                include: inc
                defines: {HALF_BIAS: 50}
                fields:
                  - {name: in, role: in, type: half, rows: [2, 0, 1]}
                  - {name: q, role: in, type: quarter, format: F152, scale: 3}
                  - {name: sorted, role: in, type: int, shape: 50, range: [3, 9], sorted: true}
                  - {name: sums, role: out, type: float}
                  - {name: w, type: short, value: [1, 5, -2]}
                inputs: {in: [[1, 2], [], [4]], q: [16]}
                expect: {sums: [119, 116, 108]}
        """)
        self.case(status=0)
        self.write("spec/inc/bias.h", "#define BIAS HALF_BIAS\n")
        self.assertEqual(kinds(self.case()), {"mismatch"})

    def test_mistakes_in_fields_are_spec_errors(self):
        for keys, x_keys, words in [
                ("", ", algin: 8", "did you mean 'align'"), ("", ", align: 12", "power of two"),
                ("", ", value: 1", "takes no 'role'"), ("", ", range: [2, 1]", "[LO, HI]"),
                ("", ", rows: [1]", "takes no 'shape'"), ("apart: [x, z],", "", "'z' is not a tensor"),
                ("reference: nope,", "", "no function 'nope'"),
                ("expect: {max-cycles: 9},", "", "no cycle estimate")]:
            with self.subTest(words):
                self.kernel(keys=keys, x_keys=x_keys)
                errors = self.refusal()
                self.assertIn(words, errors)
                self.assertRegex(errors, r"k\.yaml:\d+:\d+: error")


class CompilingTest(KernelTest):
    def test_compile_errors_arrive_whole(self):
        self.kernel("first_mistake;\nsecond_mistake;")
        self.assertRegex(self.refusal(), r"(?s)k\.c:5.*first_mistake.*k\.c:6.*second_mistake")

    def test_a_compiler_that_does_not_instrument_is_refused(self):
        self.kernel()
        self.write("cc", """
            #!/bin/sh
            for word; do shift; case $word in -fsanitize*) ;; *) set -- "$@" "$word" ;; esac; done
            exec cc "$@"
        """).chmod(0o755)
        self.assertIn("probe", self.refusal({"CC": str(self.dir / "cc")}))
        self.assertIn("cannot run the compiler", self.refusal({"CC": "no-such-compiler"}))

    def test_a_source_is_compiled_once(self):
        self.kernel(n=range(1, 20))
        self.write("cc", '#!/bin/sh\necho "$@" >>log\nexec cc "$@"\n').chmod(0o755)
        for _ in range(2):
            self.tilecheck("run", "--no-golden",
                           env={"CC": "./cc", "XDG_CACHE_HOME": str(self.dir / "cache")})
        self.assertEqual((self.dir / "log").read_text().count("k.c -c"), 3)  # checked, and two replays

    def test_a_path_is_never_read_by_a_shell(self):
        self.kernel()
        name = "a b;touch $(echo hacked) 'x.c"
        (self.dir / "spec/k.c").rename(self.dir / name)
        self.case("--set", f"source={name}", status=0)
        self.assertFalse((self.dir / "hacked").exists())

    def test_a_copy_of_a_built_in_kernel_keeps_its_golden_lines(self):
        shutil.copytree(ROOT / "golden", self.dir / "golden")
        for spec, source, entry, pattern in [
                ("transpose", "transpose/kernel.c", "tc_block_transpose", "upstream"),
                ("ctc", "ctc/rank_kernel.c", "tc_ctc_rank", "rank-special"),
                ("cast", "cast/kernel.c", "tc_cast_1d", "pairs/*vertex=Cast1D")]:
            shutil.copy(ROOT / "codelets" / source, self.dir / "mine.c")
            done = self.tilecheck("run", ROOT / f"spec/{spec}.yaml", "-k", pattern,
                                  "--set", "source=mine.c", "--set", f"entry={entry}")
            self.assertNotIn("golden judge was off", done.stdout)
            self.assertRegex(last_line(done), r"^\d+ passed, 0 failed")
