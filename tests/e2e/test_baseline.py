"""--baseline calls a case fixed, or still failing, only if the two runs show it."""

from batches import CRASHES, BatchTest
from kernels import COPY, KernelTest
from test_inherited_options import SATURATES

SPOILS_N_2 = COPY + "if (v->n == 2) v->y[0] = 9;"


class OtherTermsTest(BatchTest):
    def assert_not_comparable(self, old_flags, new_flags, reason, edit=lambda: None):
        self.tilecheck("run", *old_flags, status=1)
        edit()
        out = self.tilecheck("run", *new_flags, "--baseline", "traces/latest").stdout
        self.assertIn("0 fixed; 1 of its failures passed here on other terms\n", out)
        self.assertRegex(out, rf"not comparable: \S+ \(.*{reason}")
        return out

    def test_another_parameter(self):
        self.write("spec/s.yaml", SATURATES)
        out = self.assert_not_comparable(["--set", "nanoo=false"], ["--no-golden"], "--set")
        self.assertIn("that run had --set nanoo=false, and this one has --no-golden", out)

    def test_another_key_of_the_test(self):
        self.casts(seeds=1, sizes=1)
        self.assert_not_comparable(["--set", "expect={max-cycles: 1}"], ["--no-golden"], "--set")

    def test_no_golden_file_or_another(self):
        self.casts(seeds=1, sizes=1)
        self.tilecheck("regen", "--golden", "other")
        for flags in ["--no-golden"], ["--golden", "other"]:
            self.assert_not_comparable([], flags, "golden line")
        self.tilecheck("run", "--out", "old", status=1)
        self.assertIn("0 fixed", self.tilecheck("regen", "--dry-run", "--baseline", "old").stdout)
        self.tilecheck("regen")
        self.assertIn("1 fixed", self.tilecheck("run", "--golden", "./golden", "--baseline", "old").stdout)

    def test_the_model_in_place_of_a_card(self):
        self.casts(seeds=1, sizes=1)
        (self.dir / "card").mkdir()
        self.assert_not_comparable(["--no-golden", "--results", "card"], ["--no-golden"], "--results")

    def test_a_longer_timeout(self):
        self.unruly(13)
        source = self.dir / "spec/unruly.c"
        self.assert_not_comparable(["--timeout", 0.05], [], "--timeout",
                                   lambda: source.write_text(source.read_text().replace("13", "14")))

    def test_a_finding_that_is_only_allowed(self):
        limit = "expect: {max-cycles: 1},"
        self.casts(seeds=1, sizes=1, extra=limit)
        self.assert_not_comparable(
            ["--no-golden"], ["--no-golden"], "allowed",
            lambda: self.casts(seeds=1, sizes=1, extra=limit + "allow: {limit-exceeded: later},"))

    def test_a_run_is_not_its_own_baseline(self):
        self.unruly(CRASHES)
        self.tilecheck("run", status=1)
        done = self.tilecheck("run", "--out", "traces/latest", "--resume", "--baseline", "traces/latest",
                              status=2)
        self.assertIn("its own baseline", done.stderr)


class KernelBaselineTest(KernelTest):
    def run_with(self, body, *flags, status):
        self.kernel(body, "reference: reference,", n=(2, 3))
        return self.tilecheck("run", *flags, status=status).stdout

    def test_a_mismatch_is_not_fixed_by_a_check_that_says_nothing(self):
        wrong = "for (unsigned i = 0; i < v->n; i++) v->y[i] = v->x[i] + 1;"
        self.run_with(wrong, "--no-golden", "--out", "old", status=1)
        for keys in "", "reference: kernel,", "reference: reference, tolerance: {abs: 1e9},":
            self.kernel(wrong, keys, n=(2, 3))
            out = self.tilecheck("run", "--no-golden", "--baseline", "old").stdout
            self.assertIn("0 fixed", out)
            self.assertIn("wrong values would pass here", out)

    def test_a_setting_that_leaves_the_case_alone_does_not_hide_a_fix(self):
        self.run_with(SPOILS_N_2, "--no-golden", "--strict", "--out", "old", status=1)
        for setting in "n=2", "device=ipu2":
            out = self.run_with(COPY, "--set", setting, "--baseline", "old", status=0)
            self.assertIn("1 fixed\n  fixed: k/t/n=2", out)

    def test_another_source_is_no_fix(self):
        self.kernel()
        self.write("good.c", (self.dir / "spec/k.c").read_bytes())
        self.run_with(SPOILS_N_2, "--no-golden", "--out", "old", status=1)
        out = self.run_with(SPOILS_N_2, "--no-golden", "--set", "source=good.c", "--baseline", "old", status=0)
        self.assertIn("0 fixed", out)

    def test_a_mismatch_that_became_a_crash_is_new(self):
        self.run_with(SPOILS_N_2, "--no-golden", "--out", "old", status=1)
        out = self.run_with(COPY + "if (v->n == 2) __builtin_trap();", "--no-golden", "--baseline", "old",
                            "--out", "new", status=1)
        self.assertIn("1 new, 0 still failing, 0 fixed; 1 of the new failed there in another way\n", out)
        self.assertRegex(out, r"new kind of failure: 1 failed in k/t: crash\n.*\n +in the baseline: mismatch\n")
        self.assertIn("1 new, 0 still", self.tilecheck("show", "new", "--baseline", "old").stdout)

    def test_fewer_kinds_or_a_golden_echo_are_still_failing(self):
        self.run_with(SPOILS_N_2 + "if (v->n == 2) v->y[2] = 0;", "--no-golden", "--out", "old", status=1)
        out = self.run_with(SPOILS_N_2, "-k", "n=2", "--baseline", "old", status=1)
        self.assertIn("0 new, 1 still failing", out)
