"""Runs and a golden file of each format version, as the release of that version stored them."""

import json
import shutil
import struct

from page_data import listed_cases, read_page
from workspace import ROOT, WorkspaceTest, last_line

FORMATS = ROOT / "tests" / "formats"
# Built-in kernels may change in these ways without any change of format.
IGNORE = "--ignore", "cycles,accesses,memory"


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class SampleChecks:
    """traces/format-N, with its spec and golden file. Version 3 has those of version 2."""

    def setUp(self):
        super().setUp()
        shutil.copytree(FORMATS / str(min(self.version, 2)), self.dir, dirs_exist_ok=True)
        self.stored = ROOT / "traces" / f"format-{self.version}"

    def test_the_run_opens_whole(self):
        lines = self.tilecheck("report", self.stored, "--json", "-").stdout.splitlines()
        self.assertEqual({case["id"]: case["status"] for case in map(json.loads, lines)}, {
            "sample/cast": "pass", "sample/lookup": "pass", "sample/slice": "pass",
            "sample/chunks": "pass", "sample/wrong": "fail", "sample/skipped": "skip"})
        raw = self.tilecheck("show", self.stored, "sample/slice", "--tensor", "slice", "--raw", text=False)
        self.assertEqual(struct.unpack("<3i", raw.stdout), (13, 14, 10))
        for args, text in [(["sample/wrong", "--tensor", "dst"], "<- expected 4 (0x40800000), written by worker 5"),
                           (["sample/chunks", "--tensor", "dst"], "5 of its 5 chunks"),
                           (["sample/lookup"], "tile 1286 receives 3 words at 0x50000")]:
            self.assertIn(text, self.tilecheck("show", self.stored, *args).stdout)
        self.tilecheck("report", self.stored, "--html", "page.html")
        self.assertIn("sample/wrong", (self.dir / "page.html").read_text())

    def test_the_golden_file_still_judges(self):
        cases = self.results("run", status=1)
        self.assertEqual([id for id, case in cases.items() if case["status"] == "fail"], ["sample/wrong"])

    def test_the_run_diffs_against_a_new_one(self):
        diff = "diff", *IGNORE, self.stored
        self.tilecheck("run", "--out", "same", status=1)
        self.assertEqual(last_line(self.tilecheck(*diff, "same")), "6 same, 0 changed, 0 added, 0 removed")
        spec = self.dir / "spec" / "sample.yaml"
        spec.write_text(spec.read_text().replace("13, 14]", "13, 99]"))
        self.tilecheck("run", "--out", "other", status=1)
        self.assertEqual(last_line(self.tilecheck(*diff, "other", status=1)), "5 same, 1 changed, 0 added, 0 removed")

    def test_regen_accepts_the_run(self):
        golden = self.dir / "golden" / "sample.golden"
        released = golden.read_bytes()
        golden.unlink()
        self.tilecheck("regen", "--from", self.stored, status=1)
        self.assertEqual(golden.read_bytes(), released)

    def test_export_gives_what_it_gives_for_a_new_run(self):
        self.tilecheck("run", "--out", "new", status=1)
        self.tilecheck("export", self.stored, "from-stored")
        self.tilecheck("export", "new", "from-new")
        buffers = files_in(self.dir / "from-stored")
        self.assertTrue(any(struct.pack("<5i", 10, 11, 12, 13, 14) in data for data in buffers.values()))
        self.assertEqual(buffers, files_in(self.dir / "from-new"))


class FaultChecks:
    """Two shards with failures of several kinds. Every version's were made from the first's spec."""

    def setUp(self):
        super().setUp()
        for version in 1, self.version:
            shutil.copytree(FORMATS / str(version) / "faults", self.dir, dirs_exist_ok=True)
        self.summary = self.tilecheck("merge", "--out", "merged", "shard-1", "shard-2", status=1)

    def test_merged_shards_show_every_detail(self):
        self.assertEqual(last_line(self.summary), "7 passed, 3 failed")
        self.assertIn("worker-race was allowed or expected in 1 case", self.summary.stdout)
        for args, text in [(["faults/copy/fault=1"], "worker 2 at spec/faults.c:11 stores 4 bytes to y[3]"),
                           (["faults/copy/fault=1"], "y: out int[3], guards overwritten"),
                           (["faults/copy/fault=1", "--tensor", "y"], "07 00 00 00  <- written by worker 2"),
                           (["faults/copy/fault=2"], "fail (input-modified, worker-race)"),
                           (["faults/multicast"], "tile 5 receives 2 words at 0x50000, sent by tile 0 in cycle 34")]:
            self.assertIn(text, self.tilecheck("show", "merged", *args).stdout)

    def test_merged_shards_equal_a_new_run(self):
        self.tilecheck("run", "--no-golden", "--out", "new", status=1)
        for pair in ("merged", "new"), ("new", "merged"):
            self.assertEqual(last_line(self.tilecheck("diff", *IGNORE, *pair)), "10 same, 0 changed, 0 added, 0 removed")

    def test_the_page_puts_casts_in_their_cells_of_the_matrix(self):
        cases = listed_cases(read_page(self.tilecheck("report", "merged", "--html", "-").stdout))
        int_type, half, n_types = 6, 11, 13
        self.assertEqual([list(cases[f"faults/{id}"].values()) for id in ("cast/from=half,to=int", "slow", "multicast")],
                         [["pass", "", half * n_types + int_type], ["fail", "limit-exceeded", int_type * n_types + half],
                          ["pass", "", -1]])

    def test_a_baseline_tells_fixed_from_still_failing(self):
        spec = self.dir / "spec" / "faults.yaml"
        spec.write_text(spec.read_text().replace("max-cycles: 1", "max-cycles: 100000"))
        done = self.tilecheck("run", "--no-golden", "--baseline", "merged", status=1)
        self.assertIn("0 new, 2 still failing, 1 fixed", done.stdout)

    def test_failed_in_selects_the_failures(self):
        cases = self.results("run", "--no-golden", "--failed-in", "merged", status=1)
        self.assertEqual(set(cases), {"faults/slow", "faults/copy/fault=1", "faults/copy/fault=2"})


class Version1Test(SampleChecks, WorkspaceTest):
    version = 1


class Version1FaultsTest(FaultChecks, WorkspaceTest):
    version = 1

    def test_an_unfinished_run_opens_and_a_refused_resume_leaves_it_whole(self):
        done = self.tilecheck("run", "--out", "unfinished", "--resume", status=2)
        self.assertIn("cannot resume", done.stderr)
        self.assertIn("the tool (tilecheck's executable) differs", done.stderr)
        (self.dir / "unfinished" / "lock").unlink()
        self.assertEqual(files_in(self.dir / "unfinished"), files_in(FORMATS / "1" / "faults" / "unfinished"))
        self.assertIn("it holds 5 of 10 cases", self.tilecheck("show", "unfinished", status=3).stdout)

    def test_a_new_shard_is_foreign_to_old_ones(self):
        self.tilecheck("run", "--no-golden", "--shard", "2/2", "--out", "new", status=1)
        self.assertIn("foreign shard", self.tilecheck("merge", "--out", "mixed", "shard-1", "new", status=2).stderr)


class Version2Test(SampleChecks, WorkspaceTest):
    version = 2

    def test_it_holds_what_the_run_in_format_1_holds(self):
        old = ROOT / "traces" / "format-1"
        done = self.tilecheck("diff", "--cycle-threshold", 0, old, self.stored)
        self.assertEqual(last_line(done), "6 same, 0 changed, 0 added, 0 removed")
        self.assertNotIn("tilecheck-trace", done.stdout)
        for name in "cast", "lookup", "slice", "chunks", "wrong", "skipped":
            shown = [self.tilecheck("show", run, f"sample/{name}", "--all").stdout.replace(str(run), "RUN")
                     for run in (old, self.stored)]
            self.assertEqual(*shown)


class Version2FaultsTest(FaultChecks, WorkspaceTest):
    version = 2


class Version3Test(SampleChecks, WorkspaceTest):
    version = 3

    def test_patches_and_recipes_give_what_a_new_run_stores_in_full(self):
        self.tilecheck("run", FORMATS / "3" / "seeds.yaml", "--no-golden", "--trace-level", "full", "--out", "new")
        stored = FORMATS / "3" / "seeds"
        self.assertEqual(last_line(self.tilecheck("diff", *IGNORE, stored, "new")), "48 same, 0 changed, 0 added, 0 removed")
        for case in "fill=random,from=float,seed=5,to=half", "device=ipu21,fill=random,from=quarter,seed=6,to=char":
            self.assertEqual(*(self.tilecheck("show", run, case, "--tensor", "dst").stdout for run in (stored, "new")))
