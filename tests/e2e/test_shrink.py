"""`shrink` prints the smallest spec that it finds with the same finding at the same line."""

import re
import shlex
import shutil

from searches import FAULT_LINE, SearchTest, axis, values
from workspace import ROOT, kinds


class ShrinkTest(SearchTest):
    def shrink(self, *run_args, case=(), kind="mismatch"):
        self.tilecheck("run", "--no-golden", *run_args, status=1)
        spec = self.tilecheck("shrink", "traces/latest", *case).stdout
        self.replayed = self.replay(spec, kind)
        return spec

    def test_a_tail_bug_comes_back_at_its_smallest_size_and_mostly_zeros(self):
        self.faulty("if (n > 200 && n % 6 == 5) y[n - 1] = 2 * x[n - 1];", "[4300, 4301]")
        summary = self.tilecheck("run", "--no-golden", status=1).stdout
        spec = self.tilecheck(*shlex.split(re.search(r"shrink: (.*)", summary)[1])[1:]).stdout
        self.assertEqual(axis(spec), 203)
        self.assertEqual(values(spec), ["0"] * 202 + ["1"])
        self.assertEqual(self.replay(spec, "mismatch")["findings"][0]["line"], FAULT_LINE)
        self.faulty("")
        self.tilecheck("run", "elsewhere/printed.yaml")

    def test_a_size_that_no_step_leads_to_is_found(self):
        self.faulty("if (n == 211 || n == 997) y[0] = 200;", "[997]")
        self.assertEqual(axis(self.shrink()), 211)

    def test_another_line_or_kind_is_not_the_same_failure(self):
        self.faulty("if (n >= 40) y[1] = 200;\nif (n < 40 && n > 1) y[0] = 200;\nif (n == 1) y[1] = 0;", "[90]")
        self.assertEqual(axis(self.shrink()), 40)

    def test_a_rare_value_survives_the_cutting_of_its_tensor(self):
        self.faulty("for (unsigned i = 0; i < n; i++) if (x[i] > 126.9f) y[i] = 0;", "[4301]")
        spec = self.shrink()
        self.assertEqual(axis(spec), 1)
        self.assertGreater(float(*values(spec)), 126.9)

    def test_values_stay_in_their_range_and_in_order(self):
        self.faulty("if (n > 3 && x[2] > 7) y[2] = 0;", "[50]", "int", "range: [5, 90], sorted: true")
        shrunk = [int(text) for text in values(self.shrink())]
        self.assertEqual((len(shrunk), shrunk[:2]), (4, [5, 5]))
        self.assertEqual(shrunk, sorted(shrunk))

    def test_excluded_sizes_are_passed_over(self):
        self.faulty("if (n) y[0] = 200;", "0..99", keys="exclude: [{n: 0..6}],")
        self.assertEqual(axis(self.shrink("-k", "k/t/n=99")), 7)

    def test_a_size_that_is_written_out_shrinks_wherever_it_stands(self):
        self.faulty("if (n > 4) y[n] = 0;", n="", size="700")
        spec = self.shrink(kind="out-of-bounds-write")
        self.assertEqual(re.findall(r"(?:shape|value): (\d+)", spec), ["5"] * 3)

    def test_listed_data_shrinks_and_a_nan_keeps_its_bits(self):
        self.faulty("for (unsigned i = 0; i < n; i++) if (x[i] != x[i]) y[i] = 0;", "[5]",
                    keys="inputs: {x: {bits: [1, 2, 0x7fc01234, 4, 5]}},")
        spec = self.shrink()
        self.assertEqual((axis(spec), values(spec)), (1, ["0x7fc01234"]))

    def test_expected_values_that_only_fit_their_data_keep_it(self):
        self.faulty("", "[3]", keys="inputs: {x: [4, 5, 6]}, expect: {y: [4, 5, 7]},")
        spec = self.shrink()
        self.assertEqual((axis(spec), values(spec)), (3, ["4", "5", "6"]))

    def test_a_crash_and_a_hang_shrink_too(self):
        self.faulty("if (n > 8) __builtin_trap();", "[30]")
        self.assertEqual(axis(self.shrink(kind="crash")), 9)
        self.faulty("while (n > 2) *(volatile float *)y = 0;", "[30]")
        self.tilecheck("run", "--no-golden", "--timeout", 0.2, status=1)
        self.assertEqual(axis(self.tilecheck("shrink", "traces/latest").stdout), 3)

    def test_the_runs_settings_are_written_into_the_spec(self):
        self.faulty("#ifdef BROKEN\nif (n > 1) y[1] = 200;\n#endif", "[30]")
        spec = self.shrink("--set", "defines={BROKEN: ~}", "--set", "device=ipu21")
        self.assertIn("device: ipu21", spec)
        self.assertEqual(axis(spec), 2)

    def test_a_built_in_codelets_rows_and_a_try(self):
        shutil.copy(ROOT / "tests/browser/my_cast.c", self.dir)
        self.tilecheck("try", *"cast --vertex Cast1D --from float --to half --size 4301 --pad 4 --source my_cast.c "
                       "--entry my_cast --defines {OVERRUN:~}".replace(":~", ": 1").split(" ", 16), status=1)
        spec = self.tilecheck("shrink", "traces/try").stdout
        self.assertRegex(spec, r"size: 1\n +pad: 0\n")
        self.replay(spec, "guard-overwritten")
        spec = self.tilecheck("try", *"cast --vertex Cast2D --from float --to half --size [25,12,21] --traps "
                              "--fill edges".split(), status=1) and self.tilecheck("shrink", "traces/try").stdout
        self.assertIn("size: [1]", spec)
        self.replay(spec, "fp-exception")

    def test_every_fault_of_the_assembly_examples_fails_alone(self):
        for folder in "known_bugs", "assembly_bugs":
            shutil.copytree(ROOT / "tests" / folder, self.dir / "odd $name" / folder)
        cases = self.results("run", "odd $name", "--no-golden", "--out", "run", "--timeout", 5, status=1)
        failed = {case["id"].split("/")[1]: case for case in cases.values() if case["status"] == "fail"}
        self.assertGreater(len(failed), 12)
        for case in failed.values():
            with self.subTest(case["id"]):
                spec = self.tilecheck("shrink", "run", case["id"], "--for", 0.3).stdout
                self.assertIn(kind := re.search(r"# ([a-z-]+):", spec)[1], kinds(case))
                self.replay(spec, kind)

    def test_saving_appends_once_and_keeps_the_rest_of_the_file(self):
        self.faulty("if (n > 2) y[2] = 200;", "[30]")
        self.tilecheck("run", "--no-golden", "--out", "run", status=1)
        mine = (b"\xef\xbb\xbf# mine\r\ntests:\r\n-   name: own\r\n    codelet: cast\r\n    vertex: Cast1D\r\n"
                b"    from: int\r\n    to: half\r\n    size: 1\r\n    golden: false")
        saved = self.write("kept/found.yaml", mine)
        self.assertIn("added 1 test to", self.tilecheck("shrink", "run", "--save", saved).stderr)
        self.assertIn("had 1 of them already", self.tilecheck("shrink", "run", "--save", saved).stderr)
        self.assertTrue(saved.read_bytes().startswith(mine + b"\r\n"))
        self.assertIn(b"source: ../spec/k.c\r\n", saved.read_bytes())
        self.assertEqual([case["status"] for case in self.results("run", "kept", status=1).values()], ["pass", "fail"])
        for unfit in "spec/k.yaml", "spec/k.c", self.write("flow.yaml", "tests: [{name: a}]"):
            before = (self.dir / unfit).read_bytes()
            self.tilecheck("shrink", "run", "--save", unfit, status=2)
            self.assertEqual((self.dir / unfit).read_bytes(), before)

    def test_what_cannot_be_shrunk_is_refused_with_its_reason(self):
        def refusal():
            done = self.tilecheck("shrink", "traces/latest", status=2)
            self.assertEqual(done.stdout, "")
            return done.stderr

        self.faulty("", "[4]")
        self.tilecheck("run", "--no-golden")
        self.assertIn("did not fail", refusal())
        self.assertNotIn("shrink:", self.tilecheck("run", status=1).stdout)
        self.assertIn("only the golden file failed", refusal())
        self.faulty("y[0] = 200;", "[4]")
        self.tilecheck("run", status=1)
        (self.dir / "spec").rename(self.dir / "moved")
        self.assertIn("from the folder where the run was made", refusal())
        self.faulty("", "[4]", keys="expect: {finding: misaligned},")
        self.assertNotIn("shrink:", self.tilecheck("run", status=1).stdout)
        self.assertIn("expects a finding", refusal())
        self.faulty("y[0] = 200;", "[4]")
        self.tilecheck("run", status=1)
        self.faulty("", "[4]")
        self.assertIn("no longer has this run's mismatch", refusal())
        self.faulty("", "[44]")
        self.assertIn("no longer have the case k/t/n=4", refusal())
