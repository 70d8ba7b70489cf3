"""Run folders: names, links, labels, pruning and what a run records."""

import os

from batches import BatchTest


class RunFoldersTest(BatchTest):
    def setUp(self):
        super().setUp()
        self.spec = self.casts(seeds=1, sizes=2)
        self.traces = self.dir / "traces"

    def run_batch(self, *args, status=0):
        self.tilecheck("run", "--no-golden", *args, status=status)
        return os.readlink(self.traces / "latest")

    def folders(self):
        return {path.name for path in self.traces.iterdir() if not path.is_symlink()}

    def test_a_used_folder_is_refused_and_left_alone(self):
        self.tilecheck("run", "--no-golden", "--out", "a/b")
        self.assertIn("--resume", self.tilecheck("run", "--out", "a/b", status=2).stderr)
        for resume in [], ["--resume"]:
            self.tilecheck("run", "--out", "spec", *resume, status=2)
        self.assertEqual(os.listdir(self.dir / "spec"), ["casts.yaml"])
        self.tilecheck("run", "--out", "spec/casts.yaml", status=2)

    def test_a_label_keeps_the_night_from_the_morning(self):
        nights = [self.run_batch("--label", "night") for _ in range(2)]
        self.assertNotIn(self.run_batch(), nights)
        self.assertEqual([os.readlink(self.traces / name) for name in ("night.previous", "night")],
                         nights)

    def test_keep_prunes_only_finished_time_named_runs_of_its_label(self):
        self.run_batch("--label", "night")
        others = {self.run_batch(), self.run_batch("--label", "day"), "named"}
        self.run_batch("--label", "night", "--out", "traces/named")
        self.casts(extra="expect: {max-cycles: 1},")
        others.add(self.run_batch("--label", "night", "--max-failures", 1, "-j1", status=3))
        self.casts(seeds=1, sizes=2)
        nights = [self.run_batch("--label", "night", "--keep", 2) for _ in range(3)]
        self.assertEqual(self.folders(), others | set(nights[1:]))

    def test_the_baseline_of_a_label_is_the_run_before(self):
        night = "run", "--no-golden", "--label", "n", "--baseline", "traces/n.previous", "--keep", 1
        self.casts(seeds=1, sizes=2, extra="expect: {max-cycles: 1},")
        self.assertIn("no baseline", self.tilecheck(*night, status=1).stderr)
        self.casts(seeds=1, sizes=2)
        self.assertIn("2 fixed", self.tilecheck(*night).stdout)
        self.assertNotIn("2 fixed", self.tilecheck(*night).stdout)
        self.tilecheck("run", "--baseline", "nowhere", status=2)

    def test_a_run_records_no_absolute_path(self):
        self.tilecheck("regen")
        self.tilecheck("run", self.spec, "--golden", self.dir / "golden", f"--out={self.dir}/r")
        manifest = (self.dir / "r/manifest.txt").read_text()
        self.assertIn("spec/casts.yaml", manifest)
        self.assertNotIn(str(self.dir), manifest)

    def test_try_leaves_a_trace_without_burying_the_last_run(self):
        latest = self.run_batch()
        done = self.tilecheck("try", "cast", "--vertex", "Cast1D", "--data-type", "half", "--cast",
                              "int", "ushort", "--size", 5000, "--device-type", "IpuModel2")
        self.assertTrue(done.stdout.endswith("2 passed, 0 failed\n"))
        self.assertEqual(os.readlink(self.traces / "latest"), latest)
        self.assertIn("2 passed", self.tilecheck("show", "traces/try").stdout)
