"""--strict belongs to a run, and stays with it wherever the run goes on."""

from batches import BatchTest


class StrictFlagTest(BatchTest):
    def is_strict(self, run):
        return "\nstrict yes\n" in (self.dir / run / "manifest.txt").read_text()

    def test_each_command_records_it_and_prints_it_in_the_rerun_command(self):
        self.casts(seeds=1, sizes=1, extra="expect: {max-cycles: 1},")
        failing_try = ["try", "cast", "--vertex", "Cast1D", "--from", "int", "--to", "float",
                       "--expect", "{max-cycles: 1}"]
        for command in ["run"], ["regen"], failing_try:
            for flags in [], ["--strict"]:
                out = command[0] + str(len(flags))
                done = self.tilecheck(*command, *flags, "--out", out, status=1)
                self.assertEqual(self.is_strict(out), bool(flags))
                self.assertEqual("--strict" in done.stdout, bool(flags))

    def test_shards_must_agree_on_it(self):
        self.casts()
        for out, shard, flags in ("a", "1/2", ["--strict"]), ("b", "2/2", ["--strict"]), ("c", "2/2", []):
            self.tilecheck("run", "--no-golden", "--shard", shard, "--out", out, *flags)
        self.assertIn("--strict differs", self.tilecheck("merge", "--out", "m", "a", "c", status=2).stderr)
        self.tilecheck("merge", "--out", "m", "a", "b")
        self.assertTrue(self.is_strict("m"))

    def test_a_resumed_run_cannot_gain_it(self):
        self.casts(extra="expect: {max-cycles: 1},")
        self.tilecheck("run", "--out", "r", "--max-failures", 1, "-j1", status=3)
        done = self.tilecheck("run", "--out", "r", "--resume", "--strict", status=2)
        self.assertIn("--strict differs", done.stderr)
