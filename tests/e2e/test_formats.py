"""A run and a golden file of each format version, as the release of that version stored them."""

import json
import shutil
import struct

from workspace import ROOT, WorkspaceTest, last_line

RUN = ROOT / "traces" / "format-1"


class Version1Test(WorkspaceTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests" / "formats" / "1", self.dir, dirs_exist_ok=True)

    def test_the_run_opens_whole(self):
        lines = self.tilecheck("report", RUN, "--json", "-").stdout.splitlines()
        self.assertEqual({case["id"]: case["status"] for case in map(json.loads, lines)}, {
            "sample/cast": "pass", "sample/lookup": "pass", "sample/slice": "pass",
            "sample/chunks": "pass", "sample/wrong": "fail", "sample/skipped": "skip"})
        raw = self.tilecheck("show", RUN, "sample/slice", "--tensor", "slice", "--raw", text=False)
        self.assertEqual(struct.unpack("<3i", raw.stdout), (13, 14, 10))
        for args, text in [(["sample/wrong", "--tensor", "dst"], "<- expected 4 (0x40800000), written by worker 5"),
                           (["sample/chunks", "--tensor", "dst"], "5 of its 5 chunks"),
                           (["sample/lookup"], "tile 1286 receives 3 words at 0x50000")]:
            self.assertIn(text, self.tilecheck("show", RUN, *args).stdout)
        self.tilecheck("report", RUN, "--html", "page.html")
        self.assertIn("sample/wrong", (self.dir / "page.html").read_text())

    def test_the_golden_file_still_judges(self):
        cases = self.results("run", status=1)
        self.assertEqual([id for id, case in cases.items() if case["status"] == "fail"], ["sample/wrong"])

    def test_the_run_diffs_against_a_new_one(self):
        diff = "diff", "--ignore", "cycles,accesses,memory", RUN
        self.tilecheck("run", "--out", "same", status=1)
        self.assertEqual(last_line(self.tilecheck(*diff, "same")), "6 same, 0 changed, 0 added, 0 removed")
        spec = self.dir / "spec" / "sample.yaml"
        spec.write_text(spec.read_text().replace("13, 14]", "13, 99]"))
        self.tilecheck("run", "--out", "other", status=1)
        self.assertEqual(last_line(self.tilecheck(*diff, "other", status=1)), "5 same, 1 changed, 0 added, 0 removed")
