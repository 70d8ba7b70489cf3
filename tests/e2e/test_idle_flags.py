"""A flag that leaves less checked than it seems to gets an error or a remark."""

from batches import BatchTest
from kernels import KernelTest


class IdleFlagsTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.casts(seeds=1, sizes=3)
        self.tilecheck("run", "--out", "a", status=1)

    def test_a_key_that_is_set_twice(self):
        done = self.tilecheck("run", "--set", "size=1", "--set", "size=2")
        self.assertIn("--set size=1 does nothing, because size=2 replaces it", done.stderr)
        self.assertNotIn("warning", self.tilecheck("run", "--set", "size=1", "--set", "seed=1").stderr)

    def test_regen_from_refuses_a_pattern_that_selects_nothing(self):
        self.assertIn("-k selects no case", self.tilecheck("regen", "--from", "a", "-k", "zz", status=2).stderr)

    def test_regen_from_admits_the_failures_that_it_did_not_accept(self):
        self.casts(seeds=1, sizes=1, name="more")
        self.tilecheck("run", "--out", "b", status=1)
        for narrowing, count in (["-k", "size=2"], "3 cases"), (["spec/casts.yaml"], "1 case "):
            self.assertIn(f"not accepted: {count}", self.tilecheck("regen", "--from", "b", *narrowing).stdout)
        self.assertNotIn("not accepted", self.tilecheck("regen", "--from", "b").stdout)

    def test_regen_from_cannot_make_a_run_strict_or_nightly(self):
        self.assertIn("made without it", self.tilecheck("regen", "--from", "a", "--strict", status=2).stderr)
        warnings = self.tilecheck("regen", "--from", "a", "--nightly", "--timeout", 1).stderr
        self.assertRegex(warnings, "--nightly adds no case.*\n.*--timeout does nothing")
        self.tilecheck("run", "--strict", "--out", "b")
        self.assertEqual(self.tilecheck("regen", "--from", "b", "--strict", "--golden", "g").stderr, "")

    def test_diff_says_what_it_could_not_see(self):
        self.tilecheck("run", "--no-golden", "--out", "b")
        out = self.tilecheck("diff", "a", "b", "--ignore", "verdict,cycles").stdout
        self.assertIn("Not compared, because of --ignore: verdict, cycles\n", out)
        self.assertNotIn("one run", out)
        self.assertIn("A and B are one run", self.tilecheck("diff", "a", "./a").stdout)


class SourceNotesTest(KernelTest):
    def fail_with_libm(self):
        self.kernel("for (unsigned i = 0; i < v->n; i++) v->y[i] = expf(v->x[i]);", "reference: reference,",
                    n=(1, 2, 3), before="#include <math.h>")
        out = self.tilecheck("run", "--no-golden", "--json", "r.json", status=1).stdout
        self.assertEqual((out.count("FAIL"), out.count("libm")), (3, 1), out)
        self.assertEqual((self.dir / "r.json").read_text().count("libm"), 3)
        return out

    def test_a_note_about_the_source_stands_once(self):
        self.assertIn("libm (3 cases)", self.fail_with_libm())

    def test_it_still_stands_once_when_the_notes_are_folded(self):
        self.write("spec/skipped.yaml", "defaults: {codelet: cast, vertex: Cast1D, from: int, to: half}\n"
                   "tests: [" + ", ".join(f"{{name: {why}, skip: {why}}}" for why in "abcd") + "]\n")
        self.assertIn("to list them", self.fail_with_libm())
