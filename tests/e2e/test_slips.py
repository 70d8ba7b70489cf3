"""Easy slips that would otherwise pass unnoticed, lose a file or get a misleading message."""

from batches import BatchTest


class SlipsTest(BatchTest):
    def test_a_key_without_effect_gets_a_note(self):
        cast = "cast --vertex Cast1D --from half --to quarter "
        for words, note, is_noted in [
                (cast + "--from-scale 3", "`from-scale` is not used", True),
                (cast + "--fp8-scale 3", "is not used", False),
                (cast + "--size [2,20]", "only the first", True),
                (cast + "--size 2x20", "only the first", False),
                ("dynamic-slice --shape [4,2] --offsets 9", "out of range", True),
                ("dynamic-update --shape [4,2] --offsets 9", "out of range", True),
                ("dynamic-update --shape [4,2] --offsets 3", "out of range", False)]:
            with self.subTest(words):
                self.assertEqual(note in self.tilecheck("try", *words.split()).stdout, is_noted)

    def test_a_bad_key_hides_no_other_test_s_bad_data(self):
        self.write("spec/s.yaml", """
            tests:
              - {name: a, codelet: cast, from: int, to: float, inputs: {source: [1]}}
              - {name: b, codelet: cast, sise: 3}
        """)
        errors = self.tilecheck("list", status=2).stderr
        self.assertRegex(errors, "s.yaml:2:.*'source'")
        self.assertRegex(errors, "s.yaml:3:.*'sise'")

    def test_allow_does_not_excuse_a_negative_test_that_finds_nothing(self):
        self.casts(extra="expect: {finding: worker-race}, allow: {mismatch: known},")
        self.assertIn("which was not found", self.tilecheck("run", status=1).stdout)
        self.casts(extra="expect: {finding: golden-missing},")
        self.assertIn("has no golden line", self.tilecheck("run", status=2).stderr)

    def test_an_excused_golden_line_checks_no_values(self):
        self.unruly(1)
        spec = self.dir / "spec" / "unruly.yaml"
        spec.write_text(spec.read_text().replace("golden: false", "allow: {golden-missing: new}")
                        .replace("expect: {out: [$n]}", ""))
        self.assertIn("nothing checked the values", self.tilecheck("run").stdout)

    def test_ragged_data_does_not_fill_a_regular_tensor(self):
        self.write("spec/s.yaml", "tests: [{name: a, codelet: dynamic-slice, shape: [2, 2], inputs: {base: [[1, 2, 3], [4]]}}]")
        self.assertIn("differ in length", self.tilecheck("run", status=2).stderr)

    def test_a_setting_that_empties_a_test_says_so(self):
        self.casts(sizes=3, name="small")
        self.casts(sizes=9)
        self.assertIn("no case in 1 test, such as small/t", self.tilecheck("run", "--set", "size=7").stderr)
        self.assertNotIn("no case", self.tilecheck("run", "--set", "size=2").stderr)

    def test_an_absent_golden_file_is_named(self):
        self.casts()
        self.tilecheck("regen")
        self.assertNotIn("does not exist", self.tilecheck("run").stdout)
        self.assertIn("gold/casts.golden does not exist", self.tilecheck("run", "--golden", "gold", status=1).stdout)

    def test_a_regen_resumes_as_a_regen_into_its_own_golden_folder(self):
        self.casts()
        self.tilecheck("regen", "--golden", "other", "--out", "r")
        (self.dir / "other/casts.golden").unlink()
        self.assertIn("go on with `regen`", self.tilecheck("run", "--out", "r", "--resume", status=2).stderr)
        self.tilecheck("regen", "--out", "r", "--resume")
        self.assertEqual([path.parent.name for path in self.dir.glob("*/casts.golden")], ["other"])

    def test_a_refused_resume_blames_only_the_option_that_changed(self):
        self.casts()
        self.tilecheck("regen")
        self.tilecheck("run", "--out", "r")
        errors = self.tilecheck("run", "--out", "r", "--resume", "-k", "size=1", status=2).stderr
        self.assertIn("(-k)", errors)
        self.assertNotIn("golden", errors)

    def test_an_unfinished_run_does_not_vouch_for_cases_that_it_lacks(self):
        self.casts(seeds=1)
        self.tilecheck("run", "--out", "r", "-j1", "--max-failures", 1, status=3)
        self.assertIn("11 of the new did not run there", self.tilecheck("run", "--baseline", "r", status=1).stdout)
        self.assertIn("r is unfinished", self.tilecheck("run", "--failed-in", "r", status=1).stderr)

    def test_a_report_replaces_neither_another_nor_the_run(self):
        self.casts()
        self.tilecheck("regen", "--out", "r")
        for args, why in [(["--json", "x", "--junit", "x"], "name one file"),
                          (["--json", "r/manifest.txt"], "a run's own file")]:
            self.assertIn(why, self.tilecheck("report", "r", *args, status=2).stderr)
        self.assertIn("kept for `try`", self.tilecheck("run", "--label", "try", status=2).stderr)

    def test_diff_names_a_golden_file_that_only_one_run_had(self):
        self.casts()
        self.tilecheck("regen", "--out", "a")
        self.tilecheck("run", "--out", "b")
        self.assertIn("  casts.golden: only in B", self.tilecheck("diff", "a", "b").stdout)
