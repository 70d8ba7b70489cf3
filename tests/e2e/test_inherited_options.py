"""What --failed-in and --resume take from the run that they name."""

import os
import xml.etree.ElementTree as xml

from batches import HANGS, BatchTest
from test_shards import SBATCH
from workspace import last_line

SATURATES = """
    tests:
      - {name: t, codelet: cast, vertex: Cast1D, from: float, to: half, inputs: {src: [70000]},
         expect: {dst: [nan]}}
      - {name: fine, codelet: cast, vertex: Cast1D, from: int, to: float}
"""


class FailedInTest(BatchTest):
    def fail_under_a_setting(self):
        self.write("spec/s.yaml", SATURATES)
        self.tilecheck("run", "--no-golden")
        self.tilecheck("run", "--set", "nanoo=false", "--out", "a", status=1)

    def test_a_failure_under_set_comes_back_however_often_it_is_asked_for(self):
        self.fail_under_a_setting()
        for old, new in ("a", "b"), ("b", "c"):
            done = self.tilecheck("run", "--no-golden", "--failed-in", old, "--out", new, status=1)
            self.assertEqual(last_line(done), "0 passed, 1 failed")
            self.assertIn(f"taken from {old}: --set nanoo=false\n", done.stderr)
            self.assertEqual(done.stdout.count("--set nanoo=false"), 1)

    def test_the_command_line_adds_keys_and_replaces_them_with_a_warning(self):
        self.fail_under_a_setting()
        self.tilecheck("run", "--failed-in", "a", "--set", "seed=3", status=1)
        done = self.tilecheck("run", "--failed-in", "a", "--set", "nanoo=true")
        self.assertIn("warning: a had --set nanoo=false", done.stderr)

    def test_regen_accepts_only_the_specs_as_written_and_says_so(self):
        self.fail_under_a_setting()
        self.assertIn("which regen leaves out", self.tilecheck("regen", "--failed-in", "a").stderr)
        self.tilecheck("run", "-k", "s/t")

    def test_submitted_tasks_get_the_settings(self):
        self.fail_under_a_setting()
        self.write("bin/sbatch", SBATCH.encode()).chmod(0o755)
        self.tilecheck("submit", "--shards", 2, "--out", "m", "--failed-in", "a", "--strict", "--wait",
                       status=1, env={"PATH": f"{self.dir}/bin:{os.environ['PATH']}"})
        manifest = (self.dir / "m/manifest.txt").read_text()
        self.assertEqual((manifest.count("\nset nanoo=false\n"), manifest.count("\nstrict yes\n")), (1, 1))

    def test_the_golden_folder_comes_back(self):
        self.casts(seeds=1, sizes=1, extra="pad: 1,")
        self.tilecheck("regen", "--golden", "old")
        self.casts(seeds=1, sizes=1)
        self.tilecheck("regen")
        self.tilecheck("run", "--golden", "old", "--out", "a", status=1)
        self.tilecheck("run", "--failed-in", "a", status=1)
        self.tilecheck("run", "--failed-in", "a", "--golden", "golden")

    def test_the_timeout_and_strict_come_back(self):
        self.unruly(HANGS)
        self.tilecheck("run", "--timeout", 0.05, "--strict", "--out", "a", status=1)
        self.assertIn("--strict --timeout 0.05", self.tilecheck("run", "--failed-in", "a", status=1).stdout)

    def test_failures_of_external_results_are_not_silently_tried_on_the_model(self):
        self.casts(seeds=1, sizes=1)
        (self.dir / "card").mkdir()
        self.tilecheck("run", "--no-golden", "--results", "card", "--out", "a", status=1)
        again = "run", "--no-golden", "--failed-in", "a"
        self.assertIn("a had --results card", self.tilecheck(*again).stderr)
        self.assertNotIn("warning", self.tilecheck(*again, "--results", "card", status=1).stderr)


class ResumeTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.casts(seeds=1, sizes=1, name="a-bad", extra="expect: {max-cycles: 1},")
        self.casts()

    def stop(self, *args):
        self.tilecheck(*args, "--out", "r", "-j1", "--max-failures", 1, status=3)

    def resume(self, *args):
        return self.tilecheck(*args, "--out", "r", "--resume", status=1)

    def test_regen_writes_the_golden_folder_that_it_began_with(self):
        self.stop("regen", "spec", "--golden", "mine")
        self.resume("regen", "spec")
        self.assertEqual(os.listdir(self.dir / "mine"), ["casts.golden"])
        self.assertFalse((self.dir / "golden").exists())

    def test_a_dry_run_stays_dry(self):
        self.stop("regen", "--dry-run")
        for _ in "unfinished", "finished":
            self.assertRegex(self.resume("regen").stdout, "This was a dry run.*\n.*regen --from r\n")
            self.assertFalse((self.dir / "golden").exists())
        self.tilecheck("regen", "--from", "r", status=1)
        self.assertTrue((self.dir / "golden/casts.golden").exists())

    def test_strict_the_timeout_the_baseline_and_the_reports_are_kept(self):
        self.tilecheck("run", "--no-golden", "--out", "old", status=1)
        self.stop("run", "--no-golden", "--strict", "--timeout", 77, "--baseline", "old",
                  "--junit", "my report.xml", "--json", "/dev/stdout")
        done = self.resume("run", "spec", "--no-golden")
        self.assertIn("--strict --timeout 77", done.stderr)
        self.assertIn("Against old: 0 new, 1 still failing", done.stdout)
        self.assertNotIn('{"id"', done.stdout)
        root = xml.parse(self.dir / "my report.xml").getroot()
        self.assertEqual((root.get("tests"), root.get("errors")), ("25", "0"))

    def test_a_report_that_is_a_link_is_kept_too(self):
        (self.dir / "link.xml").symlink_to("real.xml")
        self.stop("run", "--no-golden", "--junit", "link.xml")
        self.resume("run")
        root = xml.parse(self.dir / "real.xml").getroot()
        self.assertEqual((root.get("tests"), root.get("errors")), ("25", "0"))

    def test_a_baseline_that_has_gone_does_not_stop_the_run(self):
        self.tilecheck("run", "--no-golden", "--out", "old", status=1)
        self.stop("run", "--no-golden", "--baseline", "old")
        (self.dir / "old").rename(self.dir / "moved")
        self.assertIn("--baseline old, which has gone", self.resume("run").stderr)

    def test_keep_prunes_the_runs_of_the_label_that_the_run_began_with(self):
        for _ in range(2):
            self.tilecheck("run", "--no-golden", status=1)
        self.stop("run", "--no-golden", "--label", "night")
        self.resume("run", "--keep", 1)
        self.assertEqual(len(list(self.dir.glob("traces/*Z"))), 2)

    def test_a_merged_run_does_not_write_its_shards_reports(self):
        self.tilecheck("run", "--no-golden", "--shard", "1/2", "--out", "s", "--junit", "s.xml", status=None)
        report = (self.dir / "s.xml").read_text()
        self.tilecheck("merge", "--out", "r", "s", status=3)
        self.resume("run")
        self.assertEqual((self.dir / "s.xml").read_text(), report)
