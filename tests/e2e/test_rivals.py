"""Commands that overlap in time lose none of each other's work."""

import fcntl
import os
import signal
import struct

from batches import BatchTest
from kernels import COPY, KernelTest

SLOW = "#include <unistd.h>"


def is_locked(path):
    with path.open() as file:
        answer = fcntl.fcntl(file, fcntl.F_GETLK, struct.pack("hhqqi", fcntl.F_WRLCK, 0, 0, 0, 0))
    return struct.unpack_from("h", answer)[0] != fcntl.F_UNLCK


class RivalsTest(BatchTest, KernelTest):
    def suspended(self, *args, manifest="slow/manifest.txt"):
        process = self.start(*args)
        self.wait_until(lambda: list(self.dir.glob(manifest)))
        process.send_signal(signal.SIGSTOP)
        return process

    def resume(self, process, status):
        """Only for a stopped process: in one that is exiting, SIGCONT hangs LeakSanitizer."""
        process.send_signal(signal.SIGCONT)
        return self.finish(process, status)

    def finish(self, process, status):
        out, err = process.communicate(timeout=120)
        self.assertEqual(process.returncode, status, out + err)
        return out + err

    def golden(self):
        return (self.dir / "golden/k.golden").read_text()

    def test_a_slow_regen_does_not_undo_a_later_one(self):
        edits = {"spec/k.yaml": ("[8]", "[8, 9]"), "spec/k.c": ("= v->x[i];", "= -v->x[i];")}
        for run, (name, edit) in enumerate(edits.items()):
            with self.subTest(name):
                self.kernel("usleep(300000);" + COPY, before=SLOW)
                slow = self.suspended("regen", "--out", f"r{run}", manifest=f"r{run}/manifest.txt")
                original = (self.dir / name).read_text()
                self.write(name, original.replace(*edit).encode())
                self.tilecheck("regen")
                newer = self.golden()
                said = self.resume(slow, 2)
                self.assertIn(f"{name} has changed since it started", said)
                self.assertIn("No golden file was written", said)
                self.assertEqual(self.golden(), newer)
                self.write(name, original.encode())
                self.tilecheck("regen", "--from", f"r{run}")
                self.assertNotEqual(self.golden(), newer)

    def test_nor_does_it_if_only_the_later_one_could_see_what_changed(self):
        for run, selection in enumerate([(), ("-k", "k/t/n=8")]):
            self.kernel("usleep(300000);" + COPY.replace("= v", "= GAIN * v"), keys="include: inc,",
                        before=SLOW + '\n#include "gain.h"')
            self.write("spec/inc/gain.h", "#define GAIN 1")
            slow = self.suspended("regen", *selection, "--out", f"r{run}", manifest=f"r{run}/manifest.txt")
            nearer = self.write("spec/gain.h", f"#define GAIN {2 + run}")
            self.tilecheck("regen")
            newer = self.golden()
            self.assertIn("golden/k.golden:2:1: error: the line for k/t/n=8 was written after",
                          self.resume(slow, 2))
            self.assertEqual(self.golden(), newer)
            nearer.unlink()

    def test_a_spec_that_is_a_link_may_not_move_either(self):
        self.kernel("usleep(300000);" + COPY, before=SLOW)
        spec = self.dir / "spec/k.yaml"
        self.write("two", spec.read_bytes().replace(b"[8]", b"[9]"))
        spec.rename(self.dir / "one")
        spec.symlink_to("../one")
        slow = self.suspended("regen", "--out", "slow")
        spec.unlink()
        spec.symlink_to("../two")
        self.assertIn("spec/k.yaml has changed", self.resume(slow, 2))

    def test_regen_looks_at_its_inputs_only_once_it_has_the_lock(self):
        self.casts()
        with self.write("golden/.regen.lock", "").open("w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            waiting = self.start("regen", "--out", "r")
            self.wait_until(lambda: self.tilecheck("show", "r", status=None).returncode == 0)
            self.casts(sizes=3)
        self.assertIn("casts.yaml has changed", self.finish(waiting, 2))
        self.assertEqual(os.listdir(self.dir / "golden"), [])

    def test_what_a_killed_regen_left_is_cleared_away(self):
        self.casts()
        for name in ".regen.lock", "casts.golden.lock", "casts.golden.tmp-abcdef":
            self.write(f"golden/{name}", "")
        self.tilecheck("regen")
        self.assertEqual(os.listdir(self.dir / "golden"), ["casts.golden"])

    def timed_runs(self):
        return sorted(self.dir.glob("traces/*Z"))

    def assert_kept_until_its_report_is_read(self, *command):
        os.mkfifo(self.dir / "pipe")
        blocked = self.start(*command, "--json", "pipe")
        self.wait_until(lambda: self.tilecheck("show", "traces/latest", status=None).returncode == 0)
        (first,) = self.timed_runs()
        self.wait_until(lambda: is_locked(first / "manifest.txt"))
        self.tilecheck("run", "--no-golden", "--keep", 1)
        self.assertIn(first, self.timed_runs())
        self.assertEqual(len((self.dir / "pipe").read_text().splitlines()), 24)
        self.finish(blocked, 0)
        self.tilecheck("run", "--no-golden", "--keep", 1)
        self.assertEqual(len(self.timed_runs()), 1)

    def test_keep_spares_a_run_that_is_writing_its_reports(self):
        self.casts()
        self.assert_kept_until_its_report_is_read("run", "--no-golden")

    def test_keep_spares_a_run_that_is_being_read(self):
        self.casts()
        self.tilecheck("run", "--no-golden")
        self.assert_kept_until_its_report_is_read("report", self.timed_runs()[0])

    def test_keep_spares_a_finished_run_whose_lock_is_held(self):
        self.casts()
        self.tilecheck("run", "--no-golden")
        with (self.timed_runs()[0] / "lock").open("w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            self.tilecheck("run", "--no-golden", "--keep", 1)
        self.assertEqual(len(self.timed_runs()), 2)

    def test_keep_spares_the_baseline_of_another_run_but_not_its_own(self):
        self.kernel("usleep(300000);" + COPY, before=SLOW)
        self.tilecheck("run", "--no-golden")
        slow = self.suspended("run", "--no-golden", "--baseline", "traces/latest", "--out", "slow")
        self.tilecheck("run", "--no-golden", "--keep", 1)
        self.assertIn("0 new", self.resume(slow, 0))
        self.tilecheck("run", "--no-golden", "--keep", 1, "--baseline", "traces/latest")
        self.assertEqual(len(self.timed_runs()), 1)
