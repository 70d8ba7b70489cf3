"""One-off tests from the command line."""

from batches import BatchTest
from workspace import last_line

CAST = "try", "cast", "--vertex", "Cast1D", "--from", "float", "--to", "half"


class TryTest(BatchTest):
    def test_buffers_and_cycles_come_before_the_summary(self):
        words = *CAST, "--size", 3, "--fill", "iota"
        (case,) = self.results(*words).values()
        done = self.tilecheck(*words, "--print-buffers", "--cycles")
        for part in "src", "dst", "0x3c00", str(case["cycles"]):
            self.assertIn(part, done.stdout)
        self.assertEqual(last_line(done), "1 passed, 0 failed")
        self.assertFalse((self.dir / "golden").exists())

    def test_compare_cycles_fails_only_past_the_threshold(self):
        words = *CAST, "--size", 600, "--device", "ipu2", "--compare-cycles"
        self.tilecheck(*words, "ipu2", "--cycle-threshold", 0)
        self.assertIn("cpu", self.tilecheck(*words, "cpu", status=1).stdout)
        self.tilecheck(*words, "cpu", "--cycle-threshold", 1000)
        self.assertIn("did you mean", self.tilecheck(*words, "ipu22", status=2).stderr)

    def test_compare_cycles_refuses_an_axis_of_devices(self):
        done = self.tilecheck(*CAST, "--device", "ipu2", "cpu", "--compare-cycles", "cpu", status=2)
        self.assertIn("give --device only one", done.stderr)

    def test_compare_cycles_says_when_both_sides_come_from_one_formula(self):
        words = *CAST, "--size", 600, "--compare-cycles", "ipu21"
        self.assertIn("one formula", self.tilecheck(*words).stdout)
        self.assertNotIn("one formula", self.tilecheck(*words, "--kernel", "asm").stdout)

    def test_compare_estimate_lists_every_case_with_the_worst_last(self):
        words = *CAST, "--size", 1, 7, 600, 4000
        estimated = self.results(*words)
        simulated = self.results(*words, "--kernel", "asm")
        lines = self.tilecheck(*words, "--compare-estimate").stdout.splitlines()
        rows = [line.split() for line in lines if line.split()[-1:] and line.split()[-1] in estimated]
        self.assertCountEqual([row[3] for row in rows], estimated)
        gaps = []
        for ours, theirs, ratio, id in rows:
            self.assertEqual((int(ours), int(theirs)), (simulated[id]["cycles"], estimated[id]["cycles"]))
            self.assertEqual(ratio, f"{int(ours) / int(theirs):.2f}")
            gaps.append(max(int(ours) / int(theirs), int(theirs) / int(ours)))
        self.assertEqual(gaps, sorted(gaps))
        self.assertLess(gaps[0], gaps[-1])

    def test_compare_estimate_fails_only_past_a_threshold_that_was_given(self):
        words = *CAST, "--size", 1, 600, "--compare-estimate", "--cycle-threshold"
        self.tilecheck(*words, 1000)
        said = self.tilecheck(*words, 0, status=1).stdout
        self.assertIn("more than 0% from the estimate", said)
        self.assertIn("The comparison failed", said)
        self.assertIn("does nothing", self.tilecheck(*CAST, "--cycle-threshold", 0).stderr)

    def test_compare_estimate_needs_a_kernel_in_assembly(self):
        done = self.tilecheck(*CAST[:-1], "int", "--size", 3, "--compare-estimate", status=2)
        self.assertIn("assembly", done.stderr)
