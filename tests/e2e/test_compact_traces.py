"""What a trace leaves out comes back whole, and reading it with several threads changes nothing."""

import gzip
import json

from workspace import ROOT, WorkspaceTest, last_line

SEEDS = "tests: [{name: t, codelet: cast, vertex: Cast2D, from: float, size: [25, 12], matrix: {to: [half, int], seed: 1..%d}}]"


def size_of(run):
    return sum(file.stat().st_size for file in run.glob("*.gz"))


class CompactTraceTest(WorkspaceTest):
    def test_a_trace_without_its_data_holds_what_a_full_one_holds(self):
        specs = ROOT / "spec" / "cast.yaml", ROOT / "spec" / "examples"
        for level in "normal", "full":
            ran = self.tilecheck("run", *specs, "--no-golden", "--trace-level", level, "--out", level)
        n_cases = last_line(ran).split()[0]
        self.assertEqual(last_line(self.tilecheck("diff", "normal", "full")), f"{n_cases} same, 0 changed, 0 added, 0 removed")

    def test_seeds_take_little_room_in_files_that_gzip_reads(self):
        self.write("spec/s.yaml", SEEDS % 500)
        for level in "normal", "full":
            self.tilecheck("run", "--no-golden", "--trace-level", level, "--out", level)
        self.assertLess(size_of(self.dir / "normal"), 1000 * 150)
        self.assertGreater(size_of(self.dir / "full"), 1000 * 250)
        self.assertIn(b"Cast2D", b"".join(gzip.decompress(file.read_bytes()) for file in (self.dir / "normal").glob("*.gz")))
        for tensor in "src", "dst":
            self.assertEqual(*(self.tilecheck("show", run, "s/t/seed=321,to=half", "--tensor", tensor, "--raw", text=False).stdout
                               for run in ("normal", "full")))

    def test_a_failure_keeps_its_bytes(self):
        self.write("spec/s.yaml", SEEDS % 2)
        self.tilecheck("run", "-j1", "--out", "missing", status=1)
        src = self.tilecheck("show", "missing", "s/t/seed=1,to=half", "--tensor", "src", "--raw", text=False).stdout
        self.assertIn(src, gzip.decompress((self.dir / "missing" / "lane-0.trace.gz").read_bytes()))

    def test_scratch_is_not_promised_by_a_full_trace(self):
        self.write("spec/k.c", """
            #include <tilecheck/kernel.h>
            struct state { int *t, *y; };
            TC_KERNEL(k, struct state) { *v->t = 7; *v->y = *v->t; }
            """)
        self.write("spec/s.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.c, entry: k, expect: {y: [7]}, fields: [
                  {name: t, role: scratch, type: int, shape: 1}, {name: y, role: out, type: int, shape: 1}]}
            """)
        self.tilecheck("run", "--no-golden", "--out", "run")
        said = self.tilecheck("show", "run", "s/t", "--tensor", "t", "--raw", status=2).stderr
        self.assertIn("'t' is scratch, whose values no trace keeps", said)
        self.assertNotIn("--trace-level", said)

    def test_diff_gives_the_same_output_with_any_number_of_threads(self):
        self.write("spec/s.yaml", SEEDS % 3500)
        self.tilecheck("run", "--no-golden", "-j2", "--out", "a")
        self.write("spec/s.yaml", (SEEDS % 3600).replace("1..", "9.."))
        self.tilecheck("run", "--set", "fill=iota", "-j3", "--out", "b")
        outputs = [(self.tilecheck("diff", "a", "b", "-j", n, "--json", f"{n}.json", status=1).stdout,
                    (self.dir / f"{n}.json").read_text()) for n in (1, 2, 9)]
        self.assertEqual(outputs[0][0].splitlines()[-1], "0 same, 6984 changed, 200 added, 16 removed")
        self.assertEqual(len({json.loads(line)["id"] for line in outputs[0][1].splitlines()}), 7200)
        self.assertTrue(outputs[0] == outputs[1] == outputs[2])

    def test_listing_verdicts_reads_no_record(self):
        self.write("spec/s.yaml", SEEDS % 2)
        self.tilecheck("run", "-j1", "--out", "run", status=1)
        trace = self.dir / "run" / "lane-0.trace.gz"
        trace.write_bytes(bytes(len(trace.read_bytes())))
        ids = "s/t/seed=1,to=half", "s/t/seed=2,to=int"
        self.assertEqual(self.tilecheck("show", "run", "-k", ids[1], "-k", ids[0]).stdout,
                         "".join(f"{id}: fail (golden-missing)\n" for id in ids))
        self.assertIn("the trace is damaged", self.tilecheck("show", "run", ids[0], status=2).stderr)
