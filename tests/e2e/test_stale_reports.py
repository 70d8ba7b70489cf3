"""No link or report of an earlier run passes for a later one, and every report has its date."""

import os
import re
import xml.etree.ElementTree as xml

from batches import BatchTest
from workspace import last_line

NIGHT = "run", "--no-golden", "--label", "night", "--baseline", "traces/night.previous"
REPORTS = "--json", "r.json", "--junit", "r.xml", "--html", "r.html"


class FalseStartTest(BatchTest):
    def break_the_spec(self):
        self.casts(extra="no-such-key: 1,")

    def reports(self):
        return sorted(path.name for path in self.dir.glob("r.*"))

    def test_the_links_say_that_the_run_failed_to_start(self):
        self.casts()
        self.tilecheck(*NIGHT)
        green = os.readlink(self.dir / "traces/latest")
        self.break_the_spec()
        for _ in range(2):
            self.tilecheck(*NIGHT, status=2)
            for link in "traces/latest", "traces/night":
                done = self.tilecheck("show", link, status=3)
                self.assertRegex(done.stdout, link + r" failed to start: spec/casts.yaml:2: .*no-such-key")
                self.assertIn(f"The last run with any results is traces/{green}\n", done.stdout)
                self.assertEqual(last_line(done), "0 passed, 0 failed")
        self.tilecheck("report", "traces/latest", *REPORTS, status=3)
        self.assertIn("failed to start", next(xml.parse(self.dir / "r.xml").iter("error")).text)
        self.assertIn("failed to start", (self.dir / "r.html").read_text())
        for command in ["run", "--resume", "--out"], ["regen", "--from"], ["diff", f"traces/{green}"]:
            self.tilecheck(*command, "traces/latest", status=2)

    def test_the_next_night_is_compared_with_the_last_that_ran(self):
        self.casts(seeds=1, sizes=2, extra="expect: {max-cycles: 1},")
        self.tilecheck(*NIGHT, status=1)
        first = os.readlink(self.dir / "traces/night")
        self.break_the_spec()
        self.tilecheck(*NIGHT, status=2)
        self.casts(seeds=1, sizes=3)
        done = self.tilecheck("list", "--failed-in", "traces/latest")
        self.assertEqual(len(done.stdout.split()), 2)
        self.assertIn("failed to start, so these are the failures of", done.stderr)
        self.assertIn("2 fixed", self.tilecheck(*NIGHT).stdout)
        self.assertEqual(os.readlink(self.dir / "traces/night.previous"), first)
        self.assertEqual(list(self.dir.glob("traces/.*")), [])

    def test_each_way_of_failing_to_start(self):
        self.unruly(1)
        self.write("broken/unruly.yaml", (self.dir / "spec/unruly.yaml").read_bytes())
        self.write("broken/unruly.c", "not C")
        for command in (["run", "broken"], ["regen", "broken"], ["run", "gone"], ["run", "-k", "nothing"],
                        ["run", "--baseline", "gone"], ["run", "--results", "gone"]):
            self.tilecheck("run", *REPORTS)
            self.tilecheck(*command, *REPORTS, status=2)
            self.assertEqual(self.reports(), [], command)
            self.tilecheck("show", "traces/latest", status=3)

    def test_a_command_that_would_not_have_moved_a_link_leaves_it(self):
        self.casts()
        self.tilecheck(*NIGHT)
        for command in (["run", "gone", "--out", "o"], ["list", "gone"], ["try", "gone"],
                        ["run", "--failed-in", "traces/latest"], ["regen", "--from", "gone"],
                        ["run", "--out", "traces/night", "--resume", "--label", "night", "-k", "size=1"]):
            self.tilecheck(*command, status=2)
            for link in "traces/latest", "traces/night":
                self.tilecheck("show", link)

    def test_every_command_that_writes_reports_removes_stale_ones(self):
        self.casts()
        self.tilecheck("run", "--no-golden", "--out", "a")
        for command in (["try", "gone"], ["merge", "--out", "m", "gone"], ["report", "gone"],
                        ["submit", "gone", "--shards", 1, "--out", "m"], ["run", "--out", "a"]):
            self.tilecheck("report", "a", *REPORTS)
            self.assertIn("removed r.xml", self.tilecheck(*command, *REPORTS, status=2).stderr)
            self.assertEqual(self.reports(), [])
        pages = "--json", "r.json", "--html", "r.html"
        self.tilecheck("diff", "a", "a", *pages)
        self.tilecheck("diff", "a", "gone", *pages, status=2)
        self.assertEqual(self.reports(), [])

    def test_a_file_that_is_no_report_stays(self):
        spec = self.casts()
        self.tilecheck("run", "gone", "--html", spec, status=2)
        self.assertTrue(spec.exists())

    def test_the_reports_of_a_stopped_run_stay(self):
        self.casts(extra="expect: {max-cycles: 1},")
        for _ in range(2):
            self.tilecheck("run", "-j1", "--max-failures", 1, *REPORTS, status=3)
            self.assertEqual(len(self.reports()), 3)


class DateAndScopeTest(BatchTest):
    def test_show_json_and_junit_give_the_start(self):
        self.casts(seeds=1, sizes=2)
        cases = self.results("run", "--no-golden", "--out", "r", "--junit", "r.xml")
        started = re.search(r"^started (.+)$", (self.dir / "r/manifest.txt").read_text(), re.M)[1]
        root = xml.parse(self.dir / "r.xml").getroot()
        self.assertEqual([case["started"] for case in cases.values()], [started] * 2)
        self.assertEqual([suite.get("timestamp") for suite in root], [started])
        self.assertIn(f"Started: {started}, by `tilecheck run --no-golden", self.tilecheck("show", "r").stdout)

    def junit(self, *args, status=0):
        self.tilecheck(*args, "--junit", "r.xml", status=status)
        root = xml.parse(self.dir / "r.xml").getroot()
        return root.get("name"), {it.get("name"): it.get("value") for it in root.iter("property")}

    def test_junit_says_that_a_shard_is_one(self):
        self.casts()
        for i in 1, 2:
            self.assertEqual(self.junit("run", "--no-golden", "--shard", f"{i}/2", "--out", f"s{i}"),
                             (f"tilecheck (shard {i}/2)", {"shard": f"{i}/2"}))
        self.assertEqual(self.junit("merge", "--out", "m", "s1", "s2"), ("tilecheck", {}))

    def test_junit_says_that_results_are_external(self):
        self.casts()
        (self.dir / '<&"').mkdir()
        self.assertEqual(self.junit("run", "--results", '<&"', status=1)[1], {"external": '<&"'})
