"""Shards, merging, and submitting to a stand-in for sbatch. CI also tries a real cluster."""

import os
import sys

from batches import BatchTest
from workspace import last_line

SBATCH = f"""#!{sys.executable}
import os, subprocess, sys
with open("sbatch.log", "a") as log:
    print(*sys.argv[1:], file=log)
if "--partition=none" in sys.argv:
    sys.exit("sbatch: error: invalid partition")
if "--array=1-1001" in sys.argv:
    sys.exit("sbatch: error: Batch job submission failed: Invalid job array specification")
assert "SBATCH_ARRAY_INX" not in os.environ
print("sbatch: warning: 1 note\\n41;cluster")
array = [word for word in sys.argv if word.startswith("--array=1-")]
for task in range(1, int(array[0].split("-")[-1].split("%")[0]) + 1) if array else [0]:
    if str(task) != os.environ.get("LOST_TASK"):
        subprocess.run(["sh", sys.argv[-1]], cwd="/", capture_output=True,
                       env=dict(os.environ, SLURM_ARRAY_TASK_ID=str(task)))
"""


class MergeTest(BatchTest):
    def shard(self, shard, out, *args, status=0):
        self.tilecheck("run", "--no-golden", "--shard", shard, "--out", out, *args, status=status)

    def setUp(self):
        super().setUp()
        self.casts()
        for i in 1, 2, 3:
            self.shard(f"{i}/3", f"s{i}")

    def test_merged_shards_equal_one_run(self):
        self.tilecheck("run", "--no-golden", "--out", "whole")
        done = self.tilecheck("merge", "--out", "m", "s3", "s1", "s2")
        self.assertEqual(last_line(done), "24 passed, 0 failed")
        self.assert_same_runs("whole", "m")
        self.tilecheck("merge", "--out", "m", "s1", "s2", "s3", status=2)

    def test_an_empty_shard_is_a_finished_one(self):
        for i in 1, 2:
            self.shard(f"{i}/2", f"e{i}", "-k", "casts/t/seed=1,size=1")
        self.assertEqual(last_line(self.tilecheck("merge", "--out", "m", "e1", "e2")),
                         "1 passed, 0 failed")

    def test_a_missing_shard_is_named_and_can_be_made_good(self):
        for out in "again", "resumed":
            done = self.tilecheck("merge", "--out", out, "s1", "s3", status=3)
            self.assertIn("shard 2/3 is missing", done.stderr)
        self.tilecheck("merge", "--out", "again", "s1", "s2", "s3")
        self.tilecheck("run", "--out", "resumed", "--resume")
        self.assert_same_runs("again", "resumed")

    def test_an_unfinished_shard_is_named(self):
        self.casts(extra="expect: {max-cycles: 1},")
        self.shard("1/1", "cut", "--max-failures", 1, "-j1", status=3)
        self.assertIn("shard 1/1 is unfinished",
                      self.tilecheck("merge", "--out", "m", "cut", status=3).stderr)

    def test_repeated_and_foreign_shards_are_named(self):
        self.shard("2/3", "twin")
        self.shard("2/4", "of-four")
        self.tilecheck("run", "--no-golden", "--out", "whole")
        self.casts(seeds=3)
        self.shard("2/3", "edited")
        errors = self.tilecheck("merge", "--out", "m", "s1", "s2", "s3", "twin", "of-four", "whole",
                                "edited", status=2).stderr
        for pattern in "twin.*repeated", "of-four.*foreign", "whole.*foreign", "casts.yaml has changed":
            self.assertRegex(errors, pattern)
        self.assertFalse((self.dir / "m").exists())


class SubmitTest(BatchTest):
    SUBMIT = "submit", "--shards", 3, "--out", "it's $HOME", "--no-golden", "--wait"

    def setUp(self):
        super().setUp()
        self.casts()
        self.write("bin/sbatch", SBATCH.encode()).chmod(0o755)
        self.env["PATH"] = f"{self.dir}/bin:{os.environ['PATH']}"

    def test_an_array_and_a_dependent_merge(self):
        done = self.tilecheck(*self.SUBMIT, "-k", "seed=1*", "--", "--time=5")
        self.assertEqual(last_line(done), "12 passed, 0 failed")
        array, merge = (self.dir / "sbatch.log").read_text().splitlines()
        self.assertIn("--time=5 --array=1-3", array)
        self.assertIn("--time=5 --dependency=afterany:41 --clusters=cluster", merge)
        self.assertIn("job array 41 on cluster cluster runs 3 shards", done.stderr)
        self.tilecheck(*self.SUBMIT, status=2)

    def test_a_limit_on_running_tasks_reaches_the_array_alone(self):
        for words, env in ((["--array=1-3%2"], {}), (["--array", "%2"], {}), (["-a", "1-3%2"], {}),
                           (["-a%2"], {}), (["--arr=%1", "--array=%2"], {}), ([], {"SBATCH_ARRAY_INX": "1-3%2"})):
            with self.subTest(words=words):
                self.tilecheck(*self.SUBMIT, "--resume", "--", "-c1", *words, "-t5", env=env)
                array, merge = (self.dir / "sbatch.log").read_text().splitlines()[-2:]
                self.assertIn("-c1 -t5 --array=1-3%2 ", array)
                self.assertIn("-c1 -t5 --dependency", merge)

    def test_an_array_of_other_tasks_than_the_shards_is_replaced_with_a_warning(self):
        done = self.tilecheck(*self.SUBMIT, "--", "--array=0-9%2")
        self.assertIn("the array has the tasks 1-3, one for each shard, and not '0-9'", done.stderr)
        self.assertIn(" --array=1-3%2 ", (self.dir / "sbatch.log").read_text())

    def test_a_limit_that_is_no_number_is_refused(self):
        for value in "1-3%", "%x", "%0":
            done = self.tilecheck(*self.SUBMIT, "--", f"--array={value}", status=2)
            self.assertIn("must be a number above 0, as in --array=%8", done.stderr)
        self.assertFalse((self.dir / "sbatch.log").exists())

    def test_too_many_shards_for_the_cluster(self):
        done = self.tilecheck("submit", "--shards", 1001, "--out", "q", "--no-golden", status=2)
        self.assertIn("--shards must be below the cluster's MaxArraySize", done.stderr)

    def test_a_lost_task_leaves_a_batch_to_resume(self):
        self.tilecheck(*self.SUBMIT, status=3, env={"LOST_TASK": "2"})
        self.assertEqual(last_line(self.tilecheck(*self.SUBMIT, "--resume")), "24 passed, 0 failed")

    def test_only_its_own_job_scripts_are_replaced(self):
        kernel = self.write("k.c", "/* mine */")
        (self.dir / "q.shards").mkdir()
        for name in "task.sh", "merge.sh":
            script = self.dir / "q.shards" / name
            script.symlink_to(kernel)
            done = self.tilecheck("submit", "--shards", 2, "--out", "q", status=2)
            self.assertRegex(done.stderr, f"{name}: error: .*will not be replaced")
            script.unlink()
        self.assertEqual(kernel.read_text(), "/* mine */")
        self.assertFalse((self.dir / "sbatch.log").exists())

    def test_resuming_is_not_advised_for_a_folder_that_is_no_run(self):
        done = self.tilecheck("submit", "--shards", 2, "--out", "spec", "--resume", status=2)
        self.assertIn("files that are not a run", done.stderr)
        self.assertNotIn("--resume", done.stderr)

    def test_mistakes_show_at_once(self):
        self.tilecheck(*self.SUBMIT, "-k", "nope", status=2)
        self.assertFalse((self.dir / "sbatch.log").exists())
        done = self.tilecheck(*self.SUBMIT, "--", "--partition=none", status=2)
        self.assertIn("invalid partition", done.stderr)
        self.tilecheck(*self.SUBMIT)
