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
