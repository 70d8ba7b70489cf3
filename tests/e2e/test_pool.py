"""Crashes, hangs, signals and resuming."""

import os
import pty
import resource
import shlex
import signal
import subprocess
from pathlib import Path

from batches import CRASHES, HANGS, BatchTest, children, is_alive, kill
from workspace import TILECHECK, kinds, last_line


class PoolTest(BatchTest):
    def test_a_crash_or_a_hang_costs_only_its_case(self):
        self.unruly(1, CRASHES, 2, HANGS, 3)
        cases = self.results("run", "-j1", "--timeout", 1, status=1)
        self.assertEqual({id[len("unruly/t/n="):]: kinds(case) & {"crash", "timeout"} or case["status"]
                          for id, case in cases.items()},
                         {"1": "pass", "2": "pass", "3": "pass", "66": {"crash"}, "13": {"timeout"}})

    def test_a_case_that_keeps_killing_its_runner_is_a_crash(self):
        self.unruly(HANGS)
        run = self.start("run", "-j1", "--out", "r", "--json", "r.json")
        self.runners(run, "r")

        def kill_busy_runners():
            for pid in children(run.pid):
                if self.cpu_ticks(pid) >= 5:
                    kill(pid)
            return run.poll() is not None

        self.wait_until(kill_busy_runners)
        self.assertEqual(run.communicate()[0].splitlines()[-1], "0 passed, 1 failed")
        self.assertIn("signal 9", (self.dir / "r.json").read_text())

    def test_two_such_cases_in_a_row(self):
        self.write("spec/k.c", """
            #include <signal.h>
            struct s { int *y; };
            void k(const struct s *v, unsigned worker, unsigned workers) { raise(SIGKILL); }
        """)
        self.write("spec/k.yaml", """
            tests:
              - {name: t, codelet: custom, source: k.c, entry: k, matrix: {seed: 1..3},
                 fields: [{name: y, role: out, type: int, shape: 1}]}
        """)
        done = self.tilecheck("run", "--no-golden", "-j1", "--stop-after", "60s", status=1)
        self.assertEqual(last_line(done), "0 passed, 3 failed")

    @staticmethod
    def cpu_ticks(pid):
        try:
            with open(f"/proc/{pid}/stat") as stat:
                return int(stat.read().rsplit(") ", 1)[1].split()[11])
        except (FileNotFoundError, ProcessLookupError):
            return 0

    def start_hanging(self, *args, **options):
        self.unruly(1, 2, HANGS, 3)
        run = self.start("run", "-j1", "--out", "r", *args, **options)
        (runner,) = self.runners(run, "r")
        self.wait_until(lambda: self.cpu_ticks(runner) >= 5)
        return run, runner

    def test_a_signal_keeps_finished_cases_and_prints_how_to_go_on(self):
        run, _ = self.start_hanging(start_new_session=True)
        os.killpg(run.pid, signal.SIGINT)
        out, errors = run.communicate()
        self.assertEqual((run.returncode, out.splitlines()[-1]), (3, "2 passed, 0 failed"))
        self.assertIn("SIGINT", errors)
        command = shlex.split(errors.splitlines()[-1])
        done = self.tilecheck(*command[1:], "--timeout", 1, status=1)
        self.assertEqual(last_line(done), "3 passed, 1 failed")

    def test_runners_and_the_lock_die_with_the_parent(self):
        run, runner = self.start_hanging()
        self.assertIn("another", self.tilecheck("run", "--out", "r", "--resume", status=2).stderr)
        run.kill()
        run.communicate()
        self.wait_until(lambda: not is_alive(runner))
        self.tilecheck("run", "--out", "r", "--resume", "--timeout", 1, status=1)

    def test_stop_after_ends_even_a_long_case(self):
        self.unruly(HANGS)
        done = self.tilecheck("run", "--stop-after", "0.1s", status=3)
        self.assertEqual(last_line(done), "0 passed, 0 failed")

    def test_a_terminal_gets_a_bar_and_no_color_is_honoured(self):
        self.casts()
        for no_color in "", "1":
            self.env.update(TERM="xterm", NO_COLOR=no_color)
            ours, theirs = pty.openpty()
            self.start("run", "--no-golden", stderr=theirs).communicate()
            shown = os.read(ours, 65536).decode()
            os.close(ours), os.close(theirs)
            self.assertRegex(shown, r"/24 cases.*/s.* left")
            self.assertEqual("\033" in shown, not no_color)


class ResumeTest(BatchTest):
    def test_a_full_disk_can_be_resumed(self):
        self.casts(seeds=100)
        run = self.start("run", "--no-golden", "--out", "r", preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (20000, 20000)))
        errors = run.communicate()[1]
        self.assertEqual(run.returncode, 3, errors)
        self.assertIn("File too large", errors)
        done = self.tilecheck("run", "--out", "r", "--resume", "-j1")
        self.assertEqual(last_line(done), "1200 passed, 0 failed")

    def test_a_change_is_refused_by_name(self):
        self.casts()
        self.tilecheck("regen")
        spec = self.casts(extra="expect: {max-cycles: 1},")
        done = self.tilecheck("run", "spec", "--out", "r", "-j1", "--max-failures", 2, status=3)
        self.assertEqual(last_line(done), "0 passed, 2 failed")

        resume = "run", "spec", "--out", "r", "--resume"
        for flags in (["-k", "size=1"], ["--shard", "1/2"], ["--nightly"], ["--no-golden"],
                      ["--set", "pad=1"], ["--trace-level", "full"]):
            self.assertIn(flags[0], self.tilecheck(*resume, *flags, status=2).stderr)
        for path in spec, self.dir / "golden/casts.golden":
            old = path.read_bytes()
            path.write_bytes(old[:-2] + (b"1\n" if old[-2:] == b"0\n" else b"0\n") if path != spec
                             else old + b"\n")
            self.assertIn(path.name, self.tilecheck(*resume, status=2).stderr)
            path.write_bytes(old)
        for _ in range(2):
            self.assertEqual(last_line(self.tilecheck(*resume, status=1)), "0 passed, 24 failed")

    def test_another_executable_is_refused(self):
        self.casts()
        self.tilecheck("run", "--no-golden", "--out", "r")
        other = self.write("other", Path(TILECHECK).read_bytes() + b"\0")
        other.chmod(0o755)
        done = subprocess.run([other, "run", "--out", "r", "--resume"], cwd=self.dir, text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("the tool", done.stderr)

    def test_files_are_used_as_they_were_at_the_start(self):
        self.casts(name="z")
        self.tilecheck("regen")
        self.unruly(HANGS)
        run = self.start("run", "-j1", "--out", "r", "--timeout", 1)
        self.runners(run, "r")
        self.write("spec/z.yaml", "broken: [")
        (self.dir / "golden/z.golden").unlink()
        self.assertEqual(run.communicate()[0].splitlines()[-1], "24 passed, 1 failed")
