"""Which cases a command line selects."""

from batches import BatchTest
from workspace import last_line


class SelectionTest(BatchTest):
    def ids(self, *args):
        return self.tilecheck("list", *args).stdout.splitlines()

    def test_an_exact_id_wins_over_a_substring(self):
        self.casts()
        self.assertEqual(self.ids("-k", "casts/t/seed=1,size=1"), ["casts/t/seed=1,size=1"])
        self.assertEqual(len(self.ids("-k", "seed=1,size=1")), 4)
        self.assertEqual(len(self.ids("-k", "casts/*size=12", "-k", "casts/t/seed=1,size=1")), 3)

    def test_selecting_nothing_is_bad_usage(self):
        self.casts()
        for command in "list", "run":
            done = self.tilecheck(command, "-k", "nope", status=2)
            self.assertIn("nope", done.stderr)
            self.assertEqual(done.stdout, "")
        self.assertFalse((self.dir / "traces").exists())
        self.assertIn("nope", self.tilecheck("list", "-k", "nope", "-k", "casts").stderr)

    def test_shards_partition_the_cases_and_keep_them(self):
        self.casts()
        shards = [self.ids("--shard", f"{i}/3") for i in (1, 2, 3)]
        self.assertEqual(sorted(sum(shards, [])), sorted(self.ids()))
        self.casts(seeds=3)
        self.assertLess(set(shards[0]), set(self.ids("--shard", "1/3")))

    def test_nightly_cases_wait_for_their_flag(self):
        self.casts(extra="nightly: true,")
        self.assertIn("--nightly", self.tilecheck("list", status=2).stderr)
        self.assertEqual(len(self.ids("--nightly")), 24)

    def test_failed_in_reruns_the_failures_even_of_the_night(self):
        self.casts()
        self.casts(seeds=1, sizes=3, name="slow", extra="nightly: true, expect: {max-cycles: 1},")
        self.tilecheck("run", "--no-golden", "--nightly", status=1)
        self.casts(seeds=1, sizes=3, name="slow", extra="nightly: true,")
        done = self.tilecheck("run", "--no-golden", "--failed-in", "traces/latest")
        self.assertEqual(last_line(done), "3 passed, 0 failed")
        done = self.tilecheck("run", "--failed-in", "traces/latest", status=2)
        self.assertIn("no case failed", done.stderr)

    def test_every_faulty_test_is_reported_once_and_nothing_runs(self):
        self.write("spec/bad.yaml", """
            defaults: {codelet: cast, vertex: Cast1D, from: float, to: half, size: 2}
            tests:
              - {name: a, inputs: {src: [1, 2, 3]}, matrix: {seed: 1..5}}
              - {name: b, inputs: {src: [1, 2, 3, 4]}, matrix: {seed: 1..5}}
        """)
        errors = self.tilecheck("run", status=2).stderr
        self.assertEqual((errors.count("bad.yaml:3:"), errors.count("bad.yaml:4:")), (1, 1), errors)
        self.assertFalse((self.dir / "traces").exists())

    def test_bad_option_values_name_their_option(self):
        self.casts()
        for option, value in [("-j", "0"), ("--shard", "0/2"), ("--timeout", "0"), ("--keep", "0"),
                              ("--stop-after", "soon"), ("--max-failures", "0"), ("--label", "../x"),
                              ("--label", "latest"), ("--trace-level", "some")]:
            self.assertIn(option, self.tilecheck("run", option, value, status=2).stderr)
        self.assertIn("--out", self.tilecheck("run", "--resume", status=2).stderr)
