"""`regen` says what changed in values, and follows cases that were renamed."""

import shutil

from kernels import COPY, KernelTest

NUDGE = COPY + " if (v->n > 4) { *(unsigned *)&v->y[3] += 1; *(unsigned *)&v->y[4] += v->n; }"


class ReviewTest(KernelTest):
    def setUp(self):
        super().setUp()
        self.kernel(n=(2, 5, 8))
        self.tilecheck("regen")

    def regen(self, *args, status=0):
        return self.tilecheck("regen", *args, status=status).stdout

    def edit_spec(self, old, new):
        spec = self.dir / "spec/k.yaml"
        spec.write_text(spec.read_text().replace(old, new))

    def test_a_change_is_given_in_cases_elements_and_ulp_with_an_example(self):
        first = (self.dir / "traces/latest").readlink()
        self.kernel(NUDGE, n=(2, 5, 8))
        self.regen("--dry-run")
        report = self.regen()
        self.assertIn(f"Old values are from traces/{first}, which started at ", report)
        self.assertIn("  Changed since then: spec/k.c\n", report)
        self.assertRegex(report, r"  2 cases in k/t.*: other results; 4 elements differ, by at most 8 ULP\n    k/t/n=8\n")
        self.assertIn("y[3]: 3 (0x40400000) -> 3.0000002 (0x40400001)", report)

    def test_causes_are_told_apart(self):
        self.kernel(COPY + " if (v->n == 8) v->y[0] = 0.0f / v->x[0];", n=(2, 5, 8))
        self.edit_spec("matrix: {n: [2, 5, 8]}", "matrix: {n: [2, 5, 8]}, nanoo: ($n + 7) / 15")
        self.edit_spec("nanoo: ($n + 7) / 15", "seed: 1 + 2 / $n")
        report = self.regen()
        self.assertRegex(report, r"(?s)1 case in k/t: other results; 1 element differs, and a number has become a NaN.*"
                                 r"1 case in k/t: other inputs\n    k/t/n=2\n      inputs: .*seed.*1 -> 2")

    def test_without_the_old_run_it_says_how_to_get_the_values(self):
        shutil.move((self.dir / "traces/latest").resolve(), self.dir / "far/away")
        self.kernel(NUDGE, n=(2, 5, 8))
        report = self.regen("--dry-run")
        self.assertRegex(report, r"No stored run has the old values of 2 changed lines.*\n.* diff OLD_RUN traces/")
        self.assertNotIn("ULP", report)
        self.assertIn("Old values are from far/away", self.regen("--dry-run", "--baseline", "far/away"))
        self.assertIn("Old values are from far/away", self.regen("--out", "far/new"))

    def test_a_renamed_test_hides_no_change(self):
        self.kernel(NUDGE, n=(2, 5, 9), name="new")
        report = self.regen()
        self.assertIn("golden/k.golden: 1 added, 0 changed, 1 removed, 1 renamed and same, 1 renamed and changed\n"
                      "  k/new: 1 added: n=9\n"
                      "  k/new: 1 renamed and same: n=2, which was k/t/n=2\n"
                      "  k/new: 1 renamed and changed (results): n=5, which was k/t/n=5\n"
                      "  k/t: 1 removed: n=8\n", report)
        self.assertIn("2 elements differ, by at most 5 ULP", report)
        self.tilecheck("run")

    def test_accepting_one_renamed_case_hides_no_change_in_the_others(self):
        self.kernel(NUDGE, n=(2, 5, 8), name="new")
        report = self.regen("-k", "k/new/n=5")
        self.assertIn("0 added, 0 changed, 0 removed, 1 renamed and changed\n", report)
        self.assertIn("golden/k.golden keeps 3 orphaned lines for now", report)
        self.assertIn("0 added, 0 changed, 1 removed, 1 renamed and same, 1 renamed and changed\n",
                      self.regen("-k", "n=2", "-k", "n=8"))
        self.assertNotIn("k/t/", (self.dir / "golden/k.golden").read_text())

    def test_one_old_case_matches_each_value_of_a_new_axis(self):
        self.kernel(COPY + " if (workers == 3 && worker == 0) v->y[0] = 1;", n=(2, 5, 8))
        self.edit_spec("matrix: {", "matrix: {workers: [1, 2, 3], ")
        report = self.regen()
        self.assertIn("0 added, 0 changed, 0 removed, 6 renamed and same, 3 renamed and changed\n", report)
        self.assertIn("3 cases in k/t, all workers=3: other results", report)

    def test_a_case_of_its_own_test_is_matched_before_a_twin_with_its_results(self):
        self.kernel(COPY + " v->y[0] = FIRST;", "defines: {FIRST: 1},", (2,))
        spec = self.dir / "spec/k.yaml"
        test = spec.read_text().removeprefix("tests:\n")
        twin = test.replace("name: t,", "name: twin,").replace("FIRST: 1", "FIRST: 2")
        spec.write_text(f"tests:\n{test}{twin}")
        self.regen()
        spec.write_text("tests:\n" + test.replace("FIRST: 1", "FIRST: 2").replace("{n:", "{workers: [1], n:"))
        self.assertIn("k/t: 1 renamed and changed (results): n=2,workers=1, which was k/t/n=2\n"
                      "  k/twin: 1 removed", self.regen())

    def test_many_cases_with_the_same_inputs_keep_their_own_partners(self):
        self.write("spec/k.yaml", """
            tests: [{name: t, codelet: cast, vertex: Cast1D, from: int, to: half, size: 1,
                     allow: {misaligned: "case $i"}, matrix: {i: 1..600}}]
        """)
        self.regen()
        self.edit_spec("name: t,", "name: u,")
        self.assertIn("0 added, 0 changed, 0 removed, 600 renamed and same\n", self.regen())

    def test_check_writes_no_line_and_fails_if_any_would_change(self):
        golden = self.dir / "golden/k.golden"
        before = golden.read_bytes()
        self.regen("--check")
        for edit in {"body": NUDGE, "n": (2, 5, 8)}, {"n": (2, 5)}, {"n": (2, 5, 8, 9)}, {"n": (2, 5, 8), "name": "u"}:
            self.kernel(**edit)
            self.assertIn("the golden files are out of date", self.regen("--check", status=1))
            self.regen("--check", "--from", "traces/latest", status=1)
            self.assertEqual(golden.read_bytes(), before)
        self.regen("--check", "--out", "cut", "--stop-after", "1ms", status=None)
        self.regen("--out", "cut", "--resume", status=1)
        self.assertEqual(golden.read_bytes(), before)
        shutil.rmtree(golden.parent)
        self.regen("--check", status=1)
        self.assertFalse(golden.parent.exists())
