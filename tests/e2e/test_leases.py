"""Runs on a file system that has no locks, which a preloaded library plays."""

import errno
import os
import signal
import subprocess
import time
import unittest

from batches import HANGS, BatchTest, kill
from workspace import ROOT, is_sanitized


@unittest.skipIf(is_sanitized(), "AddressSanitizer must be the first library")
class LeasesTest(BatchTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", self.dir / "no_locks.so",
                        ROOT / "tests/e2e/no_locks.c", "-ldl"], check=True)
        self.env = dict(self.env, LD_PRELOAD=str(self.dir / "no_locks.so"), NO_LOCKS_ERRNO=str(errno.ENOSYS))

    def leases(self):
        return list(self.dir.rglob("*.lease*"))

    def start_hanging(self, *args):
        self.unruly(1, HANGS)
        run = self.start("run", "-j1", *args)
        self.wait_until(lambda: any((lease.parent / "lane-0.index.gz").exists() for lease in self.leases()))
        return run

    def test_every_command_that_locks_works_and_leaves_no_lease(self):
        self.casts()
        self.write("spec/x.yaml", "tests: [{name: t, codelet: exchange, nonce: random, matrix: {count: 1..4}}]")
        for code in errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP:
            self.env["NO_LOCKS_ERRNO"] = str(code)
            self.tilecheck("regen")
        for shard in 1, 2:
            self.tilecheck("run", "--shard", f"{shard}/2", "--out", f"s{shard}")
        self.tilecheck("merge", "s1", "s2", "--out", "whole")
        self.tilecheck("run", "--label", "night", "--keep", "1", "-k", "casts")
        self.tilecheck("export", "traces/night", "exported")
        self.assertIn("24 same", self.tilecheck("diff", "whole", "traces/night", "-k", "casts").stdout)
        self.wait_until(lambda: not self.leases())

    def test_a_rival_is_kept_out_until_the_run_is_killed(self):
        run = self.start_hanging("--out", "r")
        self.assertEqual(len(self.leases()), 1)
        resume = "run", "--out", "r", "--resume", "--timeout", "1"
        self.assertIn("another", self.tilecheck(*resume, status=2).stderr)
        kill(run.pid)
        self.assertIn("1 passed, 1 failed", self.tilecheck(*resume, status=1).stdout)

    def test_a_run_in_progress_is_not_pruned(self):
        self.start_hanging()
        (folder,) = [lease.parent for lease in self.leases()]
        self.casts(1, 1)
        quick = "run", "--no-golden", "-k", "casts"
        self.tilecheck(*quick)
        finished = (self.dir / "traces/latest").resolve()
        time.sleep(2)
        self.tilecheck(*quick, "--keep", "1s")
        self.assertEqual(((folder / "manifest.txt").exists(), finished.exists()), (True, False))

    def test_a_dead_nodes_lease_lapses(self):
        self.casts()
        self.tilecheck("run", "--no-golden", "--out", "r", "--stop-after", "0.000001", status=None)
        self.wait_until(lambda: not self.leases())
        self.write("r/lock.lease", "")
        self.assertIn("24 passed", self.tilecheck("run", "--no-golden", "--out", "r", "--resume").stdout)
        self.wait_until(lambda: not self.leases())

    def test_a_run_that_has_lost_its_lease_ends(self):
        run = self.start_hanging("--out", "r")
        os.unlink(*self.leases())
        self.assertIn("no longer holds its lock", run.communicate()[1])
        self.assertEqual(run.returncode, -signal.SIGKILL)
