"""Large specs give the same answers as small ones, and a run can be stopped before its first case.

Nothing here is timed; `make bench` measures the speed.
"""

import json
import re
import signal
from pathlib import Path

from batches import BatchTest

DEFAULTS = {"codelet": "cast", "vertex": "Cast1D", "from": "float", "to": "half", "size": 1}
HUGE = {"seed": "1..6000000", "pad": "0..7"}


class GrowthTest(BatchTest):
    def spec(self, *tests, name="s"):
        tests = [{"name": "t", **test} for test in tests]
        self.write(f"spec/{name}.yaml", json.dumps({"defaults": DEFAULTS, "tests": tests}, indent=0))

    def ids(self, *patterns):
        return self.tilecheck("list", *(word for it in patterns for word in ("-k", it))).stdout.split()


class ManyValuesTest(GrowthTest):
    def test_thousands_of_entries_exclude_just_their_own(self):
        self.spec({"matrix": {"seed": "0..4999", "pad": "0..1"},
                   "exclude": [{"seed": i, "pad": i % 2} for i in range(5000)]})
        self.assertEqual(self.ids(), [f"s/t/pad={1 - i % 2},seed={i}" for i in range(5000)])

    def test_a_short_range_excludes_no_text_that_only_looks_like_a_number(self):
        self.spec({"matrix": {"n": ["2*3", 6, 10], "pad": "0..1"}, "allow": {"misaligned": "x$n"},
                   "exclude": {"n": "0..9", "pad": 0}})
        self.assertEqual(self.ids("pad=0"), ["s/t/n=2%2A3,pad=0", "s/t/n=10,pad=0"])

    def test_regen_of_one_case_keeps_and_removes_the_right_lines(self):
        for axis in (lambda i: i), (lambda i: f"$n + {i} - 1"):
            with self.subTest(axis(0)):
                def seeds(values):
                    self.spec({"matrix": {"n": [1], "seed": list(map(axis, values))},
                               "allow": {"misaligned": "x$n"}})
                seeds(range(600))
                self.tilecheck("regen")
                seeds(range(0, 600, 3))
                self.assertIn("400 removed", self.tilecheck("regen", "-k", "s/t/n=1,seed=3").stdout)
                kept = re.findall(r"seed=(\d+)", (self.dir / "golden/s.golden").read_text())
                self.assertEqual(sorted(map(int, kept)), list(range(0, 600, 3)))

    def test_ids_and_patterns_narrow_a_runs_failures(self):
        self.spec({"matrix": {"seed": "1..30"}})
        self.tilecheck("regen", "-k", "seed=1")
        self.tilecheck("run", "--out", "r", status=1)
        done = self.tilecheck("list", "--failed-in", "r", "-k", "s/t/seed=2", "-k", "s/t/seed=10", "-k", "=30")
        self.assertEqual(done.stdout.split(), ["s/t/seed=2", "s/t/seed=30"])
        self.assertIn("no case matches -k 's/t/seed=10'", done.stderr)


class OneOfMillionsTest(GrowthTest):
    def test_a_whole_id_is_listed_and_run(self):
        self.spec({"matrix": HUGE})
        self.assertEqual(self.ids("s/t/pad=7,seed=5"), ["s/t/pad=7,seed=5"])
        self.assertEqual(list(self.results("run", "--no-golden", "-k", "s/t/pad=7,seed=5")), ["s/t/pad=7,seed=5"])

    def test_an_excluded_id_is_still_a_substring_of_others(self):
        self.spec({"matrix": HUGE, "exclude": {"seed": [599999, 5999991]}})
        self.spec({"matrix": {"pad": [1], "seed": [599999]}}, name="mass")
        longer = [f"s/t/pad=1,seed=599999{digit}" for digit in "023456789"]
        self.assertEqual(self.ids("s/t/pad=1,seed=599999"), ["mass/t/pad=1,seed=599999", *longer])
        self.assertIn("no case matches", self.tilecheck("list", "-k", "s/t/pad=1,seed=5999991", status=2).stderr)

    def test_a_nightly_id_asks_for_the_flag(self):
        self.spec({"matrix": HUGE, "nightly": True})
        self.assertIn("1 would be, with --nightly", self.tilecheck("list", "-k", "s/t/pad=1,seed=1", status=2).stderr)

    def assert_same_errors(self, *command):
        self.assertEqual(self.tilecheck(*command, status=2).stderr, self.tilecheck("list", status=2).stderr)

    def test_errors_of_small_tests_and_widespread_ones_are_reported_as_ever(self):
        large = {"matrix": {"seed": "1..60000", "pad": "0..1"}}
        for other in {"matrix": {"to": ["half", "float"]}}, {"matrix": {"n": "1..60000"}, "size": "50000 - $n"}:
            self.spec(large, {"name": "other", **other})
            self.assert_same_errors("list", "-k", "s/t/pad=1,seed=1")

    def test_a_lone_error_stops_its_own_id_a_pattern_and_regen(self):
        self.spec({"matrix": {"n": "1..120000"}, "seed": "7 / ($n - 77777) + 7"})
        self.assertEqual(self.ids("s/t/n=5"), ["s/t/n=5"])
        self.assert_same_errors("list", "-k", "s/t/n=77777")
        self.assert_same_errors("list", "-k", "s/t/n=5", "-k", "n=6")
        self.assert_same_errors("regen", "-k", "s/t/n=5")

    def test_two_cases_with_the_wanted_id_are_an_error(self):
        self.spec({"matrix": {"n": "1..60000", "seed": ["$n", 9]}})
        self.assert_same_errors("list", "-k", "s/t/n=9,seed=9")


class StopTest(GrowthTest):
    SPECS = {
        "plain": {"matrix": HUGE},
        "excluded": {"matrix": HUGE, "exclude": {"seed": "2..6000000"}},
        "undefined": {"matrix": HUGE, "to": "float"},
        "variables": {"matrix": {"n": "1..20000000", "seed": ["$n", "$n + 1"]}},
    }

    def assert_stopped(self, errors, words):
        self.assertEqual(re.findall("error: (.*)", errors), [words])
        self.assertFalse((self.dir / "r/manifest.txt").exists())

    def test_stop_after_counts_from_the_start(self):
        for name, test in self.SPECS.items():
            with self.subTest(name):
                self.spec(test)
                done = self.tilecheck("run", "--out", "r", "--stop-after", "50ms", status=3)
                self.assert_stopped(done.stderr, "stopped early by --stop-after")

    def test_a_signal_ends_the_checking_of_specs(self):
        def catches(pid, number):
            mask = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{pid}/status").read_text())[1]
            return int(mask, 16) >> (number - 1) & 1

        self.spec(self.SPECS["undefined"])
        for number in signal.SIGINT, signal.SIGTERM:
            run = self.start("run", "--out", "r")
            self.wait_until(lambda: catches(run.pid, number))
            run.send_signal(number)
            errors = run.communicate()[1]
            self.assertEqual(run.returncode, 3, errors)
            self.assert_stopped(errors, f"stopped by {number.name}")
