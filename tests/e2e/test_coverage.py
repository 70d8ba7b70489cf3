"""--coverage counts the lines and branches of users' C, C++ and assembly, each case once."""

import re
import shutil
import signal
import subprocess
import unittest

from batches import BatchTest, kill
from workspace import compilers

C = """\
struct s { const float *x; float *y; unsigned n; };
#include "twice.h"
void kernel(const struct s *v, unsigned worker, unsigned workers)
{
    unsigned i = 0;
    for (; i + 2 <= v->n; i += 2) {
        v->y[i] = twice(v->x[i]);
        v->y[i + 1] = twice(v->x[i + 1]);
    }
    if (i < v->n)
        v->y[i] = twice(v->x[i]);
}
"""
TWICE = "inline float twice(float x)\n{\n    return x + x;\n}\n"
ASSEMBLY = """\
.macro STEP
    ld32step $a1, $mzero, $m0+=, 1
    f32add $a1, $a1, $a1
    st32step $a1, $mzero, $m1+=, 1
.endm
.section .text.kernel
.worker
.globl kernel
kernel:
    ld32 $m0, $mvertex_base, 0
    ld32 $m1, $mvertex_base, 1
    ld32 $m2, $mvertex_base, 2
    shr $m3, $m2, 1
    bri test
loop:
    STEP
    STEP
test:
    brnzdec $m3, loop
    and $m2, $m2, 1
    brz $m2, done
    STEP
done:
    exitz $mzero
.align 64
.section .text.untested
.globl untested
untested:
    exitz $mzero
"""
VERTEX = """\
#include <poplar/Vertex.hpp>
template <typename T> struct Twice : poplar::Vertex {
  poplar::Input<poplar::Vector<T>> x;
  poplar::Output<poplar::Vector<T>> y;
  unsigned n;
  bool compute() {
    for (unsigned i = 0; i < n; i++)
      y[i] = x[i] + x[i];
    if (n > 100)
      y[0] = x[0] + x[0];
    return true;
  }
};
"""


class CoverageTest(BatchTest):
    def spec(self, source, text, n, keys="entry: kernel"):
        self.write(f"spec/{source}", text.encode())
        self.write("spec/twice.h", TWICE.encode())
        self.write("spec/k.yaml", f"""
            tests:
              - {{name: t, codelet: custom, source: {source}, {keys}, golden: false, matrix: {{n: {n}}},
                 fields: [{{name: x, role: in, type: float, shape: $n}},
                          {{name: y, role: out, type: float, shape: $n}}, {{name: n, type: uint, value: $n}}]}}
        """)

    def cover(self, *args, status=0, env=None):
        return self.tilecheck("run", "--coverage", "c.info", *args, status=status, env=env).stdout

    def read(self, source, name="c.info"):
        """A source's counts by line, and the sorted counts of the ways on each line."""
        text = (self.dir / name).read_text()
        (record,) = re.findall(rf"^SF:spec/{re.escape(source)}\n(.*?)^end_of_record$", text, re.S | re.M)
        lines = {int(line): int(count) for line, count in re.findall(r"^DA:(\d+),(\d+)$", record, re.M)}
        ways = {}
        for line, count in re.findall(r"^BRDA:(\d+),\d+,\d+,(\d+|-)$", record, re.M):
            ways.setdefault(int(line), []).append(-1 if count == "-" else int(count))
        self.assertIn(f"LF:{len(lines)}\nLH:{sum(count > 0 for count in lines.values())}\n", record)
        return lines, {line: sorted(counts) for line, counts in ways.items()}

    def test_a_tail_that_no_size_enters_is_named(self):
        self.spec("k.c", C, [2, 4, 10])
        for compiler in compilers("gcc", "clang"):
            with self.subTest(compiler):
                summary = self.cover(env={"CC": compiler})
                self.assertIn("  No case reached:\n    spec/k.c:11: v->y[i] = twice(v->x[i]);\n", summary)
                self.assertIn("branch at:\n    spec/k.c:10: if (i < v->n)\n", summary)
                lines, ways = self.read("k.c")
                self.assertEqual([lines[line] for line in (5, 6, 7, 8, 10, 11)], [3, 11, 8, 8, 3, 0])
                self.assertEqual(ways, {6: [3, 8], 10: [0, 3]})
                self.assertEqual(self.read("twice.h")[0][3], 16)
        self.spec("k.c", C, [2, 3])
        self.assertNotIn("No case", self.cover())

    @unittest.skipUnless(shutil.which("gcov") and shutil.which("gcc"), "needs gcov")
    def test_the_counts_are_those_of_gcov(self):
        tangle = C.replace("    if (i < v->n)\n", """\
    switch (v->n % 5) {
    case 0:
        worker++;
    case 3:
        if (v->n > 9 && v->n != 13)
            break;
        while (worker < v->n)
            if (++worker == 7)
                goto out;
    default:
        workers = worker > 2 ? 1 : v->n & 1;
    }
out:
    if (i < v->n)
""").replace('#include "twice.h"', "#define twice(x) (2 * (x))")
        self.spec("k.c", tangle, "0..30")
        self.cover(env={"CC": "gcc"})
        self.write("main.c", """
            struct s { const float *x; float *y; unsigned n; };
            void kernel(const struct s *v, unsigned worker, unsigned workers);
            float x[30], y[30];
            int main(void) { for (unsigned n = 0; n <= 30; n++) kernel(&(struct s){x, y, n}, 0, 1); }
        """)
        listing = subprocess.run("gcc --coverage -c spec/k.c && gcc --coverage main.c k.o && ./a.out && gcov -bct k.o",
                                 shell=True, cwd=self.dir, capture_output=True, text=True, check=True).stdout
        lines, ways = {}, {}
        for count, line, taken in re.findall(r"^ *(\d+|#+)\*?: *(\d+):|^branch +\d+ taken (\d+)", listing, re.M):
            if line:
                lines[last := int(line)] = 0 if "#" in count else int(count)
            else:
                ways.setdefault(last, []).append(int(taken))
        self.assertGreater(len(ways), 5)
        self.assertEqual(self.read("k.c"), (lines, {line: sorted(counts) for line, counts in ways.items()}))

    def test_assembly_counts_macro_bodies_their_calls_and_what_was_never_linked(self):
        self.spec("k.S", ASSEMBLY, [2, 4])
        summary = self.cover()
        lines, ways = self.read("k.S")
        self.assertEqual(lines, {2: 6, 3: 6, 4: 6, 10: 2, 11: 2, 12: 2, 13: 2, 14: 2, 16: 3, 17: 3, 19: 5,
                                 20: 2, 21: 2, 22: 0, 24: 2, 29: 0})
        self.assertEqual(ways, {19: [2, 3], 21: [0, 2]})
        self.assertIn("    spec/k.S:22: STEP\n    spec/k.S:29: exitz $mzero\n", summary)
        self.assertIn("BRDA:21,0,0,2\nBRDA:21,0,1,0\n", (self.dir / "c.info").read_text())

    def test_a_loop_of_no_turns_a_bundle_and_a_supervisor_branch(self):
        self.write("spec/k.S", """
            .supervisor
            .globl kernel
            kernel:
                ld32 $m1, $m0, 0
                brz $m1, 1f
                setzi $m2, work
                runall $m2, $m0, 0
                sync TEXCH_SYNCZONE_LOCAL
            1:  br $lr
            .worker
            .align 8
            work:
                ld32 $m1, $mvertex_base, 0
                add $m1, $m1, -1
                { rpt $m1, 0; fnop }
                { nop
                  fnop }
                exitz $mzero
        """.replace("\n", "\n#include <poplar/TileConstants.hpp>\n".replace("#", " " * 12 + "#"), 1))
        self.write("spec/k.yaml", """
            tests: [{name: t, codelet: custom, source: k.S, entry: kernel, golden: false,
                     matrix: {n: [0, 1, 3]}, fields: [{name: n, type: uint, value: $n}]}]
        """)
        self.cover()
        lines, ways = self.read("k.S")
        self.assertEqual(ways, {6: [1, 2], 16: [6, 6]})
        self.assertEqual((lines[17], lines[18]), (12, 12))

    def test_a_class_counts_its_own_lines_and_none_of_the_headers(self):
        self.spec("k.cpp", VERTEX, [3, 5], "class: Twice<float>")
        for compiler in compilers("g++", "clang++"):
            with self.subTest(compiler):
                self.assertIn("in 1 file\n", self.cover(env={"CXX": compiler}))
                lines, ways = self.read("k.cpp")
                self.assertEqual([lines[line] for line in (7, 8, 9, 10)], [10, 8, 2, 0])
                self.assertEqual(ways, {7: [2, 8], 9: [0, 2]})

    @unittest.skipUnless(compilers("clang"), "needs clang")
    def test_the_ipu_path_counts_the_half_that_the_host_never_sees(self):
        halves = C.replace("    if (i < v->n)\n", "#ifdef __IPU__\n    if (v->n == 7)\n        i += 0;\n#endif\n    if (i < v->n)\n")
        self.spec("k.c", halves.replace('#include "twice.h"', "#define twice(x) (2 * (x))"), [3, 4], "entry: kernel, path: ipu")
        self.assertIn("spec/k.c:12: i += 0;", self.cover())
        lines, ways = self.read("k.c")
        self.assertEqual((lines[11], ways[11]), (2, [0, 2]))

    def test_runners_shards_and_a_killed_run_add_up_to_the_same(self):
        self.spec("k.c", C, "0..2999")
        self.cover("-j", 1, "--out", "whole")
        whole = (self.dir / "c.info").read_text()
        self.assertEqual(self.read("k.c")[0][11], 1500)
        self.cover("-j", 3)
        self.assertEqual((self.dir / "c.info").read_text(), whole)
        for shard in 1, 2:
            self.cover("--shard", f"{shard}/2", "--out", shard)
            self.assertNotEqual((self.dir / "c.info").read_text(), whole)
        self.tilecheck("merge", "--out", "merged", 1, 2, "--coverage", "merged.info")
        self.tilecheck("report", "whole", "--coverage", "stored.info")

        process = self.start("run", "-j", 2, "--out", "killed", "--coverage", "resumed.info")
        self.wait_until(lambda: any(it.stat().st_size for it in (self.dir / "killed").glob("lane-*.index.gz")))
        kill(process.pid)
        process.communicate()
        if process.returncode == -signal.SIGKILL:
            self.tilecheck("run", "--out", "killed", "--resume")
        for name in "merged", "stored", "resumed":
            self.assertEqual((self.dir / f"{name}.info").read_text(), whole, name)

    def test_functions_that_nothing_calls_are_listed(self):
        untested = "struct Untested : poplar::Vertex {\n  bool compute() {\n    return elsewhere();\n  }\n};\n"
        self.spec("k.cpp", VERTEX + "bool elsewhere();\n" + untested, [2], "class: Twice<float>")
        for compiler in compilers("g++", "clang++"):
            self.cover(env={"CXX": compiler})
            self.assertEqual([self.read("k.cpp")[0][line] for line in (8, 17)], [2, 0], compiler)
        self.spec("k.c", C + "static inline int unused(int x)\n{\n    return -x;\n}\n", [2])
        for compiler in compilers("gcc", "clang"):
            self.cover(env={"CC": compiler})
            self.assertEqual(self.read("k.c")[0][15], 0, compiler)

    def test_a_case_whose_counting_is_cut_short_runs_again_or_says_so(self):
        hang = '#ifndef __OPTIMIZE__\nfor (;;) ;\n#endif\n'
        self.spec("k.c", C.replace("    unsigned i = 0;\n", hang + "unsigned i = 0;\n"), [2])
        gcc = {"CC": "gcc"}
        self.assertIn("lines were not counted", self.cover("--timeout", 1, env=gcc))
        summary = self.cover("--stop-after", "1s", "--timeout", 60, status=3, env=gcc)
        self.assertIn("0 passed, 0 failed", summary)

    def test_counting_changes_no_record(self):
        self.spec("k.c", C.replace("i + 2 <= v->n", "i < v->n"), [2, 3])
        self.tilecheck("run", "--out", "plain", status=1)
        self.cover("--out", "counted", status=1)
        self.assert_same_runs("plain", "counted")
        self.assertEqual(self.read("k.c")[0][8], 3)

    def test_a_stopped_vertex_adds_nothing_and_says_so(self):
        self.spec("k.c", C.replace("unsigned i = 0;", "unsigned i = 0; if (v->n == 3) __builtin_trap();"), [2, 3])
        self.assertIn("1 case stopped early", self.cover(status=1))
        self.assertEqual(self.read("k.c")[0][7], 1)

    def test_a_run_that_did_not_count_is_not_taken_for_one_that_did(self):
        self.spec("k.c", C, "1..8")
        self.tilecheck("run", "--shard", "1/2", "--out", "a")
        self.cover("--shard", "2/2", "--out", "b")
        for words, message in [
            (["report", "a", "--coverage", "c.info"], "has counted no coverage"),
            (["merge", "--out", "all", "a", "b"], "--coverage, or the code that it counts, differs"),
            (["run", "--out", "a", "--resume", "--coverage", "c.info"], "--coverage, or the code"),
            (["run", "--coverage", "spec/k.c"], "is not a report"),
            (["run", "--coverage", "c.info", "--results", "spec"], "nothing for --coverage to count"),
        ]:
            self.assertIn(message, self.tilecheck(*words, status=2).stderr)
        self.assertFalse((self.dir / "c.info").exists())
        self.write("b/coverage.map", b"other")
        self.assertIn("coverage is damaged", self.tilecheck("report", "b", "--coverage", "c.info", status=2).stderr)

    def test_built_in_kernels_are_not_counted(self):
        self.casts(1, 2)
        self.assertIn("nothing was counted", self.cover("--no-golden", "--set", "kernel=asm"))

    @unittest.skipUnless(shutil.which("genhtml"), "needs lcov")
    def test_genhtml_reads_the_file(self):
        for source, text in ("k.c", C), ("k.S", ASSEMBLY):
            self.spec(source, text, [2, 4])
            reached, total = re.search(r"reached (\d+) of (\d+) lines", self.cover()).groups()
            done = subprocess.run(["genhtml", "--branch-coverage", "-o", "html", "c.info"], cwd=self.dir,
                                  capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            self.assertIn(f"({reached} of {total} lines)", done.stdout)
            self.assertIn("(3 of 4 branches)", done.stdout)
