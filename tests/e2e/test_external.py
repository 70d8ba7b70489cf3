"""`export`, and `run --results` on what card.py makes of it."""

import json
import subprocess
import sys
from pathlib import Path

from workspace import WorkspaceTest, kinds

SMALL = """
    tests:
      - {name: t, codelet: cast, vertex: Cast1D, from: ushort, to: uint, matrix: {size: [5, 9]}}
"""
FIVE, NINE = "s/t/size=5", "s/t/size=9"


class ExternalTest(WorkspaceTest):
    def export(self, spec, *options, status=0):
        self.write("spec/s.yaml", spec)
        self.tilecheck("run", "--no-golden", "--out", "model", status=status)
        self.tilecheck("export", "model", "out", *options)
        self.cases = {case["id"]: case
                      for case in json.loads((self.dir / "out/manifest.json").read_text())["cases"]}

    def play(self):
        subprocess.run([sys.executable, Path(__file__).with_name("card.py"), self.dir / "out"], check=True)

    def judge(self, *options, status):
        return self.results("run", "--results", "out", *(options or ["--no-golden"]), status=status)

    def tensor(self, id, name, piece=0):
        return next(t for t in self.cases[id]["pieces"][piece]["tensors"] if t["name"] == name)

    def final(self, id, name, piece=0):
        return self.dir / "out" / self.tensor(id, name, piece)["final"]

    def flip(self, id, name, offset, piece=0):
        data = bytearray(self.final(id, name, piece).read_bytes())
        data[self.tensor(id, name, piece)["blocks"][0]["offset"] + offset] ^= 1
        self.final(id, name, piece).write_bytes(data)

    def test_a_right_card_passes_and_differs_in_nothing(self):
        self.export(SMALL + """
      - {name: rows, codelet: cast, vertex: Cast2D, from: uchar, to: ushort, size: [3, 8, 1], pad: 3}
      - {name: large, codelet: cast, vertex: Cast1DSingleWorker, from: uchar, to: uint, size: 70000}
      - {name: spread, codelet: dynamic-slice, type: half, tiles: 40, shape: [900, 7], dims: [1],
         sizes: [3], offsets: [5]}
      - {name: "../../%s", codelet: cast, vertex: Cast1D, from: uint, to: uchar, size: 4}
        """ % ("x" * 185))
        self.assertGreater(self.tensor("s/large", "dst")["file_bytes"], 256 * 1024)
        self.assertGreater(len({b["tile"] for b in self.tensor("s/spread", "base")["blocks"]}), 10)
        for path in (self.dir / "out").rglob("*.initial"):
            self.assertRegex(str(path.relative_to(self.dir)), r"^out/cases/[\w-]{1,100}/0/[\w-]+\.initial$")
        self.play()
        cases = self.judge("--no-golden", "--out", "card", status=0)
        self.assertEqual([case["status"] for case in cases.values()], ["pass"] * 6)
        self.assertIn("external", self.tilecheck("diff", "model", "card").stdout)

    def test_a_run_is_not_resumed_once_its_buffers_have_changed(self):
        self.export(SMALL)
        self.play()
        judge = "run", "--no-golden", "--results", "out"
        self.tilecheck(*judge, "--out", "whole")
        for shard in 1, 2:
            self.tilecheck(*judge, "--shard", f"{shard}/2", "--out", shard)
        self.tilecheck("merge", "--out", "merged", 1, 2)
        self.tilecheck("merge", "--out", "half", 1, status=3)
        self.assertIn("lacks a shard", self.tilecheck("run", "--out", "half", "--resume", status=2).stderr)
        final = self.final(NINE, "dst")
        right = final.read_bytes()
        for change in (lambda: self.flip(NINE, "dst", 0), final.unlink,
                       lambda: final.rename(final.with_name("9-dst.final"))):
            for run in "whole", "merged":
                self.tilecheck("run", "--out", run, "--resume")
            change()
            for command in (*judge, "--out", "whole"), ("run", "--out", "merged"):
                self.assertIn("the buffers in out (--results) have changed",
                              self.tilecheck(*command, "--resume", status=2).stderr)
            final.write_bytes(right)

    def test_stop_after_ends_the_hashing_of_large_buffers(self):
        self.export(SMALL.replace("[5, 9]", "1..40"))
        with (self.dir / "large").open("wb") as sparse:
            sparse.truncate(1 << 30)
        for id in self.cases:
            self.final(id, "dst").symlink_to(self.dir / "large")
        done = self.tilecheck("run", "--no-golden", "--results", "out", "--out", "r",
                              "--stop-after", "50ms", status=3)
        self.assertIn("stopped early by --stop-after", done.stderr)
        self.assertFalse((self.dir / "r/manifest.txt").exists())
        for id in self.cases:
            self.final(id, "dst").unlink()
        self.play()
        self.assertIn("40 passed, 0 failed", self.tilecheck("run", "--out", "r", "--resume").stdout)

    def test_each_judge_fires(self):
        self.export(SMALL)
        for name, offset, kind in [("dst", 4, "mismatch"), ("dst", 20, "guard-overwritten"),
                                   ("src", -1, "guard-overwritten"), ("src", 0, "input-modified")]:
            with self.subTest(name=name, offset=offset):
                self.play()
                self.flip(FIVE, name, offset)
                cases = self.judge(status=1)
                self.assertEqual((kinds(cases[FIVE]), cases[NINE]["status"]), ({kind}, "pass"))
        self.assertIn("golden-missing", kinds(self.judge("--golden", "none", status=1)[NINE]))

    def test_a_card_that_does_nothing_fails(self):
        self.export(SMALL)
        self.assertEqual(kinds(self.judge(status=1)[FIVE]), {"bad-results"})
        for path in list((self.dir / "out").rglob("*.initial")):
            path.rename(path.with_suffix(".final"))
        self.assertEqual(kinds(self.judge(status=1)[FIVE]), {"output-unwritten"})

    def test_a_missing_short_or_long_file_is_no_pass(self):
        self.export(SMALL)
        path = self.final(FIVE, "src")
        for spoil, words in [(path.unlink, "is missing"),
                             (lambda: path.write_bytes(path.read_bytes()[:-1]), "should have"),
                             (lambda: path.write_bytes(path.read_bytes() + b"\0"), "should have")]:
            self.play()
            spoil()
            cases = self.judge(status=1)
            self.assertEqual((kinds(cases[FIVE]), cases[NINE]["status"]), ({"bad-results"}, "pass"))
            self.assertIn(words, cases[FIVE]["findings"][0]["message"])
            self.assertIn(self.tensor(FIVE, "src")["final"], cases[FIVE]["findings"][0]["message"])
        self.assertIn("nowhere", self.tilecheck("run", "--results", "nowhere", status=2).stderr)

    def test_every_piece_of_a_long_case_is_judged(self):
        self.export("""
            tests:
              - {name: t, codelet: cast, vertex: Cast1DSingleWorker, from: ushort, to: ulonglong,
                 fill: exhaustive}
        """)
        self.assertGreater(len(self.cases["s/t"]["pieces"]), 1)
        self.play()
        self.judge("--no-golden", "--out", "card", status=0)
        self.tilecheck("diff", "model", "card")
        self.flip("s/t", "dst", 0, piece=-1)
        self.assertEqual(kinds(self.judge(status=1)["s/t"]), {"mismatch"})
        self.final("s/t", "dst", piece=-1).unlink()
        self.assertEqual(kinds(self.judge(status=1)["s/t"]), {"bad-results"})

    def test_negative_tests(self):
        self.export("""
            defaults: {codelet: cast, vertex: Cast1D, from: ushort, to: uint, size: 4}
            tests:
              - {name: race, expect: {finding: worker-race}}
              - {name: guard, expect: {finding: guard-overwritten}}
        """, status=1)
        self.assertEqual(list(self.cases), ["s/guard"])
        self.play()
        self.flip("s/guard", "dst", 16)
        self.assertEqual({id: case["status"] for id, case in self.judge(status=0).items()},
                         {"s/race": "skip", "s/guard": "pass"})

    def test_specs_that_changed_are_noticed(self):
        self.export(SMALL, "-k", FIVE)
        self.assertEqual(list(self.cases), [FIVE])
        self.assertIn("not empty", self.tilecheck("export", "model", "out", status=2).stderr)
        self.play()
        self.write("spec/s.yaml", SMALL.replace("name: t,", "name: t, seed: 2,"))
        self.assertIn("changed after the export", self.judge(status=1)[FIVE]["findings"][0]["message"])
        self.assertIn("has other inputs", self.tilecheck("export", "model", "again", status=2).stderr)
        self.assertFalse((self.dir / "again/manifest.json").exists())

    def test_a_try_exports_its_vertex_state(self):
        self.tilecheck("try", "cast", "--vertex", "Cast1DSingleWorker", "--from", "uint", "--to", "uchar",
                       "--size", "37", "--out", "model")
        self.tilecheck("export", "model", "out")
        (case,) = json.loads((self.dir / "out/manifest.json").read_text())["cases"]
        (piece,) = case["pieces"]
        fields = piece["steps"][0]["vertices"][0]["fields"]
        self.assertIn(37, [field.get("bits") for field in fields])
        self.assertEqual([field["pointer"]["address"] for field in fields if "pointer" in field],
                         [tensor["blocks"][0]["address"] for tensor in piece["tensors"]])
